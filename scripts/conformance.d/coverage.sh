# coverage [SUITE]: compares covered lines and branches with JaCoCo's, by default on Commons CLI.

source scripts/lib/site.sh
source scripts/lib/suites.sh

JACOCO_VERSION=0.8.14

run_suite() {
  local agent reporter
  need_node
  build_command_line
  need_suite "${1:-cli}"
  agent=$(fetch_jar "org.jacoco:org.jacoco.agent:$JACOCO_VERSION:runtime")
  reporter=$(fetch_jar "org.jacoco:org.jacoco.cli:$JACOCO_VERSION:nodeps")
  tsx tests/conformance/coverage.ts "$SUITE" "$agent" "$reporter"
}
