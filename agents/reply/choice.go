package reply

import (
	"cmp"
	"slices"
	"strings"

	"teamtui/internal/lazy"
)

var (
	clauseEnd = lazy.Regexp(`[\n.,;:!()，。；：！（）、–—]|\s-+\s|\b(?:with|because|since)\b`)
	token     = lazy.Regexp(`[\p{Latin}\p{Cyrillic}\p{Hangul}\d]+|\pL|[/|?？~❌✗]`)
	// filler lists the words that may stand beside an option without changing it.
	// Any other word, such as "not", "or" or "if", makes the clause unclear.
	filler = lazy.Regexp(`^(?:the|this|it|s|is|a|my|i|final|overall|verdict|size|result|status|decision|review|task|project|` +
		`needs?|needed|requests?|requested|requires?|required|are|[结论审核查评果最终需要这是一个任务项目规模型为已]|\d+)$`)
	denial = lazy.Regexp(`^(?:no|false|not yet|否|or\b.*|或.*)$`)
)

// Choice returns the Name of the option that a section leads with, or "" when
// that is unclear: negated, conditional, or one of several.
func Choice(section string, options []Term) string {
	var spellings []spelling
	for _, o := range options {
		for _, s := range o.spellings() {
			if words := tokens(s); len(words) > 0 {
				spellings = append(spellings, spelling{o.Name, words})
			}
		}
	}
	slices.SortStableFunc(spellings, func(a, b spelling) int { return cmp.Compare(len(b.words), len(a.words)) })
	chosen := ""
	for _, clause := range clauseEnd().Split(strings.ToLower(section), 32) {
		words := tokens(clause)
		if _, fence := (page{[]string{clause}}).fenceAt(0); fence || len(words) == 0 {
			continue
		}
		name, plain := clauseOption(words, spellings)
		switch {
		case chosen == "" && !plain:
			return ""
		case chosen == "":
			chosen = name
		case plain && name != "" && name != chosen, denial().MatchString(strings.Join(words, " ")):
			return ""
		default:
			return chosen
		}
	}
	return chosen
}

type spelling struct {
	name  string
	words []string
}

func tokens(s string) []string { return token().FindAllString(strings.ToLower(s), 64) }

// clauseOption returns the option in a clause, and whether the clause is
// plain: at most one option, and otherwise only filler.
func clauseOption(words []string, spellings []spelling) (name string, plain bool) {
	for len(words) > 0 {
		at := slices.IndexFunc(spellings, func(s spelling) bool {
			return len(s.words) <= len(words) && slices.Equal(s.words, words[:len(s.words)])
		})
		switch {
		case at >= 0 && (name == "" || name == spellings[at].name):
			name, words = spellings[at].name, words[len(spellings[at].words):]
		case at < 0 && filler().MatchString(words[0]):
			words = words[1:]
		default:
			return "", false
		}
	}
	return name, true
}
