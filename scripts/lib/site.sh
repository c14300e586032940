# Builds the site into dist/. Sourced after toolchain.sh.

source scripts/lib/runtime.sh

COMMONS_CLI=commons-cli:commons-cli:1.11.0

# What its tests need. Two of them also use Mockito, which is bundled.
COMMONS_CLI_LIBRARIES=(commons-io:commons-io:2.21.0 org.apache.commons:commons-{text:1.14.0,lang3:3.18.0} org.junit-pioneer:junit-pioneer:1.9.1)

# pack_folder FOLDER NAME. A fixed date and a sorted file list make the JAR the same bytes on every build.
pack_folder() {
  local jar=$ROOT/public/samples/$2.jar
  rm -f "$jar"
  (cd "$1" && find . -type f | LC_ALL=C sort | xargs jar --create --date 2020-01-01T00:00:00Z --file "$jar")
}

# compile_sample SOURCES NAME [CLASS_PATH]
compile_sample() {
  rm -rf "target/samples/$2"
  mkdir "target/samples/$2"
  find "$1" -name '*.java' -exec javac --release 17 -g -encoding UTF-8 -Xlint:all -Werror -cp "${3:-target/samples/$2}" -d "target/samples/$2" {} +
  pack_folder "target/samples/$2" "$2"
}

pack_sample() {
  local folder=tests/samples/$1/src last=public/samples/$1-sources.jar
  [ ! -d "$folder/test" ] || last=public/samples/$1-test-sources.jar
  [ -e "$last" ] && [ -z "$(find "$folder" -newer "$last")" ] && return
  say "Compiling the sample $1"
  compile_sample "$folder/main/java" "$1"
  pack_folder "$folder/main/java" "$1-sources"
  if [ -d "$folder/test" ]; then
    compile_sample "$folder/test/java" "$1-tests" "target/samples/$1:$(platform_jars "${JUNIT5[@]}" | paste -sd : -)"
    pack_folder "$folder/test/java" "$1-test-sources"
  fi
}

build_samples() {
  need_jdk
  mkdir -p public/samples/lib target/samples
  pack_sample eight-classes
  pack_sample lending-library
  local jar part library
  fetch_jar "$COMMONS_CLI"{,:sources,:tests,:test-sources} "${COMMONS_CLI_LIBRARIES[@]}" >/dev/null
  for part in sources tests test-sources ''; do
    jar=$(fetch_jar "$COMMONS_CLI${part:+:$part}")
    cp "$jar" "public/samples/commons-cli${part:+-$part}.jar"
  done
  for library in "${COMMONS_CLI_LIBRARIES[@]}"; do
    jar=$(fetch_jar "$library")
    cp "$jar" "public/samples/lib/$(cut -d : -f 2 <<<"$library").jar"
  done
}

build_site() {
  # Java comes first, so that a missing JDK is reported before any tool is compiled.
  build_runtime
  build_samples
  need_rust
  need_trunk
  need_node
  say "Building the site into dist/"
  # Trunk's --offline stops it from fetching tools of its own, and also stops cargo from fetching crates.
  cargo fetch --quiet --locked
  trunk build --release --offline --locked || return
  tsx site/build/main.ts hosted
}

# After build_site.
build_one_file() {
  say "Building dist/jarlab.html"
  tsx site/build/main.ts one-file
}

build_command_line() {
  need_rust
  build_runtime
  say "Building target/release/jarlab"
  cargo build --quiet --release --locked --package jarlab-cli
}
