# Sourced by every script. Each `need_*` puts one tool on the PATH, installing it first if it is missing.
# Written for the bash 3.2 that macOS ships.

# rust-toolchain.toml pins Rust for rustup. Without rustup, this is the nearest release that conda-forge has with the WebAssembly target.
CONDA_RUST_VERSION=1.96.0
TRUNK_VERSION=0.21.14
JDK_VERSION=25.0.2
MAVEN_VERSION=3.9.16
NODE_VERSION=24.16.0
SHELLCHECK_VERSION=0.11.0
ACTIONLINT_VERSION=1.7.12
FIREFOX_VERSION=157.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
CACHE=${JARLAB_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/jarlab}
CONDA=$(command -v micromamba || command -v mamba || command -v conda || true)
# The machine's Maven runs on the machine's Java, which knows the local proxies and certificates.
MACHINE_PATH=$PATH
MACHINE_JAVA_HOME=${JAVA_HOME:-}
mkdir -p "$CACHE"
cd "$ROOT" || exit

say() { printf '==> %s\n' "$*" >&2; }

fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

has() { command -v "$1" >/dev/null 2>&1; }

# from_conda NAME VERSION [PACKAGE...]: sets PREFIX to the installed environment and puts it on the PATH.
from_conda() {
  local name=$1 version=$2
  shift 2
  PREFIX=$CACHE/$name-$version
  if [ ! -e "$PREFIX/.complete" ]; then
    [ -n "$CONDA" ] || fail "$name $version is missing. Install micromamba (https://mamba.readthedocs.io) and run this again: everything else is then installed for you."
    say "Installing $name $version into $PREFIX"
    rm -rf "$PREFIX"
    "$CONDA" create --yes --quiet --prefix "$PREFIX" --override-channels --channel conda-forge "$name=$version" "$@" >&2
    touch "$PREFIX/.complete"
  fi
  PATH=$PREFIX/bin:$PATH
}

# from_cargo CRATE VERSION PROGRAM [PACKAGE...]: only the packages named are optimised, which takes long.
from_cargo() {
  local prefix=$CACHE/$1-$2 package options=(--quiet --locked --root "$CACHE/$1-$2" --version "$2" --bin "$3")
  for package in "${@:4}"; do options+=(--config "profile.release.package.$package.opt-level=1"); done
  if [ ! -x "$prefix/bin/$3" ]; then
    say "Compiling $1 $2 into $prefix (a few minutes, once)"
    CARGO_PROFILE_RELEASE_OPT_LEVEL=0 CARGO_PROFILE_RELEASE_LTO=off cargo install "${options[@]}" "$1"
  fi
  PATH=$prefix/bin:$PATH
}

rustup_provides() {
  has rustup && has cc || return
  local installed
  installed=$(RUSTUP_AUTO_INSTALL=0 rustup component list --installed --toolchain "$1" 2>/dev/null || true)
  [ "$(grep -cE '^(clippy|rustfmt|rust-std-wasm32-unknown-unknown)' <<<"$installed")" = 3 ] && return
  say "Installing Rust $1 and its WebAssembly target with rustup"
  [ -n "$installed" ] || rustup toolchain install "$1" --profile minimal --no-self-update >&2 || return
  rustup component add --toolchain "$1" clippy rustfmt >&2 && rustup target add --toolchain "$1" wasm32-unknown-unknown >&2
}

need_rust() {
  local version
  version=$(sed -n 's/^channel = "\(.*\)"/\1/p' rust-toolchain.toml)
  if [ -e "$CACHE/rust-$CONDA_RUST_VERSION/.complete" ] || ! rustup_provides "$version"; then
    from_conda rust "$CONDA_RUST_VERSION" "rust-std-wasm32-unknown-unknown=$CONDA_RUST_VERSION" c-compiler
  fi
}

need_trunk() {
  if [ -n "$CONDA" ]; then from_conda trunk "$TRUNK_VERSION"; else from_cargo trunk "$TRUNK_VERSION" trunk; fi
  # The generator and the library must be of one version.
  from_cargo wasm-bindgen-cli "$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)" wasm-bindgen walrus wasmparser
}

machine_jdk() {
  local home
  for home in "$MACHINE_JAVA_HOME" /usr/lib/jvm/* /Library/Java/JavaVirtualMachines/*/Contents/Home; do
    if [ -x "$home/bin/javac" ] && grep -qs "^JAVA_VERSION=\"${JDK_VERSION%%.*}[.\"]" "$home/release"; then
      echo "$home"
      return
    fi
  done
  return 1
}

need_jdk() {
  if [ -n "$CONDA" ] || ! JAVA_HOME=$(machine_jdk); then
    from_conda openjdk "$JDK_VERSION"
    JAVA_HOME=$PREFIX/lib/jvm
  fi
  export JAVA_HOME
  PATH=$JAVA_HOME/bin:$PATH
}

maven() (
  if PATH=$MACHINE_PATH has mvn; then
    PATH=$MACHINE_PATH JAVA_HOME=$MACHINE_JAVA_HOME mvn "$@"
  else
    from_conda maven "$MAVEN_VERSION" "openjdk=$JDK_VERSION"
    JAVA_HOME=$PREFIX/lib/jvm mvn "$@"
  fi
)

# fetch_jar GROUP:ARTIFACT:VERSION[:CLASSIFIER]...: prints the paths of the cached JARs, one to a line.
# One run of Maven fetches all that are missing, since each run takes seconds.
fetch_jar() {
  local coordinates group artifact version classifier paths=() items='' work
  for coordinates in "$@"; do
    IFS=: read -r group artifact version classifier <<<"$coordinates"
    paths+=("$group/$artifact-$version${classifier:+-$classifier}.jar")
    [ -e "$CACHE/jars/${paths[${#paths[@]} - 1]}" ] && continue
    say "Fetching $coordinates with Maven"
    items+="<artifactItem><groupId>$group</groupId><artifactId>$artifact</artifactId><version>$version</version>"
    items+="<classifier>$classifier</classifier><outputDirectory>$group</outputDirectory></artifactItem>"
  done
  if [ -n "$items" ]; then
    work=$(mktemp -d "$CACHE/fetching.XXXXXX")
    echo "<project><modelVersion>4.0.0</modelVersion><groupId>jarlab</groupId><artifactId>jars</artifactId><version>1</version>
      <build><plugins><plugin><artifactId>maven-dependency-plugin</artifactId><version>3.8.1</version>
      <configuration><artifactItems>$items</artifactItems></configuration></plugin></plugins></build></project>" >"$work/pom.xml"
    maven --quiet --batch-mode --strict-checksums --file "$work/pom.xml" dependency:copy >&2 || fail "Maven could not fetch $*."
    for coordinates in "${paths[@]}"; do
      mkdir -p "$CACHE/jars/${coordinates%/*}"
      [ ! -e "$work/$coordinates" ] || mv "$work/$coordinates" "$CACHE/jars/$coordinates"
    done
    rm -rf "$work"
  fi
  printf '%s\n' "${paths[@]/#/$CACHE/jars/}"
}

need_node() {
  if [ -n "$CONDA" ] || ! node -e 'process.exit(parseInt(process.versions.node) < 22 ? 1 : 0)' 2>/dev/null; then
    from_conda nodejs "$NODE_VERSION"
  fi
  if ! cmp -s tests/package-lock.json tests/node_modules/.installed; then
    say "Installing the build's and the tests' packages with npm"
    (cd tests && npm ci --no-audit --no-fund >&2 && cp package-lock.json node_modules/.installed)
  fi
  [ -L site/node_modules ] || ln -s ../tests/node_modules site/node_modules
  PATH=$ROOT/tests/node_modules/.bin:$PATH
}

need_shellcheck() {
  if [ -n "$CONDA" ] || ! has shellcheck; then from_conda shellcheck "$SHELLCHECK_VERSION"; fi
}

need_actionlint() {
  if [ -n "$CONDA" ] || ! has actionlint; then from_conda actionlint "$ACTIONLINT_VERSION"; fi
}

# Exports FIREFOX, the browser's path.
need_firefox() {
  if [ -z "${FIREFOX:-}" ]; then
    from_conda firefox "$FIREFOX_VERSION"
    FIREFOX=$PREFIX/bin/firefox
  fi
  export FIREFOX
}

machine_chromium() {
  command -v chromium || command -v chromium-browser || command -v google-chrome ||
    command -v "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
}

# Exports CHROMIUM, the browser's path; empty means Playwright's own build.
need_browser() {
  need_node
  export PLAYWRIGHT_BROWSERS_PATH=$CACHE/browsers
  CHROMIUM=${CHROMIUM:-$(machine_chromium || true)}
  if [ -z "$CHROMIUM" ] && [ "$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release; then
    say "Installing Debian's Chromium"
    apt-get update -qq >&2
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium fonts-liberation >&2
    CHROMIUM=$(machine_chromium)
  elif [ -z "$CHROMIUM" ]; then
    say "Checking for Playwright's Chromium in $PLAYWRIGHT_BROWSERS_PATH"
    playwright install --only-shell chromium >&2 ||
      fail "No browser for the tests. Install Chromium or Chrome, or set CHROMIUM to its path."
  fi
  export CHROMIUM
}
