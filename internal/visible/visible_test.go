package visible

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestHiddenCharactersAreShown(t *testing.T) {
	for text, want := range map[string]string{
		"\x1b]52;c;aGk=\a":        "␛]52;c;aGk=␇",
		"a\r\nb\rc\td\x00\x7f":    "a\nb␍c\td␀␡",
		"\u009b2J":                "<U+009B>2J",
		"\x9b\xe4\xb8":            "<0x9B><0xE4><0xB8>",
		"a\u202eb\u2066c\u200f":   "a<U+202E>b<U+2066>c<U+200F>",
		"hi\U000e0041":            "hi<U+E0041>",
		"\ufeff\u200b\u00ad":      "<U+FEFF><U+200B><U+00AD>",
		"\u3164\u2028":            "<U+3164><U+2028>",
		"ad\u200dmin":             "ad<U+200D>min",
		"a\ufe0f":                 "a<U+FE0F>",
		"😀\ufe0f\ufe01\U000e0100": "😀\ufe0f<U+FE01><U+E0100>",
	} {
		if got := Text(text); got != want {
			t.Errorf("Text(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestCleanTextIsNotCopied(t *testing.T) {
	const clean = "a\tb\n中文，한글 👩\u200d💻 ❤\ufe0f\u200d🔥 1\ufe0f\u20e3 葛\U000e0100 e\u0301 می\u200cخواهم \ufffd"
	var got string
	if allocations := testing.AllocsPerRun(10, func() { got = Text(clean) }); allocations != 0 || got != clean {
		t.Errorf("got %q with %v allocations", got, allocations)
	}
}

func TestLineShowsLineEndsAndTabs(t *testing.T) {
	if got, want := Line("a\tb\r\nc"), "a␉b␍␊c"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnyBytesBecomeSafe(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		got := Line(string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")) + rapid.String().Draw(t, "text"))
		if !utf8.ValidString(got) || strings.ContainsFunc(got, unicode.IsControl) || Line(got) != got {
			t.Fatalf("got %q", got)
		}
	})
}
