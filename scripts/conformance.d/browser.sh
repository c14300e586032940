# browser [SUITE...]: checks that Chromium gives the command line's outcomes and profiles, by default on cli and mocks.

source scripts/lib/site.sh
source scripts/lib/suites.sh

run_suite() {
  [ $# -gt 0 ] || set -- cli mocks
  need_browser
  build_site
  build_command_line
  need_suites "$@"
  tsx tests/conformance/browser.ts "${SUITE_FOLDERS[@]}"
}
