# Read by every bash that a check starts. Bats is a bash script, so this finds it by any path.
if [ -r "${TEAMTUI_BASH_ENV-}" ]; then . "$TEAMTUI_BASH_ENV"; fi
if [ -n "${BATS_ROOT-}" ] && [ -z "${TEAMTUI_INSIDE-}" ]; then
  # A script's name and arguments are known only from its first command on, so this must come last.
  trap 'trap - DEBUG; case $0 in */bats) exec "$BASH" "$TEAMTUI_CHECK/run.sh" "$0" "$@" ;; esac' DEBUG
fi
