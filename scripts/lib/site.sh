# Builds the site into dist/. Sourced after toolchain.sh.

COMMONS_CLI=commons-cli:commons-cli:1.11.0

# A fixed date and a sorted file list make the JAR the same bytes on every build.
pack_sample() {
  local sources=tests/samples/$1/src/main/java classes=target/samples/$1 jar=$ROOT/public/samples/$1.jar
  [ -e "$jar" ] && [ -z "$(find "$sources" -newer "$jar")" ] && return
  say "Compiling the sample $1"
  rm -rf "$classes" "$jar"
  find "$sources" -name '*.java' -exec javac --release 17 -g -encoding UTF-8 -Xlint:all -Werror -d "$classes" {} +
  (cd "$classes" && find . -type f | LC_ALL=C sort | xargs jar --create --date 2020-01-01T00:00:00Z --file "$jar")
}

build_samples() {
  need_jdk
  mkdir -p public/samples target/samples
  pack_sample eight-classes
  pack_sample lending-library
  local jar
  jar=$(fetch_jar "$COMMONS_CLI")
  cp "$jar" public/samples/commons-cli.jar
  (cd target/samples && jar --extract --file "$jar" META-INF/LICENSE.txt META-INF/NOTICE.txt)
  cat target/samples/META-INF/{NOTICE,LICENSE}.txt >public/samples/commons-cli-licence.txt
}

build_site() {
  # The samples come first, so that a missing JDK is reported before any tool is compiled.
  build_samples
  need_rust
  need_trunk
  say "Building the site into dist/"
  # Trunk's --offline stops it from fetching tools of its own, and also stops cargo from fetching crates.
  cargo fetch --quiet --locked
  trunk build --release --offline --locked
}

build_command_line() {
  need_rust
  say "Building target/release/jarlab"
  cargo build --quiet --release --locked --package jarlab-cli
}
