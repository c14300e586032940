# timeouts: checks that no kind of work is priced above its time on HotSpot, which would end a slow mutant too early.

source scripts/lib/runtime.sh

run_suite() {
  need_rust
  build_runtime
  cargo test --quiet --locked --package jarlab-jvm --test machine -- --ignored --nocapture priced
}
