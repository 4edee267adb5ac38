export GOFLAGS= GOPROXY=off GOTOOLCHAIN=local RUSTUP_AUTO_INSTALL=0 PYRIGHT_PYTHON_IGNORE_WARNINGS=1
# present leaves in $files those that exist, and ends the job if none does.
present() {
  files=()
  for f; do [ ! -e "$f" ] || files+=("$f"); done
  [ "${#files[@]}" -gt 0 ] || exit
}
# place keeps a package's findings, with paths from the workspace, since each copy may lie elsewhere.
place() {
  R=$root/ D=$1 awk 'BEGIN { r = ENVIRON["R"] }
    /^[^ \t:][^:]*(:[0-9]+(:[0-9]+)?|: line [0-9]+): / {
      line = $0 ~ /^\// ? $0 : ENVIRON["D"] substr($0, $0 ~ /^\.\// ? 3 : 1)
      for (out = ""; i = index(line, r); line = substr(line, i + length(r))) out = out substr(line, 1, i - 1)
      print out line
    }'
}
# report puts the changed files first, and stops before the terminal would drop the middle.
report() {
  LC_ALL=C sort -s -t : -k 1,1 -k 2,2n | C=$changed awk '
    function show(line) { if ((size += length(line)) > 40000) { print "CUT"; exit } print line }
    BEGIN { n = split(ENVIRON["C"], list, "\n"); while (n) own[list[n--]] }
    seen[$0]++ { next }
    { line = substr($0, 1, 500); if (substr($0, 1, index($0, ":") - 1) in own) first[a++] = line; else rest[b++] = line }
    END {
      for (i = 0; i < a; i++) show(first[i])
      if (b) print "OTHERS"
      for (i = 0; i < b; i++) show(rest[i])
    }'
}
