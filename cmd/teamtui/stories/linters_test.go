package stories

import (
	"strings"
	"testing"

	"teamtui/internal/scripted"
)

// Each project has an old fault, which is not the team's. The change makes a new one, for a type checker in a file that it leaves alone.
func TestTheProjectsLintersSendBackOnlyWhatIsNew(t *testing.T) {
	type files = map[string]string
	const (
		typed   = "def n() -> int:\n    return 1\n"
		retyped = "def n() -> str:\n    return \"1\"\n"
		user    = "from a import n\n\nx: int = n()\nold: int = \"\"\n"
		crate   = "[package]\nname = \"a\"\nversion = \"0.1.0\"\nedition = \"2021\"\n[lints.clippy]\n"
		unused  = "package a\n\nfunc old() {}\n"
	)
	for _, c := range []struct {
		program               string
		files                 files
		source, before, after string
		want                  string
	}{
		{"ruff --version", files{"ruff.toml": ""}, "a.py", "import os\n", "import os\nimport sys\n", "lib/a.py:2:8: F401"},
		{"flake8 --version", files{"setup.cfg": "[flake8]\n"}, "a.py", "import os\n", "import sys\nimport os\n", "lib/a.py:1:1: F401 'sys'"},
		{"mypy --version", files{"pyproject.toml": "[tool.mypy]\n", "b.py": user}, "a.py", typed, retyped, "lib/b.py:3: error: Incompatible types"},
		{"pyright --version", files{"pyrightconfig.json": "{}", "b.py": user}, "a.py", typed, retyped, "lib/b.py:3:10: error: "},
		{"eslint --version", files{"eslint.config.mjs": `export default [{rules: {"no-undef": "error"}}]`}, "a.js", "old()\n", "fresher()\nold()\n", "lib/a.js:1:1: error: 'fresher'"},
		{"biome --version", files{"biome.json": "{}"}, "a.js", "debugger;\n", "f(a === NaN);\ndebugger;\n", "lib/a.js:1: Use the Number.isNaN"},
		{
			"tsc --version", files{"tsconfig.json": "{}", "b.ts": "import { n } from './a'\nexport const x: number = n\nexport const old: boolean = 1\n"},
			"a.ts", "export const n = 1\n", "export const n = '1'\n", "lib/b.ts:2:14: error TS2322",
		},
		{
			"go version", files{"go.mod": "module m\n\ngo 1.22\n", "b/b.go": "package b\n\nimport \"m\"\n\nvar X int = a.N\n", "c/c.go": "package c\n\nvar _ = old\n"},
			"a.go", "package a\n\nconst N = 1\n", "package a\n\nconst N = \"1\"\n", "lib/b/b.go:5:13: cannot use",
		},
		{"golangci-lint version", files{"go.mod": "module m\n\ngo 1.22\n", "../.golangci.yml": "version: '2'\n"}, "a.go", unused, unused + "\nfunc fresher() {}\n", "lib/a.go:5:6: func fresher is unused"},
		{"cargo clippy --version", files{"Cargo.toml": crate}, "src/lib.rs", "fn old() {\n}\n", "pub fn a() -> u8 {\n    return 1;\n}\nfn old() {\n}\n", "lib/src/lib.rs:2:5: warning: unneeded `return`"},
	} {
		t.Run(strings.Fields(c.program)[0], func(t *testing.T) {
			needsProgram(t, c.program)
			source, moved := "lib/"+c.source, "// moved\n"
			if strings.HasSuffix(source, ".py") {
				moved = "# moved\n"
			}
			w := newWorld(t, scripted.Script{"code": says(goodCode + file(source, c.after)), "fix": says(file(source, moved+c.before))})
			for name, text := range c.files {
				w.write("lib/"+name, text)
			}
			w.write(source, c.before)
			w.start("--gates", "none", "greet me in "+source).gate("accept")
			contains(t, w.called("fix", 1)[0].Last(), c.want)
		})
	}
}
