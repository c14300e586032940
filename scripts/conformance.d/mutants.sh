# mutants [SUITE...]: compares verdicts with HotSpot's, mutant by mutant, on cli, csv and a sample of joda.

source scripts/lib/site.sh
source scripts/lib/suites.sh

run_suite() {
  [ $# -gt 0 ] || set -- cli csv joda
  need_node
  build_command_line
  need_suites "$@"
  tsx tests/conformance/mutants.ts "${SUITE_FOLDERS[@]}"
}
