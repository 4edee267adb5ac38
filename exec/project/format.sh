export RUSTUP_AUTO_INSTALL=0
# offer formats the text at $1.new as the file $3 of the package $2, unless the formatter would change the text at $1.old.
offer() (
  text=$root/$1 file=./$3
  [ "$SECONDS" -lt SOON ] || exit
  enter "$2"
  shift 3
  if [ -e "$text.old" ]; then "$@" <"$text.old" >"$text.try" && cmp -s "$text.old" "$text.try" || exit; fi
  "$@" <"$text.new" >"$text.try" && [ -s "$text.try" ] && ! cmp -s "$text.new" "$text.try" && mv "$text.try" "$text.done"
) >/dev/null 2>&1
# take comes last, so that no formatter loads a file that has not passed a gate.
take() { [ ! -e "$1.done" ] || { mkdir -p "./$(dirname "./$2")" && { cat "$1.done"; printf MARK; } >"./$2" && printf '%s\n' "$2"; }; }
# in_folder is for a formatter that looks for its settings from where it starts.
in_folder() {
  local at=${file%/*}
  until cd "$at"; do at=${at%/*}; done
  "$@"
}
