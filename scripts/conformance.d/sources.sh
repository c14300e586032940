# sources [RELEASE...]: compares source releases, compiled here, with their Maven builds: cli, csv and interpolation, or jopt.

source scripts/lib/site.sh
source scripts/lib/suites.sh

from_source_release() {
  maven --quiet --batch-mode --strict-checksums dependency:unpack -Dartifact="$1:zip:source-release" -DoutputDirectory="$2.zip" -DmarkersDirectory="$2.zip/.markers" >&2
  cp -R "$2.zip"/*/. "$2"
  rm -rf "$2.zip"
}

# Lays out NAME.zip as its makers released it, and NAME as Maven leaves that after its tests.
need_release() {
  local folder=$CACHE/releases/$1.partial/$1
  [ -d "$CACHE/releases/$1" ] && return
  say "Building the release $1 with Maven"
  rm -rf "${folder%/*}"
  mkdir -p "$folder"
  case $1 in
    cli) from_debian libcommons-cli-java "$CACHE/libcommons-cli-java_1.6.0.orig.tar.xz" fc764c3dab50817d1c7440b904aa6fc7bbc0064117e42c8b99e28ecdcdd4ab0f "$folder" ;;
    csv) from_debian libcommons-csv-java "$CACHE/commons-csv_1.9.0.orig.tar.xz" 661252998cf2b9aac1aa12fe9e104dc23190761a8971384f83a6c1fc02536867 "$folder" ;;
    jopt) from_debian libjoptsimple-java "$CACHE/joptsimple_5.0.4.orig.tar.gz" efb97daa0086a8c0d44877e9247a57cce3342dc5c1ed0f7ab0cf5e1a2b4b6a5b "$folder" ;;
    interpolation) (cd "$folder" && from_source_release org.codehaus.plexus:plexus-interpolation:1.28 "$folder") ;;
    *) fail "There is no release $1. There are: cli, csv, jopt and interpolation." ;;
  esac
  jar --create --no-manifest --file "$CACHE/releases/$1.zip" -C "${folder%/*}" "$1"
  maven --batch-mode --strict-checksums --file "$folder/pom.xml" -Dmaven.test.failure.ignore -Drat.skip -Denforcer.skip -Djacoco.skip -Danimal.sniffer.skip -Dspotless.skip \
    test dependency:copy-dependencies >"$CACHE/releases/$1.log" 2>&1 || fail "Maven could not build $1. See $CACHE/releases/$1.log."
  mv "$folder" "$CACHE/releases/"
  rmdir "${folder%/*}"
}

run_suite() {
  local name
  [ $# -gt 0 ] || set -- cli csv interpolation
  need_node
  build_command_line
  for name in "$@"; do need_release "$name"; done
  tsx tests/conformance/sources.ts "${@/#/$CACHE/releases/}"
}
