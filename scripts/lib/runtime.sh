# Packs what tests run on into public/runtime/: OpenJDK's class library, JUnit, and our own Java classes.
# Sourced after toolchain.sh.

RUNTIME=$ROOT/public/runtime
HAMCREST=org.hamcrest:hamcrest:3.0
JUNIT_HELPERS=(org.opentest4j:opentest4j:1.3.0 org.apiguardian:apiguardian-api:1.1.2)
JUNIT4=junit:junit:4.13.2
# Jupiter's version, and the platform's.
JUNIT5=(5.14.5 1.14.5)
JUNIT6=(6.1.3 6.1.3)

# platform_jars JUPITER_VERSION PLATFORM_VERSION: prints their paths.
platform_jars() {
  fetch_jar org.junit.jupiter:junit-jupiter-{api,engine,params}:"$1" \
    org.junit.platform:junit-platform-{commons,engine,launcher}:"$2" "${JUNIT_HELPERS[@]}"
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

# pack_jars NAME: packs the JARs whose paths are on standard input. They are compressed already.
pack_jars() {
  local folder=target/runtime/$1 jar
  mkdir -p "$folder"
  while IFS= read -r jar; do cp "$jar" "$folder/"; done
  (cd "$folder" && jar --create --no-manifest --no-compress --date 2020-01-01T00:00:00Z --file "$RUNTIME/$1.zip" ./*.jar)
}

write_licences() {
  local file
  echo "Jarlab runs tests on the unchanged class library of OpenJDK $JDK_VERSION (source: https://github.com/openjdk/jdk25u),"
  echo "with JUnit 4 (Eclipse Public License 1.0), JUnit 5 and 6 (Eclipse Public License 2.0), Hamcrest (BSD),"
  echo "and opentest4j and API Guardian (Apache License 2.0). Each JAR holds or names its licence. OpenJDK's notices follow."
  for file in "$LIBRARY_JDK"/legal/java.base/* "$LIBRARY_JDK"/legal/{java.xml,java.desktop,jdk.localedata}/*.md; do
    printf '\n===== %s\n\n' "${file#"$LIBRARY_JDK"/legal/}"
    cat "$file"
  done
}

build_runtime() {
  need_library_jdk
  local stamp=$RUNTIME/licences.txt work=target/runtime
  [ -e "$stamp" ] && [ -z "$(find crates/{jvm,runner}/java scripts/lib -newer "$stamp")" ] && return
  say "Packing the Java class library and JUnit"
  rm -rf "$RUNTIME" "$work"
  mkdir -p "$RUNTIME" "$work/runner"
  platform_jars "${JUNIT5[@]}" >"$work/junit5.txt"
  platform_jars "${JUNIT6[@]}" >"$work/junit6.txt"
  fetch_jar "$JUNIT4" "$HAMCREST" >/dev/null
  fetch_jar "$JUNIT4" >"$work/junit4.txt"
  fetch_jar "$HAMCREST" "${JUNIT_HELPERS[@]}" >"$work/runner.txt"

  find crates/jvm/java/support -name '*.java' -exec \
    javac -g -Xlint:all -Werror --patch-module java.base=crates/jvm/java/support -d "$work/support" {} +
  javac -Xlint:all -Werror -d "$work/packer" crates/jvm/java/PackLibrary.java
  java -cp "$work/packer" PackLibrary "$LIBRARY_JDK" "$work/support" "$RUNTIME"
  javac -g --release 17 -Xlint:all,-classfile -Werror -proc:none -cp "$(cat "$work"/{junit4,junit5,runner}.txt | paste -sd :  -)" \
    -d "$work/shim" crates/runner/java/jarlab/*.java
  (cd "$work/shim" && jar --create --date 2020-01-01T00:00:00Z --file ../runner/jarlab-runner.jar jarlab/*.class)
  local name
  for name in junit4 junit5 junit6 runner; do pack_jars "$name" <"$work/$name.txt"; done
  write_licences >"$work/licences.txt"
  mv "$work/licences.txt" "$stamp"
}
