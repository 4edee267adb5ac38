package syntax

import (
	"slices"
	"strings"
)

// A region is a stretch of code, such as a string or comment, that a lexer
// reads differently. Chroma cannot save its state, so a quick scan finds the
// region that is open where a piece starts, and the lexer is led back into it.
type region struct {
	open, close string
	escapes     bool // a backslash hides the next character
	oneLine     bool
}

const hereDocument = "<<"

// regionsOf lists a language's regions, longer openers first.
func regionsOf(lexerName string) []region {
	var (
		quotes   = []region{{`"`, `"`, true, true}, {`'`, `'`, true, true}}
		triples  = []region{{`"""`, `"""`, true, false}, {`'''`, `'''`, true, false}}
		hash     = []region{{"#", "\n", false, true}}
		block    = []region{{"/*", "*/", false, false}}
		slashes  = []region{{"//", "\n", false, true}, block[0]}
		longText = []region{{`"`, `"`, true, false}}
	)
	switch lexerName {
	case "Python", "Python 2", "Cython", "TOML", "GDScript", "Elixir", "Julia":
		return slices.Concat(triples, quotes, hash)
	case "Go":
		return slices.Concat(slashes, quotes, []region{{"`", "`", false, false}})
	case "JavaScript", "TypeScript", "react":
		return slices.Concat(slashes, quotes, []region{{"`", "`", true, false}})
	case "C", "C++", "C#", "Java", "Kotlin", "Swift", "Scala", "Dart", "Groovy", "PHP", "Objective-C":
		return slices.Concat(slashes, triples, quotes)
	case "Rust":
		return slices.Concat(slashes, []region{{`'"`, `'`, false, true}}, longText)
	case "Bash":
		return slices.Concat(hash, longText, []region{{`'`, `'`, false, false}, {open: hereDocument}})
	case "SQL", "MySQL", "PostgreSQL SQL dialect":
		return slices.Concat(block, quotes, []region{{"--", "\n", false, true}})
	case "Lua":
		return slices.Concat(quotes, []region{{"--[[", "]]", false, false}, {"--", "\n", false, true}, {"[[", "]]", false, false}})
	case "CSS":
		return slices.Concat(block, []region{{"{", "}", false, false}})
	case "HTML", "XML", "vue":
		return []region{{"<!--", "-->", false, false}, {"<script", "</script>", false, false}, {"<style", "</style>", false, false}}
	}
	return nil
}

// After returns the highlighter for the code that follows text, which is whole
// lines. It runs no lexer, so it is cheap over a whole file.
func (h Highlighter) After(text string) Highlighter {
	if h.language == nil {
		return h
	}
	for text != "" {
		if h.inside == nil {
			h.inside, text = h.language.nextRegion(text)
		} else {
			h.inside, text = h.inside.skip(text)
		}
	}
	return h
}

// nextRegion returns the first region to open in text, and what follows its opener.
func (l *language) nextRegion(text string) (*region, string) {
	for i := range len(text) {
		if !l.opens[text[i]] {
			continue
		}
		for j := range l.regions {
			r := &l.regions[j]
			rest, found := strings.CutPrefix(text[i:], r.open)
			switch {
			case !found || r.open == "#" && i > 0 && strings.IndexByte("${", text[i-1]) >= 0:
			case r.open != hereDocument:
				return r, rest
			default:
				if word := hereWord(rest); word != "" {
					_, body, _ := strings.Cut(rest, word)
					return &region{open: hereDocument + word + "\n", close: "\n" + word}, body
				}
			}
		}
	}
	return nil, ""
}

// hereWord returns the word that ends a here-document, upper-case by custom.
func hereWord(text string) string {
	text = strings.TrimLeft(text, `-'" `)
	return text[:len(text)-len(strings.TrimLeft(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_"))]
}

// leadIn returns code that puts a lexer inside the region.
func (r *region) leadIn() string {
	if strings.HasPrefix(r.close, "</") { // An element's opener stops before its attributes.
		return r.open + ">"
	}
	return r.open
}

// skip returns nil and the text after the region's end, or r if it stays open.
func (r *region) skip(text string) (*region, string) {
	if strings.HasPrefix(r.open, hereDocument) && strings.HasPrefix(text, r.close[1:]) {
		return nil, text // The newline before the closing word ended the last piece.
	}
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == r.close[0] && strings.HasPrefix(text[i:], r.close):
			return nil, text[i+len(r.close):]
		case c == '\n' && r.oneLine:
			return nil, text[i+1:]
		case c == '\\' && r.escapes:
			i++
		}
	}
	return r, ""
}
