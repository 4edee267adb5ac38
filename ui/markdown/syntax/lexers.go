package syntax

import (
	"cmp"
	"path"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

// index finds lexers by lower-case name, file name or "*.ext". Chroma's own
// search tries every glob, which takes 5 to 10 ms for each file or unknown name.
var index = sync.OnceValue(func() map[string]chroma.Lexer {
	known := map[string]chroma.Lexer{}
	priority := func(l chroma.Lexer) float32 { return cmp.Or(l.Config().Priority, 1) }
	for _, lexer := range lexers.GlobalLexerRegistry.Lexers {
		config := lexer.Config()
		for _, keys := range [][]string{{config.Name}, config.Aliases, config.Filenames} {
			for _, key := range keys {
				key = strings.ToLower(key)
				if rival := known[key]; rival == nil || priority(lexer) > priority(rival) {
					known[key] = lexer
				}
			}
		}
	}
	json := chroma.MustNewLexer(nil, jsonRules)
	known["json"], known["*.json"] = json, json
	return known
})

// jsonRules can start on any line. Chroma's know a key only after the brace above it.
func jsonRules() chroma.Rules {
	const quoted = `"(?:[^"\\\n]|\\.)*"`
	return chroma.Rules{"root": {
		{Pattern: quoted + `(?=\s*:)`, Type: chroma.NameTag},
		{Pattern: quoted, Type: chroma.LiteralString},
		{Pattern: `-?\d[\d.eE+-]*|true|false|null`, Type: chroma.LiteralNumber},
		{Pattern: `\s+|\w+|.`, Type: chroma.Text},
	}}
}

func findLexer(language, file string) chroma.Lexer {
	language, file = strings.ToLower(language), strings.ToLower(path.Base(file))
	known := index()
	if lexer := cmp.Or(known[language], known["*."+language]); lexer != nil {
		return lexer
	}
	if path.Ext(file) == "" && file != "makefile" && file != "dockerfile" {
		return nil // A file called "go" or "c" is not in that language.
	}
	return cmp.Or(known[file], known["*"+path.Ext(file)])
}
