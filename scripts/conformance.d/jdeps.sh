# jdeps [JAR...]: compares the edges with those of jdeps, by default on five well-known libraries.

JDEPS_LIBRARIES=(
  com.google.guava:guava:33.5.0-jre
  org.apache.ant:ant:1.10.15
  org.apache.bcel:bcel:6.10.0
  dnsjava:dnsjava:3.6.3
  joda-time:joda-time:2.14.0
)

run_suite() {
  local jars='' jar library
  for jar in "$@"; do
    [[ $jar = /* ]] || jar=$CALLER/$jar
    [ -f "$jar" ] || fail "$jar is not a file."
    jars+=:$jar
  done
  if [ $# = 0 ]; then
    for library in "${JDEPS_LIBRARIES[@]}"; do
      jars+=:$(fetch_jar "$library")
    done
  fi
  need_rust
  need_jdk
  say "Comparing the edges with those of jdeps"
  JARLAB_JARS=${jars#:} cargo test --quiet --locked --release --package jarlab-order --test jdeps -- --ignored --nocapture
}
