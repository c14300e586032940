# filters [SUITE...]: gives exported selections to Maven, Gradle and the JUnit console, on filters, cli and joda.

source scripts/lib/site.sh
source scripts/lib/suites.sh

GRADLE_VERSION=9.3.1

run_suite() {
  [ $# -gt 0 ] || set -- filters cli joda
  local console
  need_node
  build_command_line
  need_suites "$@"
  console=$(fetch_jar "org.junit.platform:junit-platform-console-standalone:${JUNIT5[1]}")
  from_conda gradle "$GRADLE_VERSION" --no-deps
  # The driver starts Maven as these scripts do.
  export -f maven has from_conda say fail
  export MACHINE_PATH MACHINE_JAVA_HOME CACHE CONDA MAVEN_VERSION JDK_VERSION
  tsx tests/conformance/filters.ts "$console" "${JUNIT5[0]}" "${SUITE_FOLDERS[@]}"
}
