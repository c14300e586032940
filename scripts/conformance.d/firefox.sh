# firefox [SAMPLE...]: checks that Firefox exports Chromium's results, online, offline and from the one file.

source scripts/lib/site.sh

run_suite() {
  need_browser
  need_firefox
  build_site
  build_one_file
  tsx tests/conformance/firefox.ts "$@"
}
