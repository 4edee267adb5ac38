package breaks

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/chroma/v2/lexers"

	"teamtui/exec/patch"
)

func ofNew(path, text string) []Break {
	return Of(patch.Change{Path: path, After: text, Created: true})
}

// shown gives what each break made of its line, and a deleted line after a minus.
func shown(found []Break) (lines []string) {
	for _, b := range found {
		if b.Broken == "" {
			b.Broken = "-" + b.Code
		}
		lines = append(lines, b.Broken)
	}
	return lines
}

func TestRules(t *testing.T) {
	for _, test := range []struct {
		path, text string
		want, not  []string
	}{
		{"a.py", "if a < 1 and b: c()", []string{"if a >= 1 and b: c()", "if a <= 1 and b: c()", "if a < 2 and b: c()", "if a < 1 or b: c()", "if a < 1: c()", "if a < 1 and b: pass"}, nil},
		{"a.py", "return f'{a // 60}h{b:02}'", []string{"return f'{a * 60}h{b:02}'", "return f'{a // 60}XXh{b:02}'", "return f'{a // 60}h{b}'", "return None"}, nil},
		{"a.py", "return min(abs(a), s.strip())", []string{"return max(abs(a), s.strip())", "return min(a, s.strip())", "return min(abs(a), s)"}, nil},
		{"a.py", "return f(a, b) is not True", []string{"return f(b, a) is not True", "return f(a, b) is True", "return f(a, b) is not False"}, nil},
		{"a.py", "return [a for a in b if a in c]", []string{"return [a for a in b if a not in c]"}, []string{"return [a for a not in b if a in c]"}},
		{"a.py", "return a + 'b'", []string{"return 'b' + a"}, []string{"return a - 'b'"}},
		{"a.py", "a: Literal[1] = 2", []string{"a: Literal[1] = 3"}, []string{"a: Literal[2] = 2"}},
		{"a.py", "while i < n:\n  i += 1\n  f()", []string{"i += 2", "-f()"}, []string{"i -= 1", "i += 0", "-i += 1"}},
		{"a.js", "for (let i = 0; i < n; i++) f(`a${!b}`)", []string{"for (let i = 0; i < n; i++) f(`a${b}`)"}, []string{"for (let i = 0; i < n; i--) f(`a${!b}`)"}},
		{"a.ts", "const a: Set<1> = f<2>(3)", []string{"const a: Set<1> = f<2>(4)"}, []string{"const a: Set<2> = f<2>(3)", "const a: Set<1> = f<=2>(3)"}},
		{"a.c", "int f(int *p) {\n int *q = p;\n return *q / 0xff;\n}", []string{"return *q * 0xff;", "return *q / 0xfe;", "return 0;"}, []string{"int /q = p;", "-int *q = p;"}},
		{"A.java", "class A { boolean f() {\n return g('a');\n} }", []string{"return g('X');", "return !g('a');", "return false;"}, nil},
		{"A.java", "class A { int f(int a, int b) {\n b = 2;\n return a * b;\n} }", []string{"-b = 2;"}, []string{"b = null;"}},
		{"a.rs", "fn f(a: (f64, f64)) -> f64 {\n a.0.abs()\n}", []string{"a.0", "a.0.abs() + 1.0"}, []string{"a.1.abs()"}},
		{"a.rb", "def f(m)\n  m / 60\nend", []string{"m * 60"}, []string{"-end"}},
		{"a.sh", "#!/bin/sh\nif [ $a -eq 1 ]; then\n cat a/b\nfi", []string{"if [ $a -ne 1 ]; then", "-cat a/b"}, []string{"cat a*b", "-fi", "-#!/bin/sh"}},
		{"a.sql", "DELETE FROM a\nWHERE b = 1;", []string{"WHERE b <> 1;"}, nil},
		{"a.json", "{\n\"a\": 1,\n\"b\": true\n}", []string{`-"a": 1,`, `"b": false`}, []string{`-"b": true`, "-{"}},
		{"a.yaml", "# a\nb: c\n", []string{"-b: c"}, []string{"-# a"}},
		{"NOTES", "it's a (note\n", []string{"-it's a (note"}, nil},
	} {
		got := shown(ofNew(test.path, test.text))
		for _, line := range test.want {
			if !slices.Contains(got, line) {
				t.Errorf("%s is not among %q", line, got)
			}
		}
		for _, line := range test.not {
			if slices.Contains(got, line) {
				t.Errorf("%q became %s", test.text, line)
			}
		}
	}
}

func TestWhatIsNeverBroken(t *testing.T) {
	for _, change := range []patch.Change{
		{Path: "a.py", Before: "def f():\n  return 1\n", After: "def f():\n  'Gives 1.'\n\n  return 1  # + 2\n"},
		{Path: "a.py", After: "from a import b\ndef f(n: int = 1) -> 'A': ...\nif __name__ == '__main__': pass\n"},
		{Path: "a.js", After: "'use strict'\nimport a from 'a'\nconst b = require('b')\nexport * from 'c'\n"},
		{Path: "a.go", After: "package a\nimport \"b\"\ntype c [2]int\nfunc d(e [3]int) {}\n"},
		{Path: "a.py", Before: "a = 1\n", Deleted: true},
	} {
		if got := shown(Of(change)); got != nil {
			t.Errorf("%q gave %q", change.After, got)
		}
	}
}

func TestOnlyLinesAtTheChangeAreBroken(t *testing.T) {
	const before = "a(1)\nb(2,\n  3)\nc(4)\nd(5)\n"
	for after, want := range map[string][]int{
		"a(1)\nb(2,\n  9)\nc(4)\nd(5)\n": {3},
		"a(1)\nb(2,\n  3)\nd(5)\n":       {3, 4},
	} {
		var lines []int
		for _, b := range Of(patch.Change{Path: "a.py", Before: before, After: after}) {
			lines = append(lines, b.Line)
		}
		if slices.Sort(lines); !slices.Equal(slices.Compact(lines), want) {
			t.Errorf("%q was broken at %v", after, lines)
		}
	}
}

func TestOrder(t *testing.T) {
	found := ofNew("a.py", "def f(a):\n  a += 1\n  a *= 2\n  return a\ndef g(b):\n  log.info('c')\n  return b == 3\n")
	if got, want := shown(found)[:3], []string{"a -= 1", "return b != 3", "a //= 2"}; !slices.Equal(got, want) {
		t.Errorf("the first are %q", got)
	}
	blunt := slices.IndexFunc(found, func(b Break) bool { return b.Blunt })
	if got := shown(found[blunt:]); !slices.Equal(got, []string{"return None", "return None"}) {
		t.Errorf("the last are %q", got)
	}
}

func TestTelling(t *testing.T) {
	for text, want := range map[string][]string{
		"return m // 60":                    {"return m * 60", "return m // 120"},
		"if n < 10: pass":                   {"if n >= 10: pass"},
		"raise ValueError('bad')":           {"-raise ValueError('bad')"},
		"return f(a)":                       {"return None"},
		"logger.info('took %d', b - a)":     nil,
		"assert a == 1":                     nil,
		"time.sleep(2 * n)":                 nil,
		"return a + b + c + d + e + f + g":  {"return a - b + c + d + e + f + g", "return a + b - c + d + e + f + g", "return a + b + c - d + e + f + g"},
		"os.makedirs(a, exist_ok=True)":     {"-os.makedirs(a, exist_ok=True)"},
		"for a in sorted(b):\n    continue": nil,
		"names.sort()":                      nil,
		"a.b = sorted(c).strip()":           {"-a.b = sorted(c).strip()", "a.b = sorted(c)"},
		"sign *= -1":                        {"-sign *= -1"},
	} {
		if got := shown(slices.DeleteFunc(ofNew("a.py", text), func(b Break) bool { return !b.Telling })); !slices.Equal(got, want) {
			t.Errorf("%s: %q", text, got)
		}
	}
}

func TestApplyKeepsLineEndsAndTheMark(t *testing.T) {
	const text = "\ufefff(a,\r\n  b)\r\ng()\r\n"
	if got := ofNew("a.py", text)[0].Apply(text); got != "\ufeffpass\r\n\r\ng()\r\n" {
		t.Errorf("got %q", got)
	}
}

func TestTypeScriptIsNotChecked(t *testing.T) {
	const text = "#!/usr/bin/env tsx\nf()\n"
	if got := ofNew("a.ts", text)[0].Apply(text); got != "#!/usr/bin/env tsx\n// @ts-nocheck\u2028;\n" {
		t.Errorf("got %q", got)
	}
}

func TestAModulesOwnChecksDoNotStopItsImport(t *testing.T) {
	const (
		function = "def f(a):\n  assert f(0)\n  return a + 1\n"
		checks   = "assert f(1) == 2, 'f'\nassert ready()\n"
	)
	for before, want := range map[string]string{
		"":     "assert (f(1) == 2) or __name__ != '__main__', 'f'\nassert ready()\n",
		checks: checks,
	} {
		found := Of(patch.Change{Path: "a.py", Before: before, After: function + checks})
		if got := found[0].Apply(function + checks); got != strings.Replace(function, "+", "-", 1)+want {
			t.Errorf("after %q:\n%s", before, got)
		}
		if slices.ContainsFunc(found, func(b Break) bool { return b.Line == 4 }) {
			t.Errorf("the check itself is broken: %q", shown(found))
		}
	}
}

func TestLineEndsTheMarkAndChineseChangeNoBreak(t *testing.T) {
	for path, text := range map[string]string{
		"a.py":   "def f(a):\n  g('你好')  # 注释\n  return a * 总数\n",
		"a.go":   "package a\nfunc f(a int) int {\n  g(\"你好\") // 注释\n  return a * 总数\n}\n",
		"a.js":   "function f(a) {\n  g('你好') // 注释\n  return a * 总数\n}\n",
		"a.ts":   "function f(a: number): number {\n  g('你好') // 注释\n  return a * 总数\n}\n",
		"a.rs":   "fn f(a: i32) -> i32 {\n  g(\"你好\"); // 注释\n  a * 总数\n}\n",
		"A.java": "class A { int f(int a) {\n  g(\"你好\"); // 注释\n  return a * 总数;\n} }\n",
		"a.c":    "int f(int a) {\n  g(\"你好\"); // 注释\n  return a * 总数;\n}\n",
		"a.rb":   "def f(a)\n  g('你好') # 注释\n  a * 总数\nend\n",
		"a.sh":   "f() {\n  g \"你好\" # 注释\n  echo $((a * 总数))\n}\n",
	} {
		got := strings.Join(shown(ofNew(path, text)), "\n")
		if !strings.Contains(got, "XX你好") || !strings.Contains(got, "/ 总数") {
			t.Errorf("%s:\n%s", path, got)
		}
		saved := patch.ByteOrderMark + strings.ReplaceAll(text, "\n", "\r\n")
		if other := strings.Join(shown(ofNew(path, saved)), "\n"); other != got {
			t.Errorf("%s, as Windows saves it:\n%s", path, other)
		}
	}
}

func TestEveryLanguageOfTheHighlighterIsBroken(t *testing.T) {
	for _, lexer := range lexers.GlobalLexerRegistry.Lexers {
		config := lexer.Config()
		if len(config.Filenames) == 0 || config.Name == "BibTeX" { // there this text is a comment
			continue
		}
		if path := strings.ReplaceAll(config.Filenames[0], "*", "a"); len(ofNew(path, "total = price + 1\r\nshow(total)\r\n")) == 0 {
			t.Errorf("%s has no break", path)
		}
	}
}

const goProgram = `package a

import "strings"

type point struct{ x, y int }

func name(s string, limit int) (string, error) {
	trimmed := strings.TrimSpace(s)
	extra := len(s)
	for _, c := range s {
		if c == 'a' || c == 'b' {
			continue
		} else if extra > limit && limit != 0 {
			panic(c)
		}
		limit -= 2
	}
	return trimmed + "!", nil
}

func far(p *point) point {
	unused := p.x
	println(unused)
	return point{max(p.x, 3) * 2, -p.y}
}
`

func TestEveryBreakOfGoCompiles(t *testing.T) {
	config := types.Config{Importer: importer.Default()}
	broken := map[int]bool{}
	for _, b := range ofNew("a.go", goProgram) {
		broken[b.Line] = true
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, "a.go", b.Apply(goProgram), 0)
		if err == nil {
			_, err = config.Check("a", files, []*ast.File{file}, nil)
		}
		if err != nil {
			t.Errorf("%s became %s: %v", b.Code, b.Broken, err)
		}
	}
	for _, line := range []int{8, 9, 10, 11, 12, 13, 14, 16, 18, 22, 23, 24} {
		if !broken[line] {
			t.Errorf("line %d has no break", line)
		}
	}
}

func FuzzOf(f *testing.F) {
	paths := []string{"a.py", "a.go", "a.jsx", "a.ts", "a.tsx", "a.c", "a.cc", "a.java", "a.rs", "a.kt", "a.rb", "a.sh", "a.json", "a.txt"}
	for i := range paths {
		for _, text := range []string{
			goProgram,
			"\ufeffdef f(a: int) -> int:\r\n\twhile not a: a += 1\r\n\tfor b in c: x = f'{a!r}' + g(1, 2)\r\n\treturn min(a, 2) and b",
			"class A<T> { n = 1; f(): T { do x--; while (a || b); l: for (;;) if (!y) return <p a='b'>{`${c}`}</p>; else z.trim() } }",
			"#define N 1\nfn f() -> i32 { let a: u8 = r#\"b\"#; match a { 1 => { b } } 'c' }",
		} {
			f.Add(uint8(i), text)
		}
	}
	f.Fuzz(func(t *testing.T, language uint8, text string) {
		lines := strings.Split(strings.TrimPrefix(text, patch.ByteOrderMark), "\n")
		for _, b := range ofNew(paths[int(language)%len(paths)], text) {
			broken := b.Apply(text)
			if broken == text || strings.Count(broken, "\n") != len(lines)-1 || b.Code != strings.TrimSpace(lines[b.Line-1]) ||
				strings.HasPrefix(text, patch.ByteOrderMark) && !strings.HasPrefix(broken, patch.ByteOrderMark) {
				t.Fatalf("%+v gave %q", b, broken)
			}
		}
	})
}
