# Read by a check's own shell before its first statement. TEAMTUI_CHECK is the exchange folder.

_teamtui_events=$TEAMTUI_CHECK/events
_teamtui_python=$TEAMTUI_CHECK/python
if [ -s "$TEAMTUI_CHECK/before.sh" ]; then
  _teamtui_start=$PWD
  set +e
  . "$TEAMTUI_CHECK/before.sh"
  set -e
  cd "$_teamtui_start"
  disown -a 2>/dev/null || : # or the check's `wait` would wait for a server
fi
printf 'root\t%s\n' "$(pwd -P)" >>"$_teamtui_events"

export PYTHONPATH="$_teamtui_python${PYTHONPATH:+:$PYTHONPATH}"
export NODE_OPTIONS="${NODE_OPTIONS:+$NODE_OPTIONS }--require \"$TEAMTUI_CHECK/node.cjs\""
# For a pytest that loses PYTHONPATH on its way. The hook takes this out again.
export PYTEST_ADDOPTS="${PYTEST_ADDOPTS:+$PYTEST_ADDOPTS }'--junitxml=$TEAMTUI_CHECK/pytest.xml'"
export TEAMTUI_BASH_ENV="${BASH_ENV-}" BASH_ENV="$TEAMTUI_CHECK/bash.sh"
for _teamtui_shim in "$TEAMTUI_CHECK"/shims/*; do
  if command -v "${_teamtui_shim##*/}" >/dev/null; then PATH=$_teamtui_shim:$PATH; fi
done
# Gradle's wrapper is on no PATH, but every Gradle reads this folder.
if [ -n "${GRADLE_USER_HOME-}" ] && [ ! -s "$GRADLE_USER_HOME/init.d/teamtui-1.gradle" ]; then
  { mkdir -p "$GRADLE_USER_HOME/init.d" && cp "$TEAMTUI_CHECK/init.gradle" "$GRADLE_USER_HOME/init.d/teamtui-1.gradle"; } 2>/dev/null || :
fi

# Notes that step $1 begins, unless the statement before it has failed.
_teamtui_step() {
  set -- "$1" "$?"
  [ "$2" = 0 ] || return "$2"
  printf 'step\t%s\n' "$1" >>"$_teamtui_events"
}

# Notes that step $1 begins, and keeps the status for it to read.
_teamtui_note() {
  set -- "$1" "$?"
  printf 'step\t%s\n' "$1" >>"$_teamtui_events"
  return "$2"
}

# Follows the reader of pipeline $1, and takes what it left unread, so that the writer's status is its own.
# A writer that goes on for a second or 4 MB is cut off, and forgiven.
_teamtui_drain() {
  { head -c 4000000 <&3 >/dev/null & } 3<&0
  set -- "$1" "$!"
  { sleep 1 && kill -9 "$2"; } >/dev/null &
  if ! wait "$2" || [ "$(head -c 1 | wc -c)" -gt 0 ]; then : >"$TEAMTUI_CHECK/cut-$1"; fi
  kill -9 "$!" || :
  wait "$!" || :
  return "${_teamtui_status:-0}"
} 2>/dev/null

_teamtui_forgive() {
  set -- "$1" "$?"
  rm "$TEAMTUI_CHECK/cut-$1" || return "$2"
} 2>/dev/null
