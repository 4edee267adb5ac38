package probes

import (
	"os"
	osexec "os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"teamtui/exec/patch"
)

// In these programs each line that must be reported says "unrun".

const pythonProgram = `"""The module's docstring."""
from __future__ import annotations
def twice(f):
	"""Kept."""
	return lambda x: f(f(x))
@twice
def grow(x): return x + 1
import contextlib, enum, os
from unittest import mock
class Colour(enum.Enum):
	RED = 1
def sort(n, globals=None):
	if (m := n) < 0:
		raise ValueError(  # unrun
			"negative")  # unrun
	elif m == 0: return "zero"
	elif m == 1:
		return "one"
	else:
		with open(n) as f, f:  # unrun
			for line in f: print(line)  # unrun
try:
	with contextlib.nullcontext(), mock.patch("builtins.open"):
		for a in 1, *[0]:
			print(sort(a)); print(grow(a))
except KeyError:
	print("no")  # unrun
print(__doc__, twice.__doc__, list(Colour), flush=True)
os._exit(0)
print("after the end")  # unrun
`

const goProgram = `package main

import "fmt"

var os = func() string {
	return "a name that the helper needs too"
}()

func sort(n int) string {
	if n < 0 {
		panic("negative") // unrun
	} else if n == 0 {
		return "zero"
	} else if n == 1 { // unrun
		goto end // unrun
	}
	n++ // unrun
end:
	return "many"
}

func main() {
outer:
	for i := range 3 {
		switch {
		case i == 0:
			fallthrough
		case i == 1:
			continue outer
		case i > 5:
			fmt.Println( // unrun
				"never", // unrun
			)
		}
		fmt.Println(sort(0), os)
	}
}`

const scriptProgram = `#!/usr/bin/env node
'use strict'
const process = {name: 'shadowed', call() { return this.name }}
class A extends Object {
  n = 1
  constructor() { super(); this.m = /[{]/.test('{') }
  never() {
    return 1 // unrun
  }
}
function sort(n) {
  if (n < 0)
    throw new Error('negative') // unrun
  else if (n === 0) return 'zero'
  else
    return 'many' // unrun
}
outer: for (const n of [0, 1])
  switch (n) {
    case 0: continue outer
    case 2:
      console.log('two') // unrun
    default:
      console.log(sort(0), new A().m, process.call())
  }
let i = 0
do i++; while (i < 3)
if (i) if (!i) i = 7; else i = 8;i++
;[i].forEach(n => {
  console.log(n, (function () { return this })())
})
// no line end`

func TestProbedProgramsRunTheSameAndShowWhatDidNot(t *testing.T) {
	windows := func(text string) string { return patch.ByteOrderMark + strings.ReplaceAll(text, "\n", "\r\n") }
	for _, test := range []struct{ path, text, command string }{
		{"a.py", pythonProgram, "python3 -W error"},
		{"windows.py", windows(pythonProgram), "python3"},
		{"bare.py", "def f():\n  return 1\ndef g():\n  return 2 # unrun\nif f(): print(f())", "python3"},
		{"a.go", goProgram, "go run"},
		{"a.cjs", scriptProgram, "node"},
		{"a.mjs", scriptProgram, "node"},
		{"windows.js", windows(strings.TrimPrefix(scriptProgram, "#!/usr/bin/env node\n")), "node"},
	} {
		t.Run(test.path, func(t *testing.T) {
			marks := filepath.Join(t.TempDir(), `it's "é"`)
			if err := os.Mkdir(marks, 0o700); err != nil {
				t.Fatal(err)
			}
			p := Insert([]patch.Change{{Path: test.path, After: test.text, Created: true}}, marks)
			if want, got := run(t, test.command, test.path, test.text), run(t, test.command, test.path, p.Files[test.path]); got != want {
				t.Errorf("printed %q, and without probes %q", got, want)
			}
			var want []int
			for i, line := range strings.Split(test.text, "\n") {
				if strings.Contains(line, " unrun") {
					want = append(want, i+1)
				}
			}
			if got := p.Unrun()[test.path]; !slices.Equal(got, want) {
				t.Errorf("unrun: %v, want %v", got, want)
			}
		})
	}
}

func run(t *testing.T, command, path, text string) string {
	t.Helper()
	words := append(strings.Fields(command), path)
	if _, err := osexec.LookPath(words[0]); err != nil {
		t.Skip(err)
	}
	cmd := osexec.Command(words[0], words[1:]...)
	cmd.Dir = t.TempDir()
	if err := os.WriteFile(filepath.Join(cmd.Dir, path), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s\n%s", err, output, text)
	}
	return string(output)
}

func TestOnlyChangedLinesAreProbed(t *testing.T) {
	p := Insert([]patch.Change{{Path: "a.js", Before: "a()\nb(1,\n2)\n", After: "a()\nb(1,\n3)\n"}}, t.TempDir())
	if got := p.Unrun()["a.js"]; !slices.Equal(got, []int{3}) || !strings.HasPrefix(p.Files["a.js"], "a()\n") {
		t.Errorf("unrun %v in %s", got, p.Files["a.js"])
	}
}

func TestWhatCannotBeProbedIsAbsent(t *testing.T) {
	p := Insert([]patch.Change{
		{Path: "a.rb", After: "puts 1\n"},
		{Path: "open.py", After: "f(1\n"},
		{Path: "wrong.go", After: "package a\nfunc f() { a b }\n"},
		{Path: "comment.py", Before: "f()\n", After: "f() # a\n"},
		{Path: "types.ts", After: "export interface A { b: () => { c: 1 } }\n"},
		{Path: "gone.py", Before: "f()\n", Deleted: true},
	}, t.TempDir())
	if len(p.Files) > 0 || len(p.Unrun()) > 0 {
		t.Errorf("files %v, unrun %v", p.Files, p.Unrun())
	}
}

func TestNothingIsReportedWithoutTheFolder(t *testing.T) {
	p := Insert([]patch.Change{{Path: "a.py", After: "f()\n"}}, filepath.Join(t.TempDir(), "gone"))
	if len(p.Files) != 1 || len(p.Unrun()) > 0 {
		t.Errorf("files %v, unrun %v", p.Files, p.Unrun())
	}
}

func FuzzInsert(f *testing.F) {
	paths := []string{"a.py", "a.go", "a.js", "a.tsx"}
	for i, text := range []string{pythonProgram, goProgram, scriptProgram, "const a: A<B> = <p>{() => { if (b) c }}</p>"} {
		f.Add(uint8(i), text)
	}
	f.Fuzz(func(t *testing.T, language uint8, text string) {
		for _, probed := range Insert([]patch.Change{{Path: paths[int(language)%len(paths)], After: text}}, "/marks").Files {
			probedLines := strings.Split(probed, "\n")
			for i, line := range strings.Split(text, "\n") {
				if !isSubsequence(line, probedLines[i]) {
					t.Fatalf("line %d was %q, and is %q", i+1, line, probedLines[i])
				}
			}
		}
	})
}

func isSubsequence(part, whole string) bool {
	for i := range len(whole) {
		part = strings.TrimPrefix(part, whole[i:i+1])
	}
	return part == ""
}
