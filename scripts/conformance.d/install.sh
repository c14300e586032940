# install: installs the command line from the last commit with `cargo install --git`, and runs every command outside the checkout.

source scripts/lib/site.sh

run_suite() {
  need_rust
  build_samples
  local commands command
  OUTSIDE=$(mktemp -d)
  trap 'rm -rf "$OUTSIDE"' EXIT
  cp public/samples/lending-library{,-tests}.jar "$OUTSIDE/"
  cd "$OUTSIDE" || exit

  say "Installing into $OUTSIDE, with nothing of Jarlab's in the cache"
  PATH=$MACHINE_PATH:$PATH JAVA_HOME=$MACHINE_JAVA_HOME JARLAB_CACHE=$OUTSIDE/cache \
    cargo install --quiet --git "file://$ROOT" --rev "$(git -C "$ROOT" rev-parse HEAD)" --root installed jarlab-cli
  rm -rf cache

  commands=$(installed/bin/jarlab help | awk '/^Commands:/ { listed = 1; next } !NF { listed = 0 } listed && $1 != "help" { print $1 }')
  [ -n "$commands" ] || fail "The installed program lists no commands."
  for command in $commands; do
    env -i installed/bin/jarlab "$command" lending-library{,-tests}.jar --json >"$command.json" || fail "jarlab $command failed."
    grep -q Money "$command.json" || fail "The result of jarlab $command does not mention the sample's classes."
    echo "jarlab $command works outside the checkout"
  done
  grep -q '"passed"' test.json || fail "No test passed."
}
