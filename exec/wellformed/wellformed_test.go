package wellformed

import (
	"strings"
	"testing"

	"teamtui/exec/patch"
)

func problem(file, before, after string) string {
	return Problem(patch.Change{Path: file, Before: before, After: after, Created: before == ""})
}

func TestABrokenFileIsNamedWithItsLine(t *testing.T) {
	const book = `{"cells": [{"cell_type": "code", "source": ["a"]}]}`
	for _, c := range []struct{ file, before, after, want string }{
		{"a.json", "", "{\n\"a\": 1,\n}", "a.json:3: JSON syntax error: invalid character '}'"},
		{"package.json", "{}", "{\n// no\n}", "package.json:2: "},
		{"a.json", "{}", "", "a.json:1: "},
		{"a.json", "", `{"a": "{{ name }}" "b": 1}`, "a.json:1: "},
		{"a.json", "// fine\n{}", "// fine\n{", "a.json:2: "},
		{"tsconfig.json", "", "/* a\nb */\n{\"a\": 1 \"b\": 2}", "tsconfig.json:3: "},
		{"a.jsonl", "", "{}\n{\n", "a.jsonl:2: "},
		{"a.ipynb", book, strings.Replace(book, `"a"`, "\"a\nb\"", 1), "a.ipynb:1: notebook syntax error: invalid character '\\n'"},
		{"a.ipynb", book, `{"cells": [{"source": ""}]}`, "a.ipynb:1: notebook syntax error: cell 1 lacks"},
		{"a.yaml", "", "a: 1\nb: [1, 2\n", "a.yaml:2: YAML"},
		{"a.yaml", "", "a: 1\nb: c: d\n", "a.yaml:2: "},
		{"a.yaml", "", "a:\n  b: 1\n c: 2\n", "a.yaml:3: "},
		{"a.yaml", "", "a:\n\tb: 1\n", "a.yaml:2: "},
		{"a.yaml", "", "a: \"open\n", "a.yaml:1: "},
		{"a.yml", "a: 1\n", "a: 1\na: 2\n", "a.yml:2: "},
		{"a.yml", "", "---\n---\na: 1\n---\nb: [\n", "a.yml:5: "},
		{"ci.yml", "", "a: ${{ b }}\nc: [\n", "ci.yml:2: "},
		{"pyproject.toml", "", "[a]\nb = c\n", "pyproject.toml:2: TOML"},
		{"Cargo.toml", "[a]\n", "[a]\nb = 1\n[a]\n", "Cargo.toml:3: "},
	} {
		if got := problem(c.file, c.before, c.after); !strings.HasPrefix(got, c.want) || strings.Contains(got, "\n") {
			t.Errorf("%q: %q, want %q", c.after, got, c.want)
		}
	}
}

func TestHonestFilesPass(t *testing.T) {
	for _, c := range []struct{ file, before, after string }{
		{"a.json", "", "\ufeff{\"a\": 1e999}\r\n"},
		{"a.json", "", ""},
		{"a.json", "{", "{{"},
		{"a.json", "{}\n{}\n", "{}\n{}\n{}\n"},
		{"a.json", "// a\n{}", "// b\n{}"},
		{"a.json", "", `{"port": {{ port }}}`},
		{"a.json", "", "{\n\"port\": ${PORT}\n}"},
		{"web/tsconfig.build.json", "{}", `{"a": "//", "b": ["/*",], /* c */ } // d`},
		{".vscode/settings.json", "", "// nothing yet\n"},
		{".eslintrc.json", "", "{} // a"},
		{"a.jsonc", "", "[1,]"},
		{"tests/fixtures/a.json", "", "{"},
		{"tests/invalid_config.yaml", "", "a: ["},
		{"a.yaml", "", "%YAML 1.2\n---\na: &x {b: 1}\nc:\n  <<: *x\n---\n# none\n---\n- 1\n...\n"},
		{"a.yaml", "", "a: !Ref b\nc: !Sub\n  - d\ne: !!python/name:os.getcwd\nf: !GetAtt [g, h]\ni: !vault |\n  j\n"},
		{"a.yaml", "", "\ufeffa: |\r\n  b: [\r\nc: >-\r\n  d\r\n? [e, f]\r\n: g\r\n"},
		{"a.yaml", "a: 1\na: 2\n", "a: 1\na: 3\n"},
		{"templates/a.yaml", "a: 1\n", "{{- if .Values.on }}\na: 1\n{{- end }}\n"},
		{"a.yml", "", "{% for a in b %}\n- a: b: c\n{% endfor %}\n"},
		{"a.yml", "", "version: @project.version@\n"},
		{"a.yml", "", strings.Repeat("[", 100000)},
		{"a.toml", "", "\ufeff[a]\nb = 1979-05-27\n"},
		{"a.py", "", "{"},
	} {
		if got := problem(c.file, c.before, c.after); got != "" {
			t.Errorf("%.80q: %s", c.after, got)
		}
	}
}
