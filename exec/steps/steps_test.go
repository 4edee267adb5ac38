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
		"browse https://a.example\nserve x":  "on localhost",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
