package secret

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	gramSize      = 8
	shortestPiece = 12
	// Every piece that is long enough holds a gram that starts at a multiple of this.
	gramStep      = shortestPiece - gramSize
	shortestValue = 3
	filterBits    = 18
	// separators may stand between a key and its value.
	separators = " \t\r\n\"'`\\:=>|,;-[]"
)

// index finds known values, and long pieces of them, in one pass over a text however many they are.
type index struct {
	version int
	grams   map[uint64][]gram
	filter  []bool // by a gram's hash: whether grams may hold it
	short   map[string][]*secret
	opens   [256]bool // whether a key of short starts with this byte
}

// gram is where in a value some gramSize bytes are.
type gram struct {
	of *secret
	at int
}

func gramAt(text string, at int) uint64 {
	b := text[at : at+gramSize]
	return uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 | uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
}

func slot(bytes uint64) uint64 { return bytes * 0x9e3779b97f4a7c15 >> (64 - filterBits) }

func (x *index) addEverywhere(s *secret) {
	if x.grams == nil {
		x.grams, x.filter = map[uint64][]gram{}, make([]bool, 1<<filterBits)
	}
	x.version++
	for at := 0; at+gramSize <= len(s.Value); at += gramStep {
		bytes := gramAt(s.Value, at)
		// A value that repeats itself would otherwise be compared once for each repeat.
		if same := x.grams[bytes]; len(same) == 0 || same[len(same)-1].of != s {
			x.grams[bytes], x.filter[slot(bytes)] = append(same, gram{s, at}), true
		}
	}
}

func (x *index) addBesideKey(s *secret) {
	if x.short == nil {
		x.short = map[string][]*secret{}
	}
	x.version++
	if opening := s.Value[:shortestValue]; !slices.Contains(x.short[opening], s) {
		x.short[opening], x.opens[opening[0]] = append(x.short[opening], s), true
	}
}

func (x *index) find(text string) []span { return append(x.findLong(text), x.findShort(text)...) }

func (x *index) findLong(text string) (spans []span) {
	for at := 0; x.grams != nil && at+gramSize <= len(text); at++ {
		bytes := gramAt(text, at)
		if !x.filter[slot(bytes)] {
			continue
		}
		covered := 0
		for _, g := range x.grams[bytes] {
			if s := g.matchAt(text, at); isEnough(text[s.start:s.end], g.of.Value) {
				spans, covered = append(spans, s), max(covered, s.end)
			}
		}
		at = max(at, covered-gramSize)
	}
	return spans
}

// matchAt gives all that the text around a gram has in common with its value, in whole letters.
func (g gram) matchAt(text string, at int) span {
	value, shift := g.of.Value, g.at-at
	start, end := at, at+gramSize
	for start > 0 && start+shift > 0 && text[start-1] == value[start+shift-1] {
		start--
	}
	for end < len(text) && end+shift < len(value) && text[end] == value[end+shift] {
		end++
	}
	if end-start == len(value) {
		return span{start, end, g.of}
	}
	for start < end && !utf8.RuneStart(text[start]) {
		start++
	}
	for end > start && end < len(text) && !utf8.RuneStart(text[end]) {
		end--
	}
	return span{start, end, g.of}
}

// isEnough spares the ordinary words with which a value may begin, such as django-insecure-.
func isEnough(piece, value string) bool {
	if len(piece) < min(shortestPiece, len(value)) {
		return false
	}
	return 3*len(piece) >= 2*len(value) || !isPlain(piece)
}

func (x *index) findShort(text string) (spans []span) {
	for at := 1; x.short != nil && at+shortestValue <= len(text); at++ {
		if !x.opens[text[at]] || isAlphanumeric(text[at-1]) {
			continue
		}
		for _, s := range x.short[text[at:at+shortestValue]] {
			end := at + len(s.Value)
			isWhole := strings.HasPrefix(text[at:], s.Value) && (end == len(text) || !isAlphanumeric(text[end]) && text[end] != '_')
			if isWhole && endsWithKey(text[max(at-200, 0):at], s.Keys) {
				spans = append(spans, span{at, end, s})
			}
		}
	}
	return spans
}

func endsWithKey(text string, keys []string) bool {
	text = strings.TrimRight(text, separators)
	return slices.ContainsFunc(keys, func(key string) bool { return strings.EqualFold(text[max(len(text)-len(key), 0):], key) })
}
