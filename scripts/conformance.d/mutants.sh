# mutants [members|object|classic] [SUITE|FOLDER...]: compares verdicts with HotSpot's, mutant by mutant, on cli, csv and a sample of joda.
#
# A folder is a Maven module, or has target/classes, target/test-classes and its libraries in target/dependency.
# SAMPLE takes so many of its mutants, and JARLAB names another binary.

source scripts/lib/site.sh
source scripts/lib/suites.sh

run_suite() {
  local family families=(members object)
  case ${1:-} in
    members | object | classic) families=("$1") && shift ;;
  esac
  [ $# -gt 0 ] || set -- cli csv joda
  need_node
  if [ -n "${JARLAB:-}" ]; then build_runtime; else build_command_line; fi
  need_built_suites "$@"
  for family in "${families[@]}"; do
    tsx tests/conformance/mutants.ts "$family" "${SUITE_FOLDERS[@]}"
  done
}
