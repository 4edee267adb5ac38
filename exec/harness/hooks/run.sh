# Runs the command in its arguments so that it reports its tests.

events=$TEAMTUI_CHECK/events
report=$TEAMTUI_CHECK/report-$$

# Reports whether any argument after the first is one of the words in the first, with or without a value.
has() {
  words=$1
  shift
  for argument; do
    case " $words " in *" ${argument%%=*} "*) return 0 ;; esac
  done
  return 1
}

# Announces the report of runner $1. What the runner starts reports nothing.
begin() {
  printf 'begin\t%s\t%s\nreport\t%s\t%s\t%s\n' "$$" "$1" "$$" "${report##*/}$2" "$(pwd -P)" >>"$events"
  export TEAMTUI_INSIDE=1
}

finish() {
  printf 'end\t%s\t%s\n' "$$" "${stops-}" >>"$events"
  exit "$1"
}

# Runs a command in a pipeline, whose status sh does not keep.
noted() {
  "$@"
  echo "$?" >"$report.status"
}

finish_noted() {
  read -r status <"$report.status"
  finish "${status:-1}"
}

go_test() {
  program=$1
  shift
  if [ "$1" = -C ]; then cd "$2" && shift 2 || exit; fi
  if [ "$1" != test ] || has '-c -h -help --help -n' "$@" || ! command -v awk >/dev/null; then exec "$program" "$@"; fi
  shift
  if has '-failfast' "$@"; then stops=stopped; fi
  if [ -s "$TEAMTUI_CHECK/only-go" ] && ! has '-run --run -test.run' "$@"; then
    read -r names <"$TEAMTUI_CHECK/only-go"
    set -- "-run=^($names)\$" "$@"
  fi
  begin 'go test'
  if has '-json --json' "$@" $GOFLAGS; then
    noted "$program" test "$@" | tee "$report"
  else
    awk=awk
    if command -v mawk >/dev/null; then awk='mawk -W interactive'; fi # or it waits for a full buffer
    has '-v --v -test.v -list -bench -fuzz' "$@" $GOFLAGS
    quiet=$?
    noted "$program" test -json "$@" | tee "$report" | $awk -v quiet="$quiet" -f "$TEAMTUI_CHECK/go.awk"
  fi
  finish_noted
}

cargo_test() {
  case $2 in test | t) ;; +* | -*) has test "$@" || return ;; *) return ;; esac
  if has '-h --help' "$@"; then return; fi
  for argument; do # a quiet run names no test
    shift
    case $argument in -q | --quiet) ;; *) set -- "$@" "$argument" ;; esac
  done
  begin 'cargo test'
  noted "$@" 2>&1 | tee "$report"
  finish_noted
}

ctest_test() {
  if has '--version --help -h -S --build-and-test --output-junit' "$@"; then return; fi
  case $("$1" --version) in *' 2.'* | *' 3.'?.* | *' 3.1'?.* | *' 3.20.'*) return ;; esac
  program=$1
  shift
  begin ctest
  "$program" --output-junit "$report" "$@"
  finish "$?"
}

bats_test() {
  if has '-v --version -h --help --report-formatter -o --output' "$@" || ! grep -q report-formatter "$1"; then
    export TEAMTUI_INSIDE=1
    return
  fi
  program=$1
  shift
  mkdir "$report"
  begin bats /report.xml
  for argument; do
    if [ -e "$argument" ]; then printf 'path\t%s\t%s\n' "$$" "$argument" >>"$events"; fi
  done
  # Bats does not wait for the writer of its report, which holds this pipe open.
  { BATS_REPORT_FILENAME=report.xml noted "$program" --report-formatter junit --output "$report" "$@" 8>&1 >&7 | cat; } 7>&1
  finish_noted
}

# Notes a runner whose tests are reported elsewhere, in case there are none.
announce() { printf 'begin\t%s\t%s\nend\t%s\n' "$$" "$1" "$$" >>"$events"; }

case ${1##*/} in
python* | pytest)
  case :$PYTHONPATH: in *":$TEAMTUI_CHECK/python:"*) ;; *) export PYTHONPATH="$TEAMTUI_CHECK/python${PYTHONPATH:+:$PYTHONPATH}" ;; esac
  ;;
node)
  case $NODE_OPTIONS in *"$TEAMTUI_CHECK"*) ;; *) export NODE_OPTIONS="$NODE_OPTIONS --require \"$TEAMTUI_CHECK/node.cjs\"" ;; esac
  ;;
esac
if [ -z "$TEAMTUI_INSIDE" ]; then
  case ${1##*/} in
  go) go_test "$@" ;;
  cargo) cargo_test "$@" ;;
  ctest) ctest_test "$@" ;;
  bats) bats_test "$@" ;;
  node) if has --test "$@"; then announce 'node --test'; fi ;;
  mvn | mvnw) if has 'test verify' "$@"; then announce JUnit; fi ;;
  esac
fi
exec "$@"
