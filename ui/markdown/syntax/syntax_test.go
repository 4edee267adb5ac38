package syntax

import (
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/chroma/v2"

	"teamtui/themes"
	"teamtui/ui/markdown/styled"
)

func TestCodeSplitAtAnyLineKeepsItsColours(t *testing.T) {
	for file, code := range map[string]string{
		"a.py":   "x = '\"\"\"'  # it's\ns = \"\"\"\nif 1\n\\\"\"\"\n\"\"\"\nif 1: pass\n",
		"a.go":   "s := `\nif \\`\n/* it's\nif */\nif '\"' // `\nreturn\n",
		"a.ts":   "let s = `\nif ${1}\n\\`\n`; // /*\n/**\n * if\n */\nreturn 1\n",
		"a.c":    "int a; /* one\nif \"\n*/\nchar *s = \"/*\";\nreturn 1;\n",
		"a.rs":   "let q = '\"';\nlet s: &'a str = \"one\nif\";\nreturn 1;\n",
		"a.sh":   "echo $# \"a\nif\"\ncat <<EOF\nit's if\nEOF\nif true; then exit; fi\n",
		"a.css":  "a {\n  color: red;\n  top: 0;\n}\n/* a\nb */\n",
		"a.html": "<!-- a\n<b> -->\n<script type=\"module\">\nlet a = 1;\nlet b;\n</script>\n<p>\n",
		"a.lua":  "--[[\nif\n]]\nreturn 1\n",
		"a.json": "{\n  \"a\": 1,\n  \"b\": [\n    \"c\",\n    true\n  ],\n  \"d\": {\"e\": \"f\"}\n}\n",
	} {
		h := New(styled.For(themes.Default().For(true, false)), "", file)
		whole := styled.Render(h.Lines(code))
		if !strings.Contains(strings.Join(whole, ""), "\x1b[") {
			t.Errorf("%s has no colour", file)
		}
		var pieces []string
		for line := range strings.Lines(code) {
			pieces = append(pieces, styled.Render(h.Lines(line))...)
			h = h.After(line)
		}
		if !slices.Equal(pieces, whole) {
			t.Errorf("%s line by line:\n%q\nwhole:\n%q", file, pieces, whole)
		}
	}
}

func TestASlowLexerIsGivenUp(t *testing.T) {
	h := New(styled.For(themes.Default().For(true, false)), "go", "")
	h.language.lexer = chroma.MustNewLexer(nil, func() chroma.Rules {
		return chroma.Rules{"root": {{Pattern: `(a+)+\1b|c|\n`, Type: chroma.Keyword}}}
	})
	for _, code := range []string{strings.Repeat("a", 60) + "!b", "c"} {
		if got := styled.Render(h.Lines(code)); !slices.Equal(got, []string{code}) {
			t.Errorf("got %q, want %q", got, code)
		}
	}
}
