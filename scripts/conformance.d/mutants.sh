# mutants [members|object|classic] [SUITE...]: compares verdicts with HotSpot's, mutant by mutant, on cli, csv and a sample of joda.

source scripts/lib/site.sh
source scripts/lib/suites.sh

run_suite() {
  local family families=(members object)
  case ${1:-} in
    members | object | classic) families=("$1") && shift ;;
  esac
  [ $# -gt 0 ] || set -- cli csv joda
  need_node
  build_command_line
  need_suites "$@"
  for family in "${families[@]}"; do
    tsx tests/conformance/mutants.ts "$family" "${SUITE_FOLDERS[@]}"
  done
}
