# suggestions [SUITE|FOLDER...]: runs the suggested tests on HotSpot, on the original and on their mutants. The default is cli.
#
# Folders, SAMPLE and JARLAB are as for `mutants`.

source scripts/lib/site.sh
source scripts/lib/suites.sh

run_suite() {
  [ $# -gt 0 ] || set -- cli
  need_node
  if [ -n "${JARLAB:-}" ]; then build_runtime; else build_command_line; fi
  need_built_suites "$@"
  tsx tests/conformance/suggestions.ts "${SUITE_FOLDERS[@]}"
}
