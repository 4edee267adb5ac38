package plan

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

const (
	home         = -2
	shortestWord = 4 // bytes
)

// Places finds a town's places in text.
type Places struct {
	names []string
	// Whole names are looked for first, and then the words that only one name has.
	whole, words []spelling
}

type spelling struct {
	text  string
	place int
}

// NewPlaces numbers the places in the order given.
func NewPlaces(names []string) *Places {
	p := &Places{names: names}
	uses := map[string]int{}
	for place, name := range names {
		p.whole = append(p.whole, spelling{lower(width.Fold.String(name)), place})
		for word := range strings.FieldsSeq(p.whole[place].text) {
			uses[word]++
		}
	}
	for _, name := range p.whole {
		for word := range strings.FieldsSeq(name.text) {
			if uses[word] == 1 && len(word) >= shortestWord {
				p.words = append(p.words, spelling{word, name.place})
			}
		}
	}
	p.whole = append(p.whole, spelling{"home", home}, spelling{"回家", home}, spelling{"在家", home}, spelling{"家里", home}, spelling{"家中", home})
	p.words = append(p.words, spelling{" 家 ", home})
	return p
}

// cut finds the first place that an entry names, and returns the rest.
func (p *Places) cut(entry string, ownHome int) (place int, rest string) {
	entry = " " + strings.ToValidUTF8(entry, "") + " "
	text := lower(entry)
	for _, spellings := range [][]spelling{p.whole, p.words} {
		best, start := spelling{}, len(text)
		for _, s := range spellings {
			if at := indexOfWord(text, s.text); at >= 0 && (at < start || at == start && len(s.text) > len(best.text)) {
				best, start = s, at
			}
		}
		if best.place == home {
			best.place = ownHome
		}
		if best.text != "" {
			return best.place, wayThere().ReplaceAllString(entry[:start], "") + " " + entry[start+len(best.text):]
		}
	}
	return Stay, entry
}

// lower keeps every offset, so it leaves the few letters whose small form has another length.
func lower(text string) string {
	return strings.Map(func(r rune) rune {
		if small := unicode.ToLower(r); utf8.RuneLen(small) == utf8.RuneLen(r) {
			return small
		}
		return r
	}, text)
}

// indexOfWord does not find "inn" in "dinner". Chinese has no spaces, so there any place will do.
func indexOfWord(text, word string) int {
	joins := func(left, right string) bool {
		last, _ := utf8.DecodeLastRuneInString(left)
		first, _ := utf8.DecodeRuneInString(right)
		return unicode.IsLower(last) && unicode.IsLower(first)
	}
	for at := 0; ; at++ {
		found := strings.Index(text[at:], word)
		if found < 0 {
			return -1
		}
		if at += found; !joins(text[:at], word) && !joins(word, text[at+len(word):]) {
			return at
		}
	}
}
