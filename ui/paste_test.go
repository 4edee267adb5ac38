package ui

import (
	"fmt"
	"strings"
	"testing"

	uv "github.com/charmbracelet/ultraviolet"

	"teamtui/internal/scripted"
)

// receives writes bytes to the terminal all at once.
func (a *screen) receives(bytes string) *screen {
	a.Key(uv.Key{Text: bytes})
	return a
}

func TestAPasteWithoutMarksIsNeitherSentNorRun(t *testing.T) {
	for name, end := range map[string]string{"CR": "\r", "LF": "\n", "CRLF": "\r\n"} {
		t.Run(name, func(t *testing.T) {
			a := start(t, scripted.Script{"spec": never})
			a.receives(strings.Join([]string{"它报错了:", "!touch ran", "/quit", "\x1b[31mthe end", ""}, end)).shows("它报错了:", "/quit", "the end")
			a.receives("\r").asked("spec", "它报错了:\n!touch ran\n/quit\n").lacks("ran")
			if n := len(a.model.Requests()); n != 1 {
				t.Errorf("%d requests, want 1", n)
			}
		})
	}
}

func TestALongPasteIsOneChipAndLosesNoLetter(t *testing.T) {
	var lines []string
	for i := range 900 {
		lines = append(lines, fmt.Sprint("!第", i, "行的文字很长很长"))
	}
	for name, form := range map[string]string{"unmarked": "%s", "marked": "\x1b[200~%s\x1b[201~"} {
		t.Run(name, func(t *testing.T) {
			a := start(t, scripted.Script{"spec": never})
			a.receives(fmt.Sprintf(form, strings.Join(lines, "\r"))).shows("[pasted 900 lines]").receives("\r").asked("spec", lines[899])
			sent := a.model.Requests()[0].Last()
			for i := 1; i < len(lines); i++ {
				if pair := lines[i-1] + "\n" + lines[i]; !strings.Contains(sent, pair) {
					t.Fatalf("the request lacks %q", pair)
				}
			}
		})
	}
}

func TestAPasteWithoutMarksDecidesNoGate(t *testing.T) {
	a := start(t, nil).toSpecGate().press("tab").calmly()
	a.receives("a note\rand another").shows("› a note", "and another", specGate)
}

func TestALineTypedAtOnceIsStillSent(t *testing.T) {
	start(t, scripted.Script{"spec": never}).receives("one\ntwo\r").asked("spec", "one\ntwo")
}

func TestAttachSendsAllOfWhatWouldBePaged(t *testing.T) {
	a := start(t, scripted.Script{"spec": never}, "PAGER=less", "GIT_PAGER=less")
	a.send(`!seq 100 199 | $PAGER; seq 200 299 | $(git var GIT_PAGER); echo over-$((1+1))`).shows("over-2").hides("esc stop")
	a.send("/attach why?").asked("spec", "100\n101\n").asked("spec", "199\n200\n").asked("spec", "299\nover-2")
}
