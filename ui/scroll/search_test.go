package scroll_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"teamtui/themes"
	"teamtui/ui/diffview"
	"teamtui/ui/markdown"
	"teamtui/ui/scroll"
)

func documentView(text string) (*scroll.View, *markdown.Document) {
	document := markdown.New(themes.Default().For(true, false))
	document.SetText(text)
	return &scroll.View{Sections: []scroll.Section{document}}, document
}

// inReverse is the text that is marked as the current match, and the line on which that starts.
func inReverse(lines []string) (text, line string) {
	for _, l := range lines {
		for _, found := range regexp.MustCompile("\x1b\\[1;4;7m([^\x1b]*)").FindAllStringSubmatch(l, -1) {
			if text += found[1]; line == "" {
				line = ansi.Strip(l)
			}
		}
	}
	return text, line
}

func TestEveryMatchIsCountedAndMarkedAtEveryWidth(t *testing.T) {
	const text = "## Snake game\nThe **snake** eats, the `Snake.move` call moves it. Ärger\n\n贪吃蛇游戏里的**贪吃**蛇会变长。\n\n" +
		"```python\nclass Snake:\n    snakes = 'the snake eats'  # a t the\n```\n> the snake eats\n"
	for query, want := range map[string]int{"snake": 7, "Snake": 3, "snake eats": 3, "贪吃蛇": 2, "äRGER": 0, "ärger": 1, "eat": 3, "at": 3, "##": 0, ".": 2, " ": 0} {
		for width := 10; width < 60; width++ {
			view, _ := documentView(text)
			before := ansi.Strip(strings.Join(view.Lines(width, 99), "\n"))
			search := scroll.NewSearch([]*scroll.View{view}, 0)
			search.Find(query)
			if _, total := search.Count(); total != want {
				t.Fatalf("%q has %d matches, want %d", query, total, want)
			}
			for n := 1; n <= want; n++ {
				lines := view.Lines(width, 99)
				marked, _ := inReverse(lines)
				if current, _ := search.Count(); current != n || !strings.EqualFold(strings.ReplaceAll(marked, " ", ""), strings.ReplaceAll(query, " ", "")) {
					t.Fatalf("width %d: match %d of %q is number %d and marks %q", width, n, query, current, marked)
				}
				if after := ansi.Strip(strings.Join(lines, "\n")); after != before {
					t.Fatalf("marks changed the text:\n%s", after)
				}
				search.Step(1)
			}
		}
	}
}

func TestSearchStartsAtTheWindowGoesRoundAndFollowsNewText(t *testing.T) {
	var text string
	for i := range 40 {
		text += fmt.Sprintf("item %d\n\n", i)
	}
	view, document := documentView(text)
	view.Follows = true
	view.Lines(20, 5)
	view.Scroll(scroll.ToStart)
	view.Scroll(40)
	search := scroll.NewSearch([]*scroll.View{view}, 0)
	expect := func(wantLine, wantCount string) {
		t.Helper()
		_, line := inReverse(view.Lines(20, 5))
		if current, total := search.Count(); line != wantLine || fmt.Sprintf("%d/%d", current, total) != wantCount {
			t.Fatalf("at %q, %d/%d; want %q, %s", line, current, total, wantLine, wantCount)
		}
	}
	search.Find("item")
	expect("item 20", "21/40")
	search.Find("item 1")
	expect("item 19", "11/11")
	search.Step(1)
	expect("item 1", "1/11")
	search.Step(-1)
	document.SetText(text + "item 100")
	expect("item 19", "11/12")
	search.Find("item 1x")
	if expect("", "0/0"); view.Lines(20, 5)[0] != "item 20" {
		t.Errorf("with no match the window is at %q", view.Lines(20, 5))
	}
}

func TestSearchCrossesFilesAndIsNotMisledByLineNumbers(t *testing.T) {
	var views []*scroll.View
	for _, after := range []string{"a\nb\n", "x = 0\ny = 0\nz = 2\n"} {
		views = append(views, &scroll.View{Sections: []scroll.Section{diffview.New(themes.Default().For(true, false), []diffview.File{{Path: "f", After: after, Created: true}})}})
	}
	views[0].Lines(40, 9)
	search := scroll.NewSearch(views, 0)
	shown := search.Find("= 2")
	if _, line := inReverse(views[shown].Lines(40, 9)); line != "3 + z = 2" {
		t.Errorf("found %q", line)
	}
	search.Find("2")
	if _, line := inReverse(views[search.Step(-1)].Lines(40, 9)); line != "3 + z = 2" {
		t.Errorf("the last 2 is in %q", line)
	}
}

func TestAMatchStaysInSightWhileTextStreams(t *testing.T) {
	view, document := documentView("needle\n")
	view.Follows = true
	view.Lines(20, 3)
	search := scroll.NewSearch([]*scroll.View{view}, 0)
	search.Find("needle")
	view.Lines(20, 3)
	document.SetText("needle\n" + strings.Repeat("hay\n", 9))
	if marked, _ := inReverse(view.Lines(20, 3)); marked != "needle" {
		t.Errorf("the window moved to %q", view.Lines(20, 3))
	}
}
