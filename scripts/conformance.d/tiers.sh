# tiers [SUITE...]: checks that compiling changes no result, on generated, cli, mocks, joda, csv, codec and mutants (Commons CLI's).

source scripts/lib/site.sh
source scripts/lib/suites.sh

run_suite() {
  [ $# -gt 0 ] || set -- generated cli mocks joda csv codec mutants
  need_browser
  build_site
  build_command_line
  local name suites=()
  for name in "$@"; do
    case $name in
      generated) suites+=(generated) ;;
      mutants) need_suite cli && suites+=(mutants "$SUITE") ;;
      *) need_suite "$name" && suites+=("$SUITE") ;;
    esac
  done
  tsx tests/conformance/tiers.ts "${suites[@]}"
}
