package webpage

import (
	"html"
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"teamtui/internal/visible"
)

// Chroma's patterns backtrack, so large code and long lines go without colours.
const (
	largestColoured = 64 << 10
	longestLine     = 1000
)

// Code is text in a fixed-width font, in the colours of a language such as "python" or "diff". The language may be "".
func Code(language, code string) Part {
	if isBlank(code) {
		return Part{}
	}
	return Part{"<pre><code>" + coloured(language, strings.TrimRight(visible.Text(code), "\n")+"\n") + "</code></pre>\n"}
}

func coloured(language, code string) string {
	var out strings.Builder
	add := func(class, text string) {
		if class == "" {
			out.WriteString(html.EscapeString(text))
		} else {
			out.WriteString(`<span class="` + class + `">` + html.EscapeString(text) + "</span>")
		}
	}
	if language == "diff" {
		for row := range strings.Lines(code) {
			add(classOfChange(row), row)
		}
	} else {
		for _, token := range tokensOf(language, code) {
			add(classOf(token.Type), token.Value)
		}
	}
	return out.String()
}

func tokensOf(language, code string) (tokens []chroma.Token) {
	tokens = []chroma.Token{{Type: chroma.Text, Value: code}}
	if language == "" || language == "text" || len(code) > largestColoured {
		return tokens
	}
	for row := range strings.Lines(code) {
		if len(row) > longestLine {
			return tokens
		}
	}
	defer func() { _ = recover() }() // Chroma panics when a match times out.
	if lexer := lexers.Get(language); lexer != nil {
		if all, err := chroma.Tokenise(chroma.Coalesce(lexer), nil, code); err == nil && chroma.Stringify(all...) == code {
			return all
		}
	}
	return tokens
}

func classOf(token chroma.TokenType) string {
	switch {
	case token.InCategory(chroma.Keyword):
		return "keyword"
	case token.InCategory(chroma.Comment):
		return "comment"
	case token.InSubCategory(chroma.LiteralString):
		return "string"
	case token.InSubCategory(chroma.LiteralNumber):
		return "number"
	}
	return ""
}

func classOfChange(row string) string {
	switch row[0] {
	case '+':
		return "added"
	case '-':
		return "removed"
	case '@':
		return "comment"
	}
	return ""
}
