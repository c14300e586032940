# pit [SUITE...]: compares the classic mutants and their verdicts with PIT's, on cli, csv and joda's format package.

source scripts/lib/site.sh
source scripts/lib/suites.sh
source scripts/lib/pit.sh

run_suite() {
  need_node
  build_command_line
  need_pit "$@"
  tsx tests/conformance/pit.ts "${SUITE_FOLDERS[@]}"
}
