package ui

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"teamtui/internal/scripted"
)

func TestScrolledUpThePaneStaysPut(t *testing.T) {
	more := make(chan struct{})
	stream := func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for n := range 200 {
			if n == 100 {
				w.(http.Flusher).Flush()
				select {
				case <-more:
				case <-r.Context().Done():
				}
			}
			fmt.Fprintf(w, "data: {\"choices\":[{\"delta\":{\"content\":\"- item %d.\\n\"}}]}\n\n", n)
		}
		fmt.Fprint(w, "data: {\"choices\":[{\"delta\":{},\"finish_reason\":\"stop\"}]}\n\ndata: [DONE]\n\n")
	}
	a := start(t, scripted.Script{"spec": {{Raw: stream}}}).send("count").shows("item 99.").press("pgup").shows("↓ more").hides("item 99.")
	first := func() string { return regexp.MustCompile(`item \d+\.`).FindString(a.text()) }
	a.press("x").shows("› x")
	top := first()
	close(more)
	a.shows("waits for your reply").until("the same first line, "+top, func() bool { return first() == top })
	a.Resize(80, 24)
	a.shows("◆ Gate").until("the same first line, "+top, func() bool { return first() == top })
	a.press("tab", "G").shows("item 199.")
}

func TestTheCursorSitsAtTheCaretAfterChinese(t *testing.T) {
	a := start(t, nil).press("写一个贪吃蛇", "left").shows("› 写一个贪吃蛇")
	a.until("the cursor before the last letter", func() bool {
		screen := a.Screen(0)
		return screen.CursorVisible && screen.CursorX == ansi.StringWidth(" › 写一个贪吃") && strings.Contains(screen.Lines[screen.CursorY], "蛇")
	})
}

func TestARefusedMessageComesBack(t *testing.T) {
	a := start(t, nil).send("@nobody hello").shows("is called @nobody", "› @nobody hello")
	a.press("ctrl+c", "@en", "tab", "fix it", "enter").asked("code", "fix it").press("up").shows("› @engineer fix it")
}

func TestASentenceAboutAPathIsAMessage(t *testing.T) {
	start(t, nil).send("/nope").shows("There is no command /nope").press("ctrl+c").send("/usr/bin is full").asked("spec", "/usr/bin is full")
}

func TestStopAndGoOn(t *testing.T) {
	a := start(t, scripted.Script{"spec": {{Reasoning: "first thought\nlast thought", Text: "So far", Hold: make(chan struct{})}, {Text: spec}}})
	a.send("greet me").shows("So far", "▸ reasoning: last thought").hides("first thought")
	a.press("tab", "t").shows("first thought").press("esc").shows("■ You stopped this turn.", "So far", "spec ■")
	a.press("i", "enter").shows(specGate)
}

func TestTypingIntoYourOwnCommandAndAttachingIt(t *testing.T) {
	a := start(t, nil).send(`!printf 'who%s ' '?'; read name; echo "hi $name"`).shows("your shell, not sandboxed", "who?")
	a.press("tab").send("Ada").shows("hi Ada", "exit 0")
	a.press("ctrl+]").send("/attach look").asked("spec", "hi Ada")
}

func TestThePlayedProgramGetsTheScreenAndLateKeysDoNothing(t *testing.T) {
	a := start(t, nil).toAcceptance()
	a.Resize(80, 24)
	a.shows("◆ Gate").press("tab", "s").shows("sandboxed, network", "23 80", "name?").send("Ada").shows("hi Ada", "exit 0")
	a.press("aaa", "ctrl+]", "tab").shows("Accept the work?", "accept ◆")
}

func TestResumeRestoresPanesGateAndRuns(t *testing.T) {
	a := start(t, nil).toAcceptance()
	a.send("/quit").exits()
	calls := len(a.model.Requests())
	a.open().shows("Accept the work?", "$ sh test_greet.sh", "exit 0").press("tab", "1", "g").shows("▌ greet me", "AC1: it prints hello")
	if n := len(a.model.Requests()); n != calls {
		t.Errorf("resuming called the model %d times", n-calls)
	}
}
