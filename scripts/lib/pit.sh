# What the race with PIT and the comparison with it need. Sourced after suites.sh.

PIT_VERSION=1.30.2
PIT=(org.pitest:pitest{-command-line,-entry,}:"$PIT_VERSION" org.pitest:pitest-junit5-plugin:1.2.3 org.apache.commons:commons-{text:1.14.0,lang3:3.18.0})

# need_pit [SUITE...]: exports PIT_CLASS_PATH, and sets SUITE_FOLDERS.
need_pit() {
  [ $# -gt 0 ] || set -- cli csv joda
  PIT_CLASS_PATH=$(fetch_jar "${PIT[@]}" | paste -sd : -)
  export PIT_CLASS_PATH
  need_suites "$@"
}
