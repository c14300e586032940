# published FOLDER: checks the readers and the strategies on the published class graphs in FOLDER.

run_suite() {
  [ $# = 1 ] || fail "Name the folder of the published graphs: scripts/conformance published FOLDER"
  local folder=$1 part
  [[ $folder = /* ]] || folder=$CALLER/$folder
  for part in optima.csv graphs xml-xlsx csv; do
    [ -e "$folder/$part" ] || fail "$folder has no $part. It needs optima.csv, graphs/, xml-xlsx/ and csv/."
  done
  export JARLAB_ORDER_BENCHMARKS=$folder
  need_rust
  say "Comparing the XML and workbook pairs and the CSV exports with their JSON"
  cargo test --quiet --locked --release --package jarlab-order --test formats published:: -- --ignored --nocapture
  say "Comparing the strategies with the known optima"
  cargo test --quiet --locked --release --package jarlab-order --test published -- --ignored --nocapture
}
