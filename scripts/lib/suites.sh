# Lays real test suites out in the cache as built Maven projects. Sourced after runtime.sh.

SUITES=$CACHE/suites
MOCKITO=(org.mockito:mockito-core:5.20.0 net.bytebuddy:byte-buddy{,-agent}:1.17.7 org.objenesis:objenesis:3.3)
ASSERTJ=org.assertj:assertj-core:3.27.6
PIONEER=org.junit-pioneer:junit-pioneer:1.9.1
JODA_VERSION=2.10.14
JODA_SHA256=600ab9a000b7c8ab4cb24e0fbd5c5ee6c4be46b97c55f90004df3cd1c56bd0b5

# unpack JAR FOLDER
unpack() {
  mkdir -p "$2"
  (cd "$2" && jar --extract --file "$1")
}

add_libraries() {
  local jar
  mkdir -p "$PROJECT/target/dependency"
  fetch_jar "$@" | while IFS= read -r jar; do cp "$jar" "$PROJECT/target/dependency/"; done
}

# from_central COORDINATES LIBRARY...: a library with the `tests` artifact that its makers published.
from_central() {
  local artifact=$1 jar
  shift
  fetch_jar "$artifact"{,:tests,:sources} "$@" >/dev/null
  jar=$(fetch_jar "$artifact") && unpack "$jar" "$PROJECT/target/classes"
  jar=$(fetch_jar "$artifact:tests") && unpack "$jar" "$PROJECT/target/test-classes"
  unpack "$jar" "$PROJECT/src/test/resources"
  find "$PROJECT/src/test/resources" -name '*.class' -delete
  jar=$(fetch_jar "$artifact:sources") && unpack "$jar" "$PROJECT/src/main/java"
  add_libraries "$@"
}

# compile SET: compiles src/SET/java against what is there already.
compile() {
  local into=$PROJECT/target/classes
  [ "$1" = main ] || into=$PROJECT/target/test-classes
  find "$PROJECT/src/$1/java" -name '*.java' -exec javac -g -nowarn -proc:none --release "${RELEASE:-17}" -encoding UTF-8 \
    -cp "$PROJECT/target/classes:$PROJECT/target/dependency/*:${COMPILE_ONLY:-}" -d "$into" {} +
}

# from_debian PACKAGE TARBALL SHA256 FOLDER: unpacks the makers' source release, which Debian keeps beside its package.
from_debian() {
  local tarball=$2 address
  if [ ! -e "$tarball" ]; then
    address=$(apt-get download --print-uris "$1" 2>/dev/null | cut -d "'" -f 2)
    [ -n "$address" ] || fail "$(basename "$tarball") comes from Debian's source package of $1. Fetch it, and save it as $tarball."
    curl --fail --silent --show-error --location --output "$tarball" "$(dirname "$address")/$(basename "$tarball")"
  fi
  [ "$(shasum -a 256 <"$tarball" | cut -d ' ' -f 1)" = "$3" ] || fail "$tarball is not the expected file."
  tar -xf "$tarball" -C "$4" --strip-components 1
}

# Maven Central has no tests of Joda-Time.
joda_time() {
  local jar
  from_debian libjoda-time-java "${JODA_TARBALL:-$CACHE/libjoda-time-java_$JODA_VERSION.orig.tar.xz}" "$JODA_SHA256" "$PROJECT"
  jar=$(fetch_jar "joda-time:joda-time:$JODA_VERSION") && unpack "$jar" "$PROJECT/target/classes"
  add_libraries junit:junit:3.8.2 org.joda:joda-convert:1.9.2
  RELEASE=8 compile test 2>/dev/null
  cp -R "$PROJECT/src/test/resources/." "$PROJECT/target/test-classes"
}

own_suite() {
  cp -R "tests/fixtures/$1/." "$PROJECT"
  shift
  add_libraries "$@"
  compile main
  COMPILE_ONLY=$(platform_jars "${JUNIT5[@]}" | paste -sd : -) compile test
}

# need_suite NAME: sets SUITE to its folder.
need_suite() {
  SUITE=$SUITES/$1
  [ -d "$SUITE" ] && [ ! -d "tests/fixtures/$1" ] && return
  say "Laying out the suite $1 in $SUITE"
  local PROJECT=$SUITE.partial io=commons-io:commons-io lang=org.apache.commons:commons-lang3 text=org.apache.commons:commons-text:1.14.0
  rm -rf "$PROJECT" "$SUITE"
  mkdir -p "$PROJECT"
  case $1 in
    cli) from_central commons-cli:commons-cli:1.11.0 "$io:2.21.0" "$text" "$lang:3.18.0" "$PIONEER" "${MOCKITO[@]}" ;;
    csv) from_central org.apache.commons:commons-csv:1.14.1 "$io:2.20.0" commons-codec:commons-codec:1.19.0 "$lang:3.18.0" com.h2database:h2:2.2.224 "${MOCKITO[@]}" ;;
    codec) from_central commons-codec:commons-codec:1.20.0 "$io:2.20.0" "$lang:3.19.0" ;;
    # One class builds the names of all time zones for a thousand locales, and takes most of the time. Later versions have three such.
    lang) from_central "$lang:3.12.0" "$PIONEER" org.easymock:easymock:4.2 org.objenesis:objenesis:3.3 com.google.code.findbugs:jsr305:3.0.2 ;;
    joda) joda_time ;;
    mocks) own_suite mocks "${MOCKITO[@]}" "$ASSERTJ" ;;
    filters) own_suite filters "$JUNIT4" "$HAMCREST" ;;
    *) fail "There is no suite $1. There are: cli, csv, codec, joda, lang, mocks and filters." ;;
  esac
  # The times of unpacked files do not tell that the classes are current, and both sides have to run the same ones.
  find "$PROJECT/src" -type f -exec touch -t 202001010000 {} +
  find "$PROJECT/target" -type f -exec touch {} +
  mv "$PROJECT" "$SUITE"
}

# need_suites NAME...: sets SUITE_FOLDERS. A name with a slash is a built Maven project's folder, from $CALLER.
need_suites() {
  local name
  SUITE_FOLDERS=()
  for name in "$@"; do
    case $name in
      */*) SUITE=$(cd "${CALLER:-.}" && cd "$name" && pwd) ;;
      *) need_suite "$name" ;;
    esac
    SUITE_FOLDERS+=("$SUITE")
  done
}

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

# need_built_suites NAME...: like need_suites, and a folder may be a Maven module that is not built yet.
need_built_suites() {
  local name
  SUITE_FOLDERS=()
  for name in "$@"; do
    case $name in
      */* | .) need_folder "$name" ;;
      *) need_suite "$name" ;;
    esac
    SUITE_FOLDERS+=("$SUITE")
  done
}
