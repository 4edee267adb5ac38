package source

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"teamtui/exec/patch"
)

// outline gives each statement that does something, with a letter for its kind.
func outline(f *File) (statements []string) {
	for _, s := range f.Statements {
		if s.Kind != Declaration {
			statements = append(statements, fmt.Sprintf("%c %s", " FAIWH"[s.Kind], strings.Join(strings.Fields(f.Span(s.From, s.To)), " ")))
		}
	}
	return statements
}

func TestStatements(t *testing.T) {
	for _, test := range []struct {
		name, path, text string
		want             []string
	}{
		{"bodies on a header's line", "a.py", "if a: b; c\nelse: d\n", []string{"I a", "A b", "A c", "A d"}},
		{"what does nothing", "a.py", "'''doc'''\nimport a\nclass B:\n  x: int\n  def f(self, n=1):\n    'doc'\n    pass\n", nil},
		{"joined lines", "a.py", "x = (1,\n2) + \\\n  y\nfor a in b: c\n", []string{`A x = (1, 2) + \ y`, "H b", "A c"}},
		{"soft keywords", "a.py", "match = 1\nmatch x:\n  case 1: case = 2\n", []string{"A match = 1", "H x", "A case = 2"}},
		{"colons that end no header", "a.py", "while lambda: a[1:]: f'{b:>{c}}'\n", []string{"W lambda: a[1:]", "A f'{b:>{c}}'"}},
		{"a script", "run", "#!/usr/bin/env python3\nif a: b\n", []string{"I a", "A b"}},
		{"no semicolons", "a.js", "a = b\n  .c()\ni++\nreturn\nx\n", []string{"A a = b .c()", "A i++", "A return", "A x"}},
		{"objects and methods", "a.js", "x = {a: {b}, m() { c }}", []string{"A x = {a: {b}, m() { c }}", "A c"}},
		{"a class", "a.js", "class A extends B { n = 1; static { a } get b() { c } }", []string{"F 1", "A a", "A c"}},
		{"a function that is called at once", "a.js", "!function () { a }(b)", []string{"A !function () { a }(b)", "A a"}},
		{"patterns and templates", "a.js", "a = /[/{]'/g / 2; b = `${`}`}`", []string{"A a = /[/{]'/g / 2", "A b = `${`}`}`"}},
		{"JSX", "a.jsx", "a = <p b='}' c={() => { d }}>it's <i/></p>\ne", []string{"A a = <p b='}' c={() => { d }}>it's <i/></p>", "A d", "A e"}},
		{"types", "a.ts", "interface A { b(): void }\ntype C = {\n d: 1 }\nfunction f(g: () => { h: 1 }): { i: 2 } { j }", []string{"A j"}},
		{"type parameters among JSX", "a.tsx", "f = <T,>(a: T) => { b }", []string{"A f = <T,>(a: T) => { b }", "A b"}},
		{"Go", "a.go", "package a\nconst n = 1\nfunc f() { for i := 0; i < n; i++ { if a { b() } else if c { d() } } }", []string{"F 1", "W i < n", "I a", "A b()", "I c", "A d()"}},
		{"C", "a.c", "#include <a.h>\n#define N 3\nstruct s *f(void) { do a(); while (b); }", []string{"F 3", "A a()", "W b"}},
		{"Java", "A.java", "import a.B;\nclass A<T> { int n = 1; @B(1) void f() throws C { for (T t : u) g(); } }", []string{"F 1", "H T t : u", "A g()"}},
		{"Rust", "a.rs", "use a::{b, c};\nimpl<'a> A<'a> { fn f(&'a self) -> char { if a { b(); } '{' } }", []string{"I a", "A b()", "A '{'"}},
		{"by chroma's tokens", "a.rb", "# no\ndef f\n  if a\n    b('#')\n  end\nend\n", []string{"I a", "A b('#')"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			f := Read(test.path, test.text)
			if diff := cmp.Diff(test.want, outline(f)); diff != "" || f.Doubtful {
				t.Errorf("doubtful: %v\n%s", f.Doubtful, diff)
			}
		})
	}
}

func TestChangedLines(t *testing.T) {
	for _, test := range []struct {
		name, path, before, after string
		lines, beside             []int
	}{
		{"a new file", "a.py", "", "# a\n\nb = '''\nc\n'''\n", []int{3, 4, 5}, nil},
		{"comments and docstrings", "a.py", "def f():\n  'a'\n  b # c\n", "def f():\n  '''d\n  e'''\n\n  b # f\n", nil, nil},
		{"spaces and line ends", "a.js", "a(1,2)\n", "\ufeff  a(1, 2) /* b */\r\n", nil, nil},
		{"Python's indentation", "a.py", "if a:\n  b\n  c\n", "if a:\n  b\nc\n", []int{3}, nil},
		{"a removal", "a.js", "a\nb\nc\n", "a\n// gone\nc\n", nil, []int{1, 3}},
		{"repeated lines between changes", "a.js", "a\nx\nx\nb\n", "c\nx\nx\nd\n", []int{1, 4}, nil},
		{"a comment known to chroma", "a.yaml", "a: 1\r\n", "# b\r\na: 1\r\nc: 2\r\n", []int{3}, nil},
		{"binary", "a.bin", "", "a\x00", nil, nil},
	} {
		c := ReadChange(patch.Change{Path: test.path, Before: test.before, After: test.after})
		if !slices.Equal(c.Lines, test.lines) || !slices.Equal(c.Beside, test.beside) {
			t.Errorf("%s: lines %v, beside %v", test.name, c.Lines, c.Beside)
		}
	}
}

func TestManyScatteredChangesLeaveTheRestUnchanged(t *testing.T) {
	var before, after strings.Builder
	var want []int
	for i := range 1000 {
		fmt.Fprintf(&before, "a%d = 1\nb%[1]d = 1\n", i)
		fmt.Fprintf(&after, "a%d = 2\nb%[1]d = 1\n", i)
		want = append(want, 2*i+1)
	}
	if got := ReadChange(patch.Change{Path: "a.py", Before: before.String(), After: after.String()}).Lines; !slices.Equal(got, want) {
		t.Errorf("%d lines changed", len(got))
	}
}
