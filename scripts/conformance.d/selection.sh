# selection [SUITE...]: scores the four methods on mutants that they never saw, on cli, csv, codec and joda.

source scripts/lib/site.sh
source scripts/lib/suites.sh

# It leaves out a few tests that would take most of the time, on every mutant.
STEP_BUDGET=20000000
MEASURED=$CACHE/selection

# measure SUITE: its profiles and its kill matrix. They take minutes, so they are kept until they are deleted.
measure() {
  local tests=(--step-budget "$STEP_BUDGET") mutants=(--operators members --matrix --json) stem=$MEASURED/$1
  case $1 in
    csv) mutants+=(--sample 300) ;;
    codec)
      # These tests hash megabytes, and each mutant of that class meets 16,577 tests.
      tests+=(--exclude 'MessageDigestAlgorithmsTest,DigestUtilsTest,HmacAlgorithmsTest,Sha*CryptTest')
      mutants+=(--exclude-targets org.apache.commons.codec.language.DaitchMokotoffSoundex)
      ;;
    joda)
      tests+=(--include 'org.joda.time.format.*')
      mutants+=(--targets org.joda.time.format --sample 300)
      ;;
  esac
  need_suite "$1"
  mkdir -p "$MEASURED"
  [ -e "$stem.csv" ] || target/release/jarlab select --no-repository "$SUITE" "${tests[@]}" --export-profiles "$stem.csv" >/dev/null
  if [ ! -e "$stem.json" ]; then
    say "Computing the kill matrix of $1 into $stem.json"
    target/release/jarlab mutate --no-repository "$SUITE" "${tests[@]}" "${mutants[@]}" >"$stem.partial"
    mv "$stem.partial" "$stem.json"
  fi
}

run_suite() {
  [ $# -gt 0 ] || set -- cli csv codec joda
  local name
  need_node
  build_command_line
  for name in "$@"; do measure "$name"; done
  tsx tests/conformance/selection.ts "$MEASURED" "$@"
}
