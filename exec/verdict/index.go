package verdict

import (
	"slices"
	"strings"
	"unicode"
)

// Index finds a declaration's results without trying every test of a report.
type Index struct {
	tests   []Test
	byWord  map[string][]int
	scripts []int
}

// NewIndex keeps the tests, which must not change.
func NewIndex(tests []Test) Index {
	x := Index{tests: tests, byWord: map[string][]int{}}
	for i, test := range tests {
		if test.Script {
			x.scripts = append(x.scripts, i)
		}
		for _, word := range wordsOf(test.Name) {
			x.byWord[word] = append(x.byWord[word], i)
		}
	}
	return x
}

// ResultsOf names the tests that match, in the report's order.
func (x Index) ResultsOf(d Declaration) (names []string) {
	places := slices.Concat(x.scripts, x.candidates(d.Name))
	if d.alias != "" {
		places = append(places, x.candidates(d.alias)...)
	}
	slices.Sort(places)
	for _, i := range slices.Compact(places) {
		if d.Matches(x.tests[i]) {
			names = append(names, x.tests[i].Name)
		}
	}
	return names
}

// candidates are the tests with a name's rarest word, or all if it has no word.
func (x Index) candidates(name string) (places []int) {
	words := wordsOf(name)
	if len(words) > 0 {
		return x.byWord[slices.MinFunc(words, func(a, b string) int { return len(x.byWord[a]) - len(x.byWord[b]) })]
	}
	for i := range x.tests {
		places = append(places, i)
	}
	return places
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func countWords(text string) map[string]int {
	uses := map[string]int{}
	for _, word := range wordsOf(text) {
		uses[word]++
	}
	return uses
}
