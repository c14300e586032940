# builds FOLDER...: runs each project's own Maven or Gradle build beside `jarlab test`, and compares them test by test.
#
# JARLAB names another binary, STEP_BUDGET ends heavy tests early, BUILD_JDK is the one release of Java that the builds
# run on, and REBUILD=1 runs them again although their reports are in the cache.

source scripts/lib/site.sh

run_suite() {
  [ $# -gt 0 ] || fail "Name the projects' folders."
  unshare --map-root-user --net true || fail "The builds' tests run in a network namespace, and unshare cannot make one here."
  need_node
  [ -n "${JARLAB:-}" ] || build_command_line
  # The driver installs the Gradle and the JDK that each project needs.
  export -f from_conda say fail has
  export MACHINE_PATH MACHINE_JAVA_HOME CACHE CONDA MAVEN_VERSION JDK_VERSION
  tsx tests/conformance/builds.ts "$@"
}
