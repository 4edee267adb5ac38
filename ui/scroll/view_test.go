package scroll

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"teamtui/ui/markdown"
)

func numbered(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "line %d\n", i)
	}
	return text.String()
}

func TestOnlyWhatIsInViewIsDrawn(t *testing.T) {
	drawn := 0
	view := View{Follows: true}
	view.Add(Lazy(func() Section { t.Error("a section out of view was built"); return Gap }))
	view.Add(NewText(numbered(100_000), func(text string, width int) []string {
		drawn += len(text)
		return markdown.Plain(text, width)
	}))
	if lines := view.Lines(20, 2); !slices.Equal(lines, []string{"line 99998", "line 99999"}) || drawn > 3*pieceSize {
		t.Errorf("drew %d bytes for %q", drawn, lines)
	}
}

func TestAScrolledViewStaysPutAndFollowsAgainAtTheEnd(t *testing.T) {
	text := NewText(numbered(500), markdown.Plain)
	view := View{Follows: true, Sections: []Section{Gap, text}}
	expect := func(first string, below bool) {
		t.Helper()
		if lines := view.Lines(20, 5); lines[0] != first || view.Below() != below {
			t.Fatalf("got %q with more below %v, want %q first", lines, view.Below(), first)
		}
	}
	expect("line 495", false)
	view.Scroll(-300)
	text.SetText(numbered(900))
	expect("line 195", true)
	view.Lines(5, 3)
	expect("line 195", true)
	view.Scroll(ToStart)
	expect("", true)
	view.Scroll(5000)
	text.SetText(numbered(1000))
	expect("line 995", false)
}
