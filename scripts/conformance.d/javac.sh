# javac [SUITE...]: compiles mutants' diffs and verifies their classes, by default all of Commons CLI's and fixtures by older JDKs.
# MOST_MUTANTS in the environment limits each trial to a seeded sample.

source scripts/lib/site.sh
source scripts/lib/suites.sh

OLD_JDKS=(8.0.412 11.0.25)

run_trial() {
  cargo test --quiet --locked --package jarlab-mutation --test catalogue -- --ignored --nocapture "$1"
}

run_suite() {
  local version compilers='' annotations
  need_rust
  need_jdk
  build_runtime
  if [ $# -eq 0 ]; then
    set -- cli
    for version in "${OLD_JDKS[@]}"; do
      compilers+=${compilers:+:}$(from_conda openjdk "$version" && command -v javac)
    done
    JARLAB_OLD_COMPILERS=$compilers run_trial older_compilers
  fi
  need_suites "$@"
  # Commons CSV's source needs them.
  annotations=$(fetch_jar com.github.spotbugs:spotbugs-annotations:4.9.3)
  COMPILE_ONLY=$annotations JARLAB_SUITES=$(IFS=: && echo "${SUITE_FOLDERS[*]}") run_trial real_projects
}
