package mermaid

import (
	"html"
	"strings"

	"teamtui/internal/lazy"
	"teamtui/internal/locale"
	"teamtui/internal/phrase"
	"teamtui/ui/markdown/styled"
)

// longestHiddenName is the most that a name may say unseen, behind its label.
const longestHiddenName = 12

// source is a diagram's text as it is read.
type source struct {
	whole, rest string // without comments, but with all line ends
	title       string
	undrawn     []string
}

func newSource(text string) *source {
	s := &source{}
	lines := strings.Split(styled.Clean(strings.TrimPrefix(text, "\ufeff")), "\n")
	inFrontMatter, inDirective, started := false, false, false
	for i, line := range lines {
		line, lines[i] = strings.TrimSpace(line), ""
		title, isTitle := strings.CutPrefix(line, "title:")
		switch {
		case line == "":
		case line == "---" && (inFrontMatter || !started):
			inFrontMatter = !inFrontMatter
		case inFrontMatter && isTitle:
			s.setTitle(title)
		case inFrontMatter:
			s.leaveUndrawn(line)
		case inDirective || strings.HasPrefix(line, "%%"):
			s.leaveUndrawn(line)
			inDirective = (inDirective || strings.HasPrefix(line, "%%{")) && !strings.Contains(line, "}%%")
		default:
			code := beforeComment(line)
			s.leaveUndrawn(line[len(code):])
			lines[i], started = strings.TrimSpace(code), true
		}
	}
	s.whole = strings.Join(lines, "\n")
	s.rest = s.whole
	return s
}

// beforeComment leaves a %% that stands in a label.
func beforeComment(line string) string {
	at := strings.LastIndex(line, " %%")
	if at < 0 {
		return line
	}
	code := line[:at]
	unclosed := strings.Count(code, `"`)%2 + strings.Count(code, "|")%2
	for _, pair := range []string{"()", "[]"} {
		unclosed += strings.Count(code, pair[:1]) - strings.Count(code, pair[1:])
	}
	if unclosed > 0 || strings.Contains(strings.ReplaceAll(code, ":::", ""), ":") {
		return line
	}
	return code
}

func (s *source) leaveUndrawn(text string) {
	if text = phrase.OneLine(text); text != "" {
		s.undrawn = append(s.undrawn, text)
	}
}

func (s *source) setTitle(title string) {
	s.leaveUndrawn(s.title)
	s.title = strings.ReplaceAll(labelOf(title), "\n", " ")
}

// relabel gives what has a name a new label, and lists what that would hide.
func (s *source) relabel(label *string, name, text string) {
	letters := func(text string) string {
		return strings.ToLower(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \n_-.", r) }), ""))
	}
	isShortName := *label == name && len(name) <= longestHiddenName
	if !isShortName && !strings.Contains(letters(text), letters(*label)) {
		s.leaveUndrawn(*label)
	}
	*label = text
}

// skipBlank goes to the next statement, and reports whether there is one.
func (s *source) skipBlank() bool {
	s.rest = strings.TrimLeft(s.rest, " ;\n")
	return s.rest != ""
}

// take reads a pattern that starts with ^, and the spaces after it. It returns the groups, or nil.
func (s *source) take(pattern lazy.Pattern) []string {
	match := pattern().FindStringSubmatch(s.rest)
	if match != nil {
		s.rest = strings.TrimLeft(s.rest[len(match[0]):], " ")
	}
	return match
}

// takeLine reads up to the line's end.
func (s *source) takeLine() string {
	line, _, _ := strings.Cut(s.rest, "\n")
	s.rest = s.rest[len(line):]
	return strings.TrimSpace(line)
}

func (s *source) notUnderstood() error {
	return locale.Errorf("its line %d is not understood", 1+strings.Count(s.whole[:len(s.whole)-len(s.rest)], "\n"))
}

func neverClosed() error { return locale.Errorf("one of its blocks is never closed") }

var (
	lineBreak   = lazy.Regexp(`(?i)\s*<br\s*/?>\s*`)
	styleTag    = lazy.Regexp(`</?(?:b|i|u|em|strong|small|code)>`)
	entity      = lazy.Regexp(`[#&]#?\w+;`)
	description = lazy.Regexp(`^(?:acc(?:Title|Descr) *:.*|accDescr *\{[^}]*\})`)
)

// labelOf reads a label's quotes, line breaks and entities, such as #quot; and #9829;.
func labelOf(text string) string {
	text = strings.TrimSpace(text)
	for _, quote := range []string{`"`, "`"} {
		if strings.Count(text, quote) == 2 && strings.HasPrefix(text, quote) && strings.HasSuffix(text, quote) {
			text = text[1 : len(text)-1]
		}
	}
	text = lineBreak().ReplaceAllString(text, "\n")
	if strings.Contains(text, "</") { // Without that, <b> may be a type's parameter.
		text = styleTag().ReplaceAllString(text, "")
	}
	text = entity().ReplaceAllStringFunc(text, func(code string) string {
		name := strings.TrimLeft(code, "#&")
		if name[0] >= '0' && name[0] <= '9' || strings.HasPrefix(code, "&#") {
			name = "#" + name
		}
		if glyph := html.UnescapeString("&" + name); glyph == ";" || !strings.HasSuffix(glyph, ";") {
			return glyph
		}
		return code
	})
	return strings.TrimSpace(styled.Clean(text))
}
