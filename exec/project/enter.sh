set +e +o pipefail
root=$(pwd -P)
export NO_COLOR=1
# enter goes to a package, and puts its own programs first.
enter() {
  cd -P -- "$root/$1" || exit
  local at=$PWD own=
  while [ -n "$at" ]; do
    own=$own$at/node_modules/.bin:
    [ "${#at}" -le "${#root}" ] || own=$own$at/.venv/bin:
    at=${at%/*}
  done
  PATH=$own$PATH
}
