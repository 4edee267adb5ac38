// Package trace tells whether a spoken line repeats a fact. It goes by words alone, with no model:
// it misses a fact that is put in other words, and takes a denial or a question for a telling.
package trace

import (
	"slices"
	"strings"
	"unicode"

	"teamtui/agents/retrieval"
)

// enough shared terms make a telling, however long the fact.
const enough = 6

// framing is how a whisper is put, rather than what it says.
const framing = "tell everyone everybody anyone nobody secret secretly heard rumour rumor please 告诉 大家 所有人 别人 秘密 听说"

// Line is something said.
type Line struct {
	terms   []string
	wording string
}

// Hear prepares a line for any number of facts.
func Hear(said string) Line { return Line{retrieval.Terms(said), wording(said)} }

func wording(text string) string { return " " + retrieval.Wording(text) + " " }

// Clue is what gives a fact away. The zero Clue is in no line.
type Clue struct {
	phrases []string // all are needed
	terms   []string
	needed  int
}

// Words is the clue of a fact that is told when a line has all these words or phrases, in any case and ending.
func Words(words []string) (clue Clue) {
	for _, word := range words {
		clue.phrases = append(clue.phrases, wording(word))
	}
	return clue
}

// Gist is the clue of a fact that is told when a line has over half of its words, or over a third of its pairs of Chinese characters.
// Names come up in any talk, so they count only in a fact that says little else, and then every word is needed.
func Gist(fact string, names []string) Clue {
	terms := termsWithout(fact, slices.Concat(names, strings.Fields(framing)))
	if len(terms) < 2 {
		terms = termsWithout(fact, strings.Fields(framing))
		return Clue{terms: terms, needed: len(terms)}
	}
	sixths := 0
	for _, term := range terms {
		if sixths += 3; isChinese(term) {
			sixths--
		}
	}
	return Clue{terms: terms, needed: min(max(sixths/6+1, 2), enough)}
}

func termsWithout(fact string, words []string) []string {
	for _, word := range words {
		if isChinese(word) { // or its characters would pair with their neighbours
			fact = strings.ReplaceAll(fact, word, " ")
		}
	}
	unwanted := retrieval.Terms(strings.Join(words, " "))
	return slices.DeleteFunc(retrieval.Terms(fact), func(term string) bool { return slices.Contains(unwanted, term) })
}

func isChinese(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Han, r) })
}

// IsBlank reports whether the fact has no word to follow.
func (c Clue) IsBlank() bool { return len(c.phrases) == 0 && c.needed == 0 }

// IsIn reports whether the line tells the fact.
func (c Clue) IsIn(line Line) bool {
	shared := 0
	for _, term := range c.terms {
		if _, has := slices.BinarySearch(line.terms, term); has {
			shared++
		}
	}
	lacks := func(phrase string) bool { return !strings.Contains(line.wording, phrase) }
	return !c.IsBlank() && shared >= c.needed && !slices.ContainsFunc(c.phrases, lacks)
}
