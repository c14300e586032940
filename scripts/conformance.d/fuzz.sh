# fuzz [decoder|translator|instructions]...: fuzzes the readers of class files and the translator, each for FUZZ_SECONDS (180).

CARGO_FUZZ_VERSION=0.13.2
FUZZ_WORK=$ROOT/target/fuzz

# The fixtures' classes, for an old release and for the newest.
make_seeds() {
  rm -rf "$FUZZ_WORK/seeds"
  find tests/fixtures/vm -name '*.java' -exec javac -g -Xlint:-removal -XDignore.symbol.file -d "$FUZZ_WORK/seeds/new" {} +
  find tests/fixtures/judging/app -name '*.java' -exec javac -g --release 8 -Xlint:-options -d "$FUZZ_WORK/seeds/old" {} +
}

run_suite() {
  local target targets=("$@") seeds
  [ $# -gt 0 ] || targets=(decoder translator instructions)
  RUSTUP_AUTO_INSTALL=0 rustup run nightly rustc --version >/dev/null 2>&1 || fail "Fuzzing needs a nightly compiler: rustup toolchain install nightly"
  need_jdk
  from_cargo cargo-fuzz "$CARGO_FUZZ_VERSION" cargo-fuzz
  make_seeds
  # The libraries then have the workspace's versions.
  cp Cargo.lock tests/fuzz/
  for target in "${targets[@]}"; do
    mkdir -p "$FUZZ_WORK/corpus/$target" "$FUZZ_WORK/findings"
    seeds=("$FUZZ_WORK/seeds" -- -max_len=4096)
    [ "$target" != instructions ] || seeds=(-- -max_len=128)
    # None of this code is unsafe, so a sanitizer would only slow it.
    cargo +nightly fuzz run --fuzz-dir tests/fuzz --target-dir "$FUZZ_WORK/build" --sanitizer none --codegen-units 16 "$target" "$FUZZ_WORK/corpus/$target" "${seeds[@]}" \
      -max_total_time="${FUZZ_SECONDS:-180}" -timeout=10 -rss_limit_mb=1024 -artifact_prefix="$FUZZ_WORK/findings/$target-" -verbosity=0 -print_final_stats=1
  done
}
