package workspace

import (
	"bytes"
	"math"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode"
	"unicode/utf8"
)

// commonBytes is roughly the order of frequency in source code. Any other byte counts as rarer.
const commonBytes = " \te0tr,nasi.o)(c/lx1ud\"pf=m2g:_hA{}S3b4vyT6RE8CIP5OM9N7FDLwVk-BU[]*GWH"

// needle is text that is looked for by its rarest byte, which the processor finds many bytes at a time.
type needle struct {
	text    []byte
	rare    int // an index into text
	anyCase bool
}

// find returns the first place from start on, or the length of text.
func (n needle) find(text []byte, start int) int {
	for ; start+len(n.text) <= len(text); start++ {
		skipped := bytes.IndexByte(text[start+n.rare:], n.text[n.rare])
		if start += skipped; skipped < 0 || start+len(n.text) > len(text) {
			break
		}
		here := text[start : start+len(n.text)]
		if here[0]|0x20 == n.text[0]|0x20 && (bytes.Equal(here, n.text) || n.anyCase && bytes.EqualFold(here, n.text)) {
			return start
		}
	}
	return len(text)
}

// needlesOf returns needles of which every match holds at least one, or none if there are no such.
func needlesOf(pattern *regexp.Regexp) []needle {
	parsed, err := syntax.Parse(pattern.String(), syntax.Perl)
	if err != nil {
		return nil
	}
	needles, _ := required(parsed)
	return needles
}

// required also returns the length of the shortest literal, as longer ones rule out more lines.
func required(re *syntax.Regexp) (needles []needle, length int) {
	switch re.Op {
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase != 0 {
			return anyCaseNeedles(string(re.Rune))
		}
		text := string(re.Rune)
		return []needle{{text: []byte(text), rare: rarest(text)}}, len(text)
	case syntax.OpCapture, syntax.OpPlus:
		return required(re.Sub[0])
	case syntax.OpRepeat:
		if re.Min > 0 {
			return required(re.Sub[0])
		}
	case syntax.OpConcat:
		for _, part := range re.Sub {
			if some, n := required(part); n > length {
				needles, length = some, n
			}
		}
	case syntax.OpAlternate:
		length = math.MaxInt
		for _, choice := range re.Sub {
			some, n := required(choice)
			if n == 0 {
				return nil, 0
			}
			needles, length = append(needles, some...), min(length, n)
		}
	}
	return needles, length
}

func anyCaseNeedles(literal string) ([]needle, int) {
	// Letters beyond ASCII can differ in length from their other case.
	var text string
	for _, part := range strings.FieldsFunc(literal, func(r rune) bool { return r >= utf8.RuneSelf && unicode.SimpleFold(r) != r }) {
		if len(part) > len(text) {
			text = strings.ToLower(part)
		}
	}
	if text == "" {
		return nil, 0
	}
	rare := rarest(text)
	needles := []needle{{[]byte(text), rare, true}}
	if upper := strings.ToUpper(text); upper[rare] != text[rare] {
		needles = append(needles, needle{[]byte(upper), rare, true})
	}
	// The Kelvin sign and the long s are cases of ASCII letters.
	for letter, other := range map[string]string{"k": "\u212a", "s": "\u017f"} {
		if strings.Contains(text, letter) {
			needles = append(needles, needle{text: []byte(other)})
		}
	}
	return needles, len(text)
}

func rarest(text string) int {
	rank := func(i int) uint { return uint(strings.IndexByte(commonBytes, text[i])) } // -1 becomes the highest
	rare := 0
	for i := range len(text) {
		if rank(i) >= rank(rare) {
			rare = i
		}
	}
	return rare
}
