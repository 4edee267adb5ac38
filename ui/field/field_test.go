package field

import (
	"image"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"pgregory.net/rapid"

	"teamtui/ui/paint"
)

var look = paint.NewLook("")

func TestTypingAnywhereChangesNothingElse(t *testing.T) {
	pieces := []string{"a", "word ", "\t", "\n", "\r\n", "\r", "\x1b", "\xff", "蛇", "👩‍👩‍👧", "e\u0301", "\ufeff"}
	moves := []rune{tea.KeyUp, tea.KeyDown, tea.KeyLeft, tea.KeyRight, tea.KeyHome, tea.KeyEnd}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "text"), "")
		size := image.Pt(rapid.IntRange(-1, 30).Draw(t, "width"), rapid.IntRange(1, 5).Draw(t, "height"))
		f := New(look, text)
		for _, move := range rapid.SliceOf(rapid.SampledFrom(moves)).Draw(t, "moves") {
			f.Lines(size.X, size.Y)
			f.Press(tea.KeyPressMsg{Code: move})
		}
		f.Press(tea.KeyPressMsg{Code: 'X', Text: "X"})
		if got := strings.Replace(f.Text(), "X", "", 1); got != text || strings.Count(f.Text(), "\r\n") != strings.Count(text, "\r\n") {
			t.Fatalf("%q became %q", text, f.Text())
		}
		lines, caret := f.Lines(size.X, size.Y)
		if len(lines) > size.Y || caret.Y >= len(lines) || strings.ContainsAny(strings.Join(lines, ""), "\x1b\r\t\n") {
			t.Fatalf("caret %v in %q", caret, lines)
		}
	})
}

func TestWrappingAndTheCaret(t *testing.T) {
	f := New(look, "")
	f.Paste("one two three\r\t贪吃蛇")
	lines, caret := f.Lines(12, 5)
	if want := []string{"one two ", "three", "    贪吃蛇"}; !slices.Equal(lines, want) || caret != image.Pt(10, 2) {
		t.Errorf("caret %v in %q", caret, lines)
	}
	f.Press(tea.KeyPressMsg{Code: tea.KeyBackspace})
	f.MoveRows(-2)
	f.Press(tea.KeyPressMsg{Code: 'w', Mod: tea.ModCtrl})
	if want := "one  three\n\t贪吃"; f.Text() != want {
		t.Errorf("got %q, want %q", f.Text(), want)
	}
}

func TestAFoldedPasteIsKeptWholeOrGoesWhole(t *testing.T) {
	paste := "<" + strings.Repeat("\tline\r\n", 9) + ">"
	presses := []tea.KeyPressMsg{
		{Code: tea.KeyLeft}, {Code: tea.KeyRight}, {Code: tea.KeyUp}, {Code: tea.KeyDown}, {Code: tea.KeyHome}, {Code: 'b', Mod: tea.ModAlt},
		{Code: tea.KeyBackspace}, {Code: tea.KeyDelete}, {Code: 'w', Mod: tea.ModCtrl}, {Code: 'd', Mod: tea.ModAlt}, {Text: "x"}, {Text: "\n"},
	}
	rapid.Check(t, func(t *rapid.T) {
		f := New(look, "")
		for _, step := range rapid.SliceOf(rapid.IntRange(-3, len(presses)-1)).Draw(t, "steps") {
			if f.Lines(14, 3); step < 0 {
				f.PasteFolded(paste)
			} else {
				f.Press(presses[step])
			}
		}
		want := strings.ReplaceAll(f.Shown(), "[pasted 10 lines]", paste)
		if f.Text() != want || strings.Trim(strings.ReplaceAll(want, paste, ""), "x\n") != "" {
			t.Fatalf("%q stands for %q", f.Shown(), f.Text())
		}
		for f.SetContent(f.Content()); f.HasFolds(); {
			f.Unfold()
		}
		if f.Shown() != want {
			t.Fatalf("unfolded to %q", f.Shown())
		}
	})
}
