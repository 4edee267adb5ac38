package retrieval

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"teamtui/internal/lazy"
)

var (
	hump = lazy.Regexp(`(\p{Ll})(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll}{2})`)
	word = lazy.Regexp(`\p{Han}+|[^\p{Han}\pP\pZ\pS\pC]+`)
	// Symbols stay, since "a < b" and "a > b", or C# and C++, say different things.
	wordOrSymbol = lazy.Regexp(`\p{Han}|[^\p{Han}\pP\pZ\pS\pC]+|[#/*%\pS]`)
)

// Terms returns what a text is about: stems of words and of the parts of
// identifiers, and pairs of Chinese characters. They are sorted and distinct.
func Terms(text string) []string {
	text = norm.NFKC.String(text)
	text = chineseFiller().Replace(strings.ToLower(text + " " + humps(text)))
	var found []string
	for _, w := range word().FindAllString(text, -1) {
		if first, _ := utf8.DecodeRuneInString(w); unicode.Is(unicode.Han, first) {
			for runes := []rune(w); len(runes) > 1; runes = runes[1:] {
				found = append(found, string(runes[:2]))
			}
		} else if w = stem(w); !filler()[w] && len(w) > 1 && (len(w) > 2 || !unicode.IsDigit(first)) {
			found = append(found, w)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// humps returns the parts of the camel-case words of a text.
func humps(text string) string {
	var parts []string
	for field := range strings.FieldsSeq(text) {
		if strings.ContainsFunc(field[1:], unicode.IsUpper) {
			parts = append(parts, hump().ReplaceAllString(field, "$1$3 $2$4"))
		}
	}
	return strings.Join(parts, " ")
}

// stem gives one spelling to "parse", "parses", "parsed" and "parsing".
func stem(w string) string {
	if len(w) > 3 && !strings.HasSuffix(w, "ss") && !strings.HasSuffix(w, "us") {
		w = strings.TrimSuffix(w, "s")
	}
	for _, ending := range []string{"ing", "ed"} {
		if root, cut := strings.CutSuffix(w, ending); cut && len(root) > 2 && strings.ContainsAny(root, "aeiouy") {
			w = root
			break
		}
	}
	if root, cut := strings.CutSuffix(w, "ation"); cut && len(root) > 3 {
		w = root + "at"
	}
	switch last := len(w) - 1; {
	case last < 3:
	case w[last] == 'y':
		return w[:last] + "i"
	case w[last] == 'e' && w != "note": // which is not "not"
		return w[:last]
	case w[last] == w[last-1] && w[last] >= 'a' && w[last] <= 'z':
		return w[:last]
	}
	return w
}

// Wording is equal for texts that differ only in case, punctuation, endings and
// articles. Order and negation count: "tabs, not spaces" is not "spaces, not tabs".
func Wording(text string) string {
	var kept []string
	for _, w := range wordOrSymbol().FindAllString(strings.ToLower(norm.NFKC.String(text)), -1) {
		if w = stem(w); !padding()[w] {
			kept = append(kept, w)
		}
	}
	return strings.Join(kept, " ")
}
