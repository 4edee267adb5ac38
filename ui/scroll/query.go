package scroll

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Marks need no colour.
const (
	matchMark   = "\x1b[1;4m"
	currentMark = "\x1b[1;4;7m"
)

// margins are the signs that stand before a wrapped line.
const margins = "│┆▎▌"

// query is a text to find.
type query struct {
	text   string
	folds  bool // it has letters with a case, and no capital
	ascii  bool // all those letters are ASCII
	buffer []byte
}

func newQuery(text string) query {
	if strings.TrimSpace(text) == "" {
		return query{}
	}
	return query{
		text:  text,
		folds: text == strings.ToLower(text) && text != strings.ToUpper(text),
		ascii: !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf && unicode.ToUpper(r) != r }),
	}
}

// fold returns words as they are compared, in a buffer that the next call reuses.
func (q *query) fold(words string) []byte {
	if q.folds && !q.ascii {
		words = strings.ToLower(words)
	}
	q.buffer = append(q.buffer[:0], words...)
	if q.folds {
		for i, c := range q.buffer {
			if c-'A' <= 'Z'-'A' {
				q.buffer[i] = c + 'a' - 'A'
			}
		}
	}
	return q.buffer
}

func (q *query) count(words string) int { return bytes.Count(q.fold(words), []byte(q.text)) }

// span is some bytes of a drawn line.
type span struct{ line, start, end int }

// skeleton is a text without what wrapping adds or drops.
type skeleton struct {
	text  []byte
	spans []span // of the character that each byte comes from
}

func (s *skeleton) add(line int, text string, fold bool) {
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		if r == ansi.ESC {
			size = len(escapeAt(text[i:]))
		} else if !unicode.IsSpace(r) && !strings.ContainsRune(margins, r) {
			if fold {
				r = unicode.ToLower(r)
			}
			for s.text = utf8.AppendRune(s.text, r); len(s.spans) < len(s.text); {
				s.spans = append(s.spans, span{line, i, i + size})
			}
		}
		i += size
	}
}

func escapeAt(text string) string {
	sequence, _, _, _ := ansi.DecodeSequence(text, ansi.NormalState, nil)
	return sequence
}

// occurrences lists where part starts, even within an earlier occurrence.
func (s *skeleton) occurrences(part []byte) (starts []int) {
	for from := 0; len(part) > 0; {
		i := bytes.Index(s.text[from:], part)
		if i < 0 {
			break
		}
		starts, from = append(starts, from+i), from+i+1
	}
	return starts
}

// locate gives, for each match in a chunk's words, its place in the drawn lines. Both have the same
// skeleton, in which the query occurs in the same order, however the lines are wrapped.
func (q *query) locate(words string, lines []string) (matches [][]span) {
	words = string(q.fold(words))
	if q.text == "" || !strings.Contains(words, q.text) {
		return nil
	}
	var wanted, source, drawn skeleton
	wanted.add(0, q.text, false)
	source.add(0, words, q.folds)
	for y, line := range lines {
		drawn.add(y, line, q.folds)
	}
	inSource, inDrawn := source.occurrences(wanted.text), drawn.occurrences(wanted.text)
	for from, nth := 0, 0; ; {
		i := strings.Index(words[from:], q.text)
		if i < 0 {
			return matches
		}
		for nth < len(inSource) && source.spans[inSource[nth]].start < from+i {
			nth++
		}
		var spans []span
		if nth < len(inDrawn) {
			spans = byLine(drawn.spans[inDrawn[nth]:][:len(wanted.text)])
		}
		matches, from = append(matches, spans), from+i+len(q.text)
	}
}

func byLine(characters []span) (spans []span) {
	for _, c := range characters {
		if n := len(spans); n > 0 && spans[n-1].line == c.line {
			spans[n-1].end = c.end
		} else {
			spans = append(spans, c)
		}
	}
	return spans
}

// mark returns lines with the matches marked, and the one at the index current more so.
func mark(lines []string, matches [][]span, current int) []string {
	lines = slices.Clone(lines)
	for i, spans := range slices.Backward(matches) {
		style := matchMark
		if i == current {
			style = currentMark
		}
		for _, s := range spans {
			line := lines[s.line]
			lines[s.line] = line[:s.start] + ansi.ResetStyle + style + ansi.Strip(line[s.start:s.end]) + ansi.ResetStyle + escapesIn(line[:s.end]) + line[s.end:]
		}
	}
	return lines
}

// escapesIn returns those that bring back the style at the end of text.
func escapesIn(text string) string {
	escapes := ""
	for i := strings.IndexByte(text, ansi.ESC); i >= 0; i = strings.IndexByte(text, ansi.ESC) {
		escape := escapeAt(text[i:])
		if escapes, text = escapes+escape, text[i+len(escape):]; escape == ansi.ResetStyle {
			escapes = ""
		}
	}
	return escapes
}
