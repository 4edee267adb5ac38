package reply

import (
	"slices"
	"strings"
	"unicode"

	"teamtui/internal/lazy"
)

// How much of a source makes a quote of it, where a word weighs two and a Chinese character one.
// Code is often in backticks without being a quote, and a paraphrase shares some words with its source.
const (
	leastInQuotes    = 4
	leastInBackticks = 6
	leastUnmarked    = 14
)

var (
	inQuotes    = lazy.Regexp(`["“”„＂]([^"“”＂]+)["“”＂]|[「『«《]([^」』»》]+)[」』»》]|(?:^|\W)['‘](.+?)['’](?:\W|$)|(?m:^\s*>(.+))`)
	inBackticks = lazy.Regexp("``(.+?)``|`([^`\n]+)`")
	ellipsis    = lazy.Regexp(`\.{3,}|…+`)
	// lineLead is the number or the sign that a listing or a diff puts before a line.
	lineLead = lazy.Regexp(`^\s*(?:\d+(?:\t|[:|] ?| +)[+-]?|[+-])`)
	comment  = lazy.Regexp(`(?:^|\s)(?:#|//)(?:\s.*)?$`)
)

// marked lists what the matches have between their marks.
func marked(matches [][]string) (spans []string) {
	for _, match := range matches {
		spans = append(spans, strings.Join(match[1:], ""))
	}
	return spans
}

// QuotesWordsOf reports whether a text quotes a source. Letter case, punctuation and white space do not matter.
func QuotesWordsOf(text, source string) bool {
	whole := joinWords(wordsIn(source))
	isQuote := func(spans []string, least int) bool {
		return slices.ContainsFunc(ellipsis().Split(strings.Join(spans, "…"), -1), func(span string) bool {
			words := wordsIn(span)
			isAll := len(words) > 0 && joinWords(words) == whole
			return isAll || weightOf(words) >= least && strings.Contains(whole, joinWords(words))
		})
	}
	if isQuote(marked(inQuotes().FindAllStringSubmatch(text, -1)), leastInQuotes) {
		return true
	}
	return isQuote(marked(inBackticks().FindAllStringSubmatch(text, -1)), leastInBackticks) || isQuote(runsOfWords(text, leastUnmarked), leastUnmarked)
}

// runsOfWords lists the shortest run of a weight from each word on.
func runsOfWords(text string, weight int) (runs []string) {
	words := wordsIn(text)
	for start := range words {
		for end := start + 1; end <= len(words); end++ {
			if weightOf(words[start:end]) >= weight {
				runs = append(runs, joinWords(words[start:end]))
				break
			}
		}
	}
	return runs
}

// Names reports whether a text has the words of a name, in a row.
func Names(text, name string) bool {
	words := wordsIn(name)
	return len(words) > 0 && strings.Contains(joinWords(wordsIn(text)), joinWords(words))
}

// wordsIn takes each Chinese character for a word, since no space parts them.
func wordsIn(text string) []string {
	const fullWidthOffset = '！' - '!'
	var spaced strings.Builder
	for _, r := range strings.ToLower(text) {
		if r >= '！' && r <= '～' {
			r -= fullWidthOffset
		}
		switch {
		case isIdeograph(r):
			spaced.WriteString(" " + string(r) + " ")
		case unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_':
			spaced.WriteRune(r)
		default:
			spaced.WriteByte(' ')
		}
	}
	return strings.Fields(spaced.String())
}

func isIdeograph(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) }

func joinWords(words []string) string { return " " + strings.Join(words, " ") + " " }

func weightOf(words []string) (weight int) {
	for _, word := range words {
		if weight++; !strings.ContainsFunc(word, isIdeograph) {
			weight++
		}
	}
	return weight
}

// Files lists what the finding may mean as a file.
func (f Finding) Files() []string {
	return slices.DeleteFunc(append(likelyPath().FindAllString(f.Text, -1), f.Path), func(path string) bool { return path == "" })
}

// QuotesLineOf reports whether the finding quotes a line of a file, or most of one. White space does not matter.
// A block counts only if all its lines are there, since a proposed fix has some of them too.
func (f Finding) QuotesLineOf(content string) bool {
	lines := strings.Split(strings.TrimPrefix(content, "\ufeff"), "\n")
	for i, line := range lines {
		lines[i] = bare(line)
	}
	isThere := func(quote string) bool {
		return hasLine(lines, bare(quote)) || hasLine(lines, bare(lineLead().ReplaceAllString(quote, "")))
	}
	// One word is a name, unless it is all of the line that the finding points to.
	isTelling := func(quote string) bool {
		isAtPlace := f.Line > 0 && f.Line <= len(lines) && lines[f.Line-1] == bare(quote)
		words := len(wordsIn(comment().ReplaceAllString(quote, "")))
		return isThere(quote) && (words > 1 || words == 1 && isAtPlace)
	}
	isMadeUp := func(line string) bool { return bare(line) != "" && !strings.HasPrefix(line, "+") && !isThere(line) }
	p := newPage(f.Text)
	prose, blocks := slices.Clone(p.lines), []string{f.Command} // a line of a shell script reads as a command
	for _, b := range p.blocks() {
		blocks = append(blocks, p.body(b))
		clear(prose[b.open : b.last+1])
	}
	for _, block := range blocks {
		if quoted := strings.Split(block, "\n"); slices.ContainsFunc(quoted, isTelling) && !slices.ContainsFunc(quoted, isMadeUp) {
			return true
		}
	}
	text := strings.Join(prose, "\n")
	return slices.ContainsFunc(marked(slices.Concat(inBackticks().FindAllStringSubmatch(text, -1), inQuotes().FindAllStringSubmatch(text, -1))), isTelling)
}

// bare is a line of code without white space, a comment, an ellipsis, and the sign that ends it.
func bare(line string) string {
	line = ellipsis().ReplaceAllString(comment().ReplaceAllString(strings.TrimSpace(line), ""), "")
	return strings.TrimRight(strings.Join(strings.Fields(line), ""), ";:{,")
}

func hasLine(lines []string, quote string) bool {
	return slices.ContainsFunc(lines, func(line string) bool { return 2*len(quote) > len(line) && strings.Contains(line, quote) })
}
