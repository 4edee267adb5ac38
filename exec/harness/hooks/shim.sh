#!/bin/sh
# Stands on PATH for the program of its name. It leaves PATH, or a version manager's shim would find it again.
rest=:$PATH:
while case $rest in *":${0%/*}:"*) true ;; *) false ;; esac; do
  rest=${rest%%":${0%/*}:"*}:${rest#*":${0%/*}:"}
done
rest=${rest#:}
PATH=${rest%:}
TEAMTUI_CHECK=${0%/shims/*}
set -- "${0##*/}" "$@"
. "$TEAMTUI_CHECK/run.sh"
