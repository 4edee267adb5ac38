package secret

import (
	_ "embed"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

// gitleaksRules is that project's file, unchanged. CONTRIBUTING.md says how to update it.
//
//go:embed gitleaks/gitleaks.toml
var gitleaksRules string

const (
	// anyName opens most rules. It finds nothing more, and makes them many times slower.
	anyName = `[\w.-]{0,50}?`
	// genericRule takes any value after a word such as "key", and so also takes code.
	genericRule = "generic-api-key"
	// reach is how far from its secret a rule's keyword is looked for.
	reach = 100
)

type rule struct {
	ID, Regex, Path string
	SecretGroup     int
	Entropy         float64
	Keywords        []string
	Allowlists      []*allowlist

	compile sync.Once
	form    *regexp.Regexp
}

type allowlist struct {
	Condition, RegexTarget string
	Regexes, Stopwords     []string

	compile sync.Once
	form    *regexp.Regexp
}

type keyword struct {
	text string
	rule *rule
}

type ruleSet struct {
	Allowlist *allowlist
	Rules     []*rule

	keywords map[[2]byte][]keyword // by their first two letters
	opens    [1 << 16]bool         // whether keywords has such letters
}

var rules = sync.OnceValue(func() *ruleSet {
	set := &ruleSet{keywords: map[[2]byte][]keyword{}}
	if err := toml.Unmarshal([]byte(gitleaksRules), set); err != nil {
		panic(err) // the file is part of the program, and a test reads it
	}
	// A rule with a path is for one kind of file, and text has no path. findPrivateKeys also knows half a key.
	set.Rules = slices.DeleteFunc(set.Rules, func(r *rule) bool { return r.Path != "" || r.ID == "private-key" })
	set.Rules = append(set.Rules, &rule{
		ID: "authorization-header", Keywords: []string{"authorization"}, Entropy: 3,
		Regex: `(?i)authorization["']?[ \t]*[:=][ \t]*["']?(?:basic|bearer|token)[ \t]+([\w.~+/-]{12,}=*)`,
	})
	for _, r := range set.Rules {
		for _, text := range r.Keywords {
			text = strings.ToLower(text)
			opening := [2]byte{text[0], text[1]}
			set.keywords[opening], set.opens[int(text[0])<<8|int(text[1])] = append(set.keywords[opening], keyword{text, r}), true
		}
	}
	return set
})

// findByRules tries a rule only where one of its keywords is near something that could be a secret.
func findByRules(text string) (spans []span) {
	for _, near := range neighbourhoods(text) {
		part := text[near.start:near.end]
		for _, r := range rules().namedIn(strings.ToLower(part)) {
			for _, s := range r.find(part) {
				spans = append(spans, span{start: near.start + s.start, end: near.start + s.end})
			}
		}
	}
	return spans
}

func (set *ruleSet) namedIn(text string) (named []*rule) {
	for i := 0; i+1 < len(text); i++ {
		if !set.opens[int(text[i])<<8|int(text[i+1])] {
			continue
		}
		for _, k := range set.keywords[[2]byte{text[i], text[i+1]}] {
			if strings.HasPrefix(text[i:], k.text) && !slices.Contains(named, k.rule) {
				named = append(named, k.rule)
			}
		}
	}
	return named
}

func (r *rule) compiled() *regexp.Regexp {
	r.compile.Do(func() { r.form = regexp.MustCompile(strings.ReplaceAll(r.Regex, anyName, "")) })
	return r.form
}

func (r *rule) find(text string) (spans []span) {
	for _, match := range r.compiled().FindAllStringSubmatchIndex(text, -1) {
		s := r.secretIn(match)
		s.end = s.start + len(strings.TrimRight(text[s.start:s.end], " \r\n"))
		value, name := text[s.start:s.end], match[0]
		for name > max(match[0]-reach, 0) && isInName(text[name-1]) {
			name-- // what anyName would have taken, which an allowlist may look at
		}
		line := text[statementStart(text, max(name-reach, 0), name):match[1]]
		allows := func(list *allowlist) bool { return list.allows(value, text[name:match[1]], line) }
		isCode := r.ID == genericRule && !slices.ContainsFunc(strings.Split(value, "."), looksRandom)
		switch {
		case isCode, entropy(value) <= r.Entropy, isPlaceholder(value), strings.ContainsAny(value, "\r\n"):
		case !allows(rules().Allowlist) && !slices.ContainsFunc(r.Allowlists, allows):
			spans = append(spans, s)
		}
	}
	return spans
}

// secretIn is the rule's own group, or else the first that took something, or else the whole match.
// Some rules have groups only for parts of their secret, which then is the whole match too.
func (r *rule) secretIn(match []int) span {
	const longestEnd = 2 // an escaped line end
	for group := max(r.SecretGroup, 1); 2*group < len(match); group++ {
		start, end := match[2*group], match[2*group+1]
		if start < end && (match[1]-end <= longestEnd || r.SecretGroup > 0) && end-start >= gramSize-1 {
			return span{start: start, end: end}
		}
	}
	return span{start: match[0], end: match[1]}
}

func (a *allowlist) allows(value, match, line string) bool {
	if a.Condition == "AND" { // it holds only for certain paths
		return false
	}
	a.compile.Do(func() {
		if len(a.Regexes) > 0 {
			a.form = regexp.MustCompile("(?:" + strings.Join(a.Regexes, ")|(?:") + ")")
		}
	})
	target, lower := value, strings.ToLower(value)
	switch a.RegexTarget {
	case "match":
		target = match
	case "line":
		target = line
	}
	return a.form != nil && a.form.MatchString(target) || slices.ContainsFunc(a.Stopwords, func(word string) bool { return strings.Contains(lower, word) })
}

// entropy is Shannon's, in bits for each byte.
func entropy(text string) (bits float64) {
	var counts [256]int
	for i := range len(text) {
		counts[text[i]]++
	}
	for _, count := range counts {
		if share := float64(count) / float64(len(text)); count > 0 {
			bits -= share * math.Log2(share)
		}
	}
	return bits
}

// neighbourhoods lists the parts of text around words that could be secrets. Most code has few.
func neighbourhoods(text string) (parts []span) {
	for end := 0; end < len(text); end++ {
		start := end
		for end < len(text) && isInToken(text[end]) {
			end++
		}
		if word := text[start:end]; word == "-u" || word == "--user" {
			end = min(end+1, len(text)) // curl's login follows, whatever it looks like
		} else if len(word) < gramSize || len(word) > longestValue || !mayBeSecret(word) {
			continue
		}
		for limit := min(end+reach, len(text)); end < limit && text[end] > ' '; {
			end++ // the rest of an address, and the quote that ends a value
		}
		for end < len(text) && isInToken(text[end]) {
			end++
		}
		part := span{start: statementStart(text, max(start-reach, 0), start), end: min(end+1, len(text))}
		if last := len(parts) - 1; last >= 0 && part.start < parts[last].end {
			parts[last].end = part.end
		} else {
			parts = append(parts, part)
		}
	}
	return parts
}

func isInToken(c byte) bool {
	return isAlphanumeric(c) || c == '_' || c == '-' || c == '+' || c == '/' || c == '.' || c == '~' || c == '='
}

func mayBeSecret(word string) bool {
	const shortestStretch = 16
	capitals, digits, stretch, longest := 0, 0, 0, 0
	for i := range len(word) {
		switch stretch++; {
		case isDigit(word[i]):
			digits++
		case isUpper(word[i]):
			capitals++
		case !isLower(word[i]):
			stretch = 0
		}
		longest = max(longest, stretch)
	}
	if longest >= shortestStretch && (digits > 0 || capitals == 0 || 4*capitals >= longest) {
		return true
	}
	return digits >= shortestStretch || digits > 0 && breaks(word) >= 3 || looksRandom(word)
}

// statementStart is where the line that holds at begins, or an earlier one that it continues.
func statementStart(text string, limit, at int) int {
	for {
		at = limit + strings.LastIndexByte(text[limit:at], '\n') + 1
		previous := strings.TrimRight(text[limit:at], " \r\n")
		if !hasSuffix(previous, `\`, "=", ":") {
			return at
		}
		at = limit + len(previous)
	}
}
