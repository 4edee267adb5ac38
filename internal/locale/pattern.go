package locale

import "strings"

// maxTries bounds the search for where the values of one pattern end.
const maxTries = 32

// pattern is a format, cut into the words around its verbs.
type pattern struct {
	words       []string // one more than verbs
	verbs       []byte
	fixed       int // the length of the words
	translation string
}

// fmt gives these verbs to no Formatter.
var asValues = strings.NewReplacer("%w", "%v", "]w", "]v", "%T", "%v")

func newPattern(format, translation string) pattern {
	p := pattern{words: []string{""}, translation: asValues.Replace(translation)}
	for {
		words, rest, _ := strings.Cut(format, "%")
		p.words[len(p.verbs)] += words
		p.fixed += len(words)
		if rest = strings.TrimLeft(rest, "+-#.0123456789[]"); rest == "" {
			return p
		}
		if format = rest[1:]; rest[0] == '%' {
			p.words[len(p.verbs)] += "%"
		} else {
			p.words, p.verbs = append(p.words, ""), append(p.verbs, rest[0])
		}
	}
}

// match returns what stands in line for each verb. Each value is as short as it can be.
func (p pattern) match(line string) (values []string, fits bool) {
	rest, starts := strings.CutPrefix(line, p.words[0])
	rest, ends := strings.CutSuffix(rest, p.words[len(p.verbs)])
	if !starts || !ends {
		return nil, false
	}
	tries := maxTries
	return p.valuesFrom(0, rest, &tries)
}

func (p pattern) valuesFrom(verb int, text string, tries *int) (values []string, fits bool) {
	if verb == len(p.verbs)-1 {
		return []string{text}, suits(p.verbs[verb], text) && (verb > 0 || !p.swallowsClause(text))
	}
	next := p.words[verb+1]
	for end := 0; end <= len(text) && *tries > 0; end++ {
		further := strings.Index(text[end:], next)
		if further < 0 {
			break
		}
		end += further
		if verb == 0 && p.swallowsClause(text[:end]) {
			break
		}
		if *tries--; !suits(p.verbs[verb], text[:end]) {
			continue
		}
		if later, fits := p.valuesFrom(verb+1, text[end+len(next):], tries); fits {
			return append([]string{text[:end]}, later...), true
		}
	}
	return nil, false
}

// swallowsClause reports whether a first value that would be kept is more than a name, and so has words of its own to translate.
func (p pattern) swallowsClause(value string) bool {
	return p.words[0] == "" && p.verbs[0] == 's' && (strings.Contains(value, ": ") || strings.Contains(value, ". "))
}

func suits(verb byte, value string) bool {
	switch verb {
	case 'd':
		return isNumber(strings.TrimPrefix(value, "-"))
	case 'q':
		return len(value) > 1 && value[0] == '"' && value[len(value)-1] == '"'
	}
	return true
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
