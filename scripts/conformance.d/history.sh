# history REPOSITORY LIBRARIES [LAST]: replays 30 commits of a Maven project, with and without the cache, and checks `select --diff`.

source scripts/lib/site.sh

run_suite() {
  [ $# -ge 2 ] || fail "Name a Git repository, and a folder with the JARs that its code and its tests need."
  need_node
  build_command_line
  tsx tests/conformance/history.ts "$(cd "$CALLER" && cd "$1" && pwd)" "$(cd "$CALLER" && cd "$2" && pwd)" "${3:-HEAD}"
}
