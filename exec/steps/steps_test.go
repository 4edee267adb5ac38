package steps

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"
)

func TestAListReadsBackFromItsText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String()
		list := List{{Do: Browse, What: "my page.html"}, {Do: Serve, What: "x" + text.Draw(t, "server")},
			{Do: Type, What: text.Draw(t, "text"), Into: text.Draw(t, "field")}, {Do: Click, What: "x" + text.Draw(t, "name")}, {Do: Screenshot}}
		got, err := Parse(list.String())
		if err != nil || !slices.Equal(got, list) {
			t.Fatalf("%q reads as %q, %v", list, got, err)
		}
		if strings.ContainsFunc(list.String(), func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }) {
			t.Fatalf("%q holds a character that a gate could hide", list)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add("browse /\r\n\r\ntype \"午餐 12\" into 金额\r\npress Enter\n")
	f.Add("window game\npress Ctrl-+\nclick 3,4\nwait 0.5\nresize 9x9")
	f.Add("search \"a\"b")
	f.Fuzz(func(t *testing.T, text string) {
		if list, err := Parse(text); err == nil {
			if again, err := Parse(list.String()); err != nil || !slices.Equal(again, list) {
				t.Fatalf("%q reads as %q, and then as %q, %v", text, list, again, err)
			}
		}
	})
}

func TestWhatLeavesTheSandbox(t *testing.T) {
	for text, want := range map[string]bool{
		"browse index.html": false, "browse /a?b=http://c.example": false, "browse localhost:5000/a": false, "browse http://[::1]:80/": false,
		"browse https://a.example": true, "browse http://localhost.a.example/": true, "fetch http://localhost/": true, "search cats": true,
		"start https://a.example": false, "window game": false,
	} {
		if list, err := Parse(text); err != nil || list.UsesNetwork() != want {
			t.Errorf("%s: want %v, %v", text, want, err)
		}
	}
}

func TestAWrongListIsRefusedWithItsCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                                   "between 1 and",
		"click Add":                          "no step here",
		"browse a.html\nhover Add":           "no step here",
		"browse a.html\nclick Add it":        "double quotes",
		"browse a.html\nclick":               "does not say what",
		"fetch https://a.example\nclick Add": "no step here",
		"fetch a.html":                       "whole address",
		"browse file:///a.html":              "starts with http",
		"browse //a.example/":                "starts with http",
		"fetch https://a.example@b.example/": "login",
		"start x\nclick 1,2":                 "no step here",
		"window x\nclick Start":              "position",
		"start x\npress Entre":               "no key",
		"start x\nresize 0x0":                "size",
		"start x\nwait NaN":                  "seconds",
		"start x\nwait 30\nwait 30\nwait 1":  "in all",
		"browse https://a.example\nserve x":  "on localhost",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestKeysAreReadAsModelsWriteThem(t *testing.T) {
	for written, want := range map[string]Key{
		"ArrowUp": {Name: "Up"}, "esc": {Name: "Escape"}, "Q": {Letter: 'Q'}, "-": {Letter: '-'}, "好": {Letter: '好'}, "page_down": {Name: "PageDown"},
		"Ctrl-X": {Ctrl: true, Letter: 'x'}, "^C": {Ctrl: true, Letter: 'c'}, "ctrl++": {Ctrl: true, Letter: '+'}, "Shift+Tab": {Shift: true, Name: "Tab"}, "f12": {Name: "F12"},
	} {
		if got, err := KeyOf(written); got != want || err != nil {
			t.Errorf("%s reads as %+v, %v", written, got, err)
		}
	}
}

func TestACrashKeepsOnlyTheStepsThatLedToIt(t *testing.T) {
	list, _ := Parse("start x\nscreenshot\npress a\nwait 1\nawait over\npress q")
	if kept := list.UpTo(3); kept.String() != "start x\npress a\nwait 1\nawait over" || kept.Reach() != 2 {
		t.Errorf("kept %q, of which %d must be done", kept, kept.Reach())
	}
}
