# Turns the events of `go test -json` back into what `go test` prints. With quiet=1, that is without -v.

function field(name,    text) {
  if (!match($0, "\"" name "\":\"([^\"\\\\]|\\\\.)*\"")) return ""
  text = substr($0, RSTART + length(name) + 4, RLENGTH - length(name) - 5)
  return index(text, "\\") ? unescaped(text) : text
}

function unescaped(text,    plain, at, code) {
  while ((at = index(text, "\\")) > 0) {
    code = substr(text, at + 1, substr(text, at + 1, 1) == "u" ? 5 : 1)
    plain = plain substr(text, 1, at - 1) (code in meaning ? meaning[code] : length(code) == 1 ? code : "\\" code)
    text = substr(text, at + 1 + length(code))
  }
  return plain text
}

function indented(text) {
  gsub(/\n/, "\n    ", text)
  return "    " substr(text, 1, length(text) - 4)
}

BEGIN {
  meaning["n"] = "\n"; meaning["t"] = "\t"; meaning["r"] = "\r"; meaning["u001b"] = "\033"
  meaning["u003c"] = "<"; meaning["u003e"] = ">"; meaning["u0026"] = "&"
}

!/^\{/ { print; fflush(); next }

{
  action = field("Action"); package = field("Package"); test = field("Test"); output = field("Output")
  key = package " " test
  if (!quiet || action == "build-output") {
    printf "%s", output
  } else if (test == "" && output ~ /^(ok  |FAIL|\?   )\t/) {
    if (output ~ /^FAIL/) {
      for (other in held) if (index(other, package " ") == 1 && other != key) printf "%s%s", heading[other], held[other]
      printf "%s", held[key]
    }
    printf "%s", output
    delete held[key]
  } else if (output ~ /^ *--- FAIL: /) {
    sub(/^ */, "", output)
    heading[key] = output
    held[key] = held[key]
  } else if (action == "output") {
    if (output !~ /^=== (RUN|PAUSE|CONT|NAME)/) held[key] = held[key] output
  } else if (test != "" && (action == "pass" || action == "skip" || action == "fail")) {
    if (action == "fail") {
      parent = key
      while (sub(/\/[^\/ ]*$/, "", parent) && !(parent in running)) continue
      if (parent != key && parent in running) held[parent] = held[parent] indented(heading[key] held[key])
      else printf "%s%s", heading[key], held[key]
    }
    delete held[key]; delete heading[key]; delete running[key]
  } else if (action == "run") {
    running[key] = 1
  }
  fflush()
}
