# Packs what tests run on into public/runtime/: OpenJDK's class library and compiler, the bundled libraries, and our own Java classes.
# Sourced after toolchain.sh.
# shellcheck disable=SC2030,SC2031 # The parts run inside the subshell that sets WORK and PART.

RUNTIME=${JARLAB_RUNTIME:-$ROOT/public/runtime}
XZ=org.tukaani:xz:1.10
HAMCREST=org.hamcrest:hamcrest:3.0
JUNIT_HELPERS=(org.opentest4j:opentest4j:1.3.0 org.apiguardian:apiguardian-api:1.1.2)
JUNIT4=junit:junit:4.13.2
# The driver is compiled against it. Projects bring their own.
TESTNG=org.testng:testng:7.11.0
# Jupiter's version, and the platform's.
JUNIT5=(5.14.5 1.14.5)
JUNIT6=(6.1.3 6.1.3)
# Each is a pack that is named after its artifact. crates/program/src/bundled.rs says when one is used.
BYTE_BUDDY=net.bytebuddy:byte-buddy:1.17.7
LIBRARIES=(org.mockito:mockito-{core,junit-jupiter}:5.20.0 net.bytebuddy:byte-buddy-agent:1.17.7 org.objenesis:objenesis:3.3 org.assertj:assertj-core:3.27.6 org.projectlombok:lombok:1.18.42)

# platform JUPITER_VERSION PLATFORM_VERSION: prints the coordinates of its JARs.
platform() {
  printf '%s\n' org.junit.jupiter:junit-jupiter-{api,engine,params}:"$1" \
    org.junit.platform:junit-platform-{commons,engine,launcher}:"$2" "${JUNIT_HELPERS[@]}"
}

# platform_jars JUPITER_VERSION PLATFORM_VERSION: prints their paths.
platform_jars() {
  # shellcheck disable=SC2046 # Coordinates have no spaces.
  fetch_jar $(platform "$@")
}

# Sets LIBRARY_JDK. The virtual machine's natives are those of Linux on x86-64, whatever machine builds it.
need_library_jdk() {
  need_jdk
  LIBRARY_JDK=$JAVA_HOME
  if [ "$(uname -sm)" != "Linux x86_64" ]; then
    local path=$PATH
    CONDA_SUBDIR=linux-64 CONDA_OVERRIDE_GLIBC=2.28 CACHE=$CACHE/linux-64 from_conda openjdk "$JDK_VERSION" --no-deps
    LIBRARY_JDK=$PREFIX/lib/jvm PATH=$path
  fi
}

# A part is a function that writes its files into $PART, with $WORK for scratch.
# make_part FUNCTION INPUT...: runs it unless the cache has its result, and copies that unless the runtime has it.
# The function's text, the versions and the contents of the input files and folders identify a result.
make_part() {
  local maker=$1 fingerprint result
  shift
  fingerprint=$({
    declare -f "$maker" run_packer pack_jars platform
    echo "$XZ $HAMCREST $JUNIT4 ${JUNIT_HELPERS[*]} ${JUNIT5[*]} ${JUNIT6[*]} $BYTE_BUDDY ${LIBRARIES[*]}"
    find "$LIBRARY_JDK/release" "$@" -type f -exec cksum {} + | LC_ALL=C sort
  } | cksum | tr ' ' -)
  grep -qsx "$fingerprint" "$RUNTIME/$maker.stamp" && return
  result=$CACHE/runtime/$maker-$fingerprint
  [ -d "$result" ] || (
    set -euo pipefail
    WORK=$(mktemp -d "$CACHE/runtime/making.XXXXXX")
    trap 'rm -rf "$WORK"' EXIT
    PART=$WORK/${result##*/}
    mkdir "$PART"
    "$maker"
    # Another checkout may have finished first.
    mv "$PART" "$CACHE/runtime/" 2>/dev/null || true
  )
  [ -d "$result" ] || fail "The Java runtime could not be packed ($maker)."
  cp "$result"/* "$RUNTIME/"
  echo "$fingerprint" >"$RUNTIME/$maker.stamp"
}

# run_packer CLASS [ARGUMENT...]
run_packer() {
  local xz
  xz=$(fetch_jar "$XZ")
  javac -Xlint:all -Werror -cp "$xz" -d "$WORK/packer" crates/jvm/java/*.java
  java -cp "$WORK/packer:$xz" "$1" "$LIBRARY_JDK" "$PART" "${@:2}"
}

# pack_jars NAME: packs the JARs whose paths are on standard input. They are compressed already.
pack_jars() {
  local jar
  mkdir -p "$WORK/$1"
  while IFS= read -r jar; do cp "$jar" "$WORK/$1/"; done
  (cd "$WORK/$1" && jar --create --no-manifest --no-compress --date 2020-01-01T00:00:00Z --file "$PART/$1.zip" ./*.jar)
}

core_pack() {
  say "Packing the core of the Java class library"
  find crates/jvm/java/support -name '*.java' -exec \
    javac -g -Xlint:all -Werror --patch-module java.base=crates/jvm/java/support -d "$WORK/support/java.base" {} +
  find crates/jvm/java/management -name '*.java' -exec \
    javac -g -Xlint:all -Werror --patch-module jdk.management=crates/jvm/java/management -d "$WORK/support/jdk.management" {} +
  run_packer PackLibrary "$WORK/support"
}

library_packs() {
  say "Packing the rest of the Java class library (half a minute, once)"
  run_packer PackLibrary
  local file
  for file in "$LIBRARY_JDK"/legal/java.base/* "$LIBRARY_JDK"/legal/{java.xml,java.xml.crypto,java.desktop,jdk.dynalink,jdk.localedata}/*.md; do
    printf '\n----- %s\n\n' "${file#"$LIBRARY_JDK"/legal/}"
    cat "$file"
  done >"$PART/openjdk-licences.txt"
}

junit_packs() {
  say "Packing JUnit"
  fetch_jar "$JUNIT4" | pack_jars junit4
  platform_jars "${JUNIT5[@]}" | pack_jars junit5
  platform_jars "${JUNIT6[@]}" | pack_jars junit6
}

bundled_packs() {
  say "Packing Mockito, AssertJ and Lombok"
  local library jar
  for library in "${LIBRARIES[@]}"; do
    fetch_jar "$library" | pack_jars "$(cut -d : -f 2 <<<"$library")"
  done
  # Half of Byte Buddy's JAR is a second copy of its classes, in a later format.
  jar=$(fetch_jar "$BYTE_BUDDY")
  mkdir "$WORK/unpacked"
  (cd "$WORK/unpacked" && jar --extract --file "$jar" && rm -r META-INF/versions &&
    find . -type f | LC_ALL=C sort >../files && jar --create --no-manifest --date 2020-01-01T00:00:00Z --file "../${jar##*/}" @../files)
  pack_jars byte-buddy <<<"$WORK/${jar##*/}"
}

releases_pack() {
  say "Packing the API of each Java release"
  run_packer PackReleases
}

runner_pack() {
  say "Packing the test runner"
  local class_path
  class_path=$({ fetch_jar "$JUNIT4" "$HAMCREST" "$TESTNG" && platform_jars "${JUNIT5[@]}"; } | paste -sd : -)
  find crates/runner/java -name '*.java' -exec \
    javac -g --release 17 -Xlint:all,-classfile -Werror -proc:none -cp "$class_path" -d "$WORK/classes" {} +
  mkdir "$WORK/runner"
  (cd "$WORK/classes" && jar --create --date 2020-01-01T00:00:00Z --file ../runner/jarlab-runner.jar jarlab/*.class)
  fetch_jar "$HAMCREST" "${JUNIT_HELPERS[@]}" | pack_jars runner
}

javac_pack() {
  say "Packing the driver of the Java compiler"
  javac -g -Xlint:all -Werror --add-exports=jdk.compiler/com.sun.tools.javac.{api,processing}=ALL-UNNAMED -d "$WORK/driver" \
    crates/javac/java/jarlab/*.java crates/runner/java/jarlab/Host.java
  run_packer PackCompiler "$WORK/driver"
}

build_runtime() {
  need_library_jdk
  mkdir -p "$RUNTIME" "$CACHE/runtime"
  # shellcheck disable=SC2046 # Coordinates have no spaces.
  fetch_jar "$XZ" "$JUNIT4" "$TESTNG" "$HAMCREST" "$BYTE_BUDDY" "${LIBRARIES[@]}" $(platform "${JUNIT5[@]}") $(platform "${JUNIT6[@]}") >/dev/null
  make_part library_packs crates/jvm/java/*.java
  make_part junit_packs
  make_part bundled_packs
  make_part releases_pack crates/jvm/java/*.java
  make_part runner_pack crates/runner/java
  make_part javac_pack crates/jvm/java/*.java crates/javac/java crates/runner/java/jarlab/Host.java
  # Last, since the command line's build takes it as the sign of a whole runtime.
  make_part core_pack crates/jvm/java
}
