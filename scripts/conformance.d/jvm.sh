# jvm [SUITE...]: compares outcomes with HotSpot's, test by test, on cli, csv, codec, joda, lang and mocks.

source scripts/lib/site.sh
source scripts/lib/suites.sh

run_suite() {
  [ $# -gt 0 ] || set -- cli mocks csv codec joda lang
  need_node
  build_command_line
  need_suites "$@"
  tsx tests/conformance/outcomes.ts "${SUITE_FOLDERS[@]}"
}
