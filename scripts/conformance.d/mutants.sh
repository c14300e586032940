# mutants [members|object|classic] [SUITE|FOLDER...]: compares verdicts with HotSpot's, mutant by mutant, on cli, csv and a sample of joda.
#
# A folder is a Maven module, or has target/classes, target/test-classes and its libraries in target/dependency.
# SAMPLE takes so many of its mutants, and JARLAB names another binary.

source scripts/lib/site.sh
source scripts/lib/suites.sh

# need_folder PATH: sets SUITE to a built copy, unless it is built and has its libraries.
need_folder() {
  SUITE=$(cd "$CALLER" && cd "$1" && pwd)
  [ -d "$SUITE/target/dependency" ] && return
  [ -e "$SUITE/pom.xml" ] || fail "$1 has neither a pom.xml nor its libraries in target/dependency."
  local copy=$ROOT/target/conformance/built/${SUITE##*/}
  rm -rf "$copy"
  mkdir -p "$copy"
  cp -R "$SUITE/." "$copy"
  maven --quiet --batch-mode --file "$copy/pom.xml" -Denforcer.skip -Drat.skip test-compile dependency:copy-dependencies >&2 || fail "Maven could not build $1."
  SUITE=$copy
}

run_suite() {
  local name family families=(members object) folders=()
  case ${1:-} in
    members | object | classic) families=("$1") && shift ;;
  esac
  [ $# -gt 0 ] || set -- cli csv joda
  need_node
  if [ -n "${JARLAB:-}" ]; then build_runtime; else build_command_line; fi
  for name in "$@"; do
    case $name in
      */* | .) need_folder "$name" ;;
      *) need_suite "$name" ;;
    esac
    folders+=("$SUITE")
  done
  for family in "${families[@]}"; do
    tsx tests/conformance/mutants.ts "$family" "${folders[@]}"
  done
}
