package ui

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/agents/orders"
	"teamtui/internal/scripted"
	"teamtui/internal/settings"
)

var update = flag.Bool("update", false, "rewrite the screens in testdata/screens")

// fixedPath hides the test's own folder, whose name differs in each run.
type fixedPath struct{ app.View }

func (v fixedPath) Settings() settings.Settings {
	s := v.View.Settings()
	s.Workspace = "/projects/greeter"
	return s
}

// fixedReply reports the same usage whatever the prompt, so that rewording one changes no screen. It waits until ready closes.
func fixedReply(text string, ready <-chan struct{}) []scripted.Reply {
	content, _ := json.Marshal(text)
	return []scripted.Reply{{Raw: func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-ready:
		case <-r.Context().Done():
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, `data: {"choices":[{"delta":{"content":%s},"finish_reason":"stop"}],`, content)
		fmt.Fprint(w, `"usage":{"prompt_tokens":1900,"completion_tokens":100}}`+"\n\ndata: [DONE]\n\n")
	}}}
}

// matchesGolden compares the screen, without its colours, with a file.
func matchesGolden(t *testing.T, m *model, name string, width, height int) {
	t.Helper()
	m.Update(tea.WindowSizeMsg{Width: width, Height: height})
	var screen strings.Builder
	for line := range strings.Lines(ansi.Strip(m.View().Content)) {
		screen.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	path := filepath.Join("testdata", "screens", name+".txt")
	if *update {
		if err := os.WriteFile(path, []byte(screen.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if screen.String() != string(want) {
		t.Errorf("the screen is\n%s\nbut %s has\n%s\nIf the change is meant, run: go test ./ui -run Golden -update", &screen, path, want)
	}
}

func TestGoldenScreens(t *testing.T) {
	now, afterCode := make(chan struct{}), make(chan struct{})
	close(now)
	m := newTestModel(t, scripted.Script{
		"spec": fixedReply(specToJudge, now), "code": fixedReply(code, now), "tests": fixedReply(tests, afterCode), "review": fixedReply(review, now),
	})
	m.Session.View = fixedPath{m.Session.View}
	matchesGolden(t, m, "welcome", 80, 24)
	typeInto(m, "?")
	matchesGolden(t, m, "help", 80, 24)
	typeInto(m, "esc")

	settle(t, m, engine.SetRules{Rules: engine.Rules{Mode: engine.DefaultMode, AllowExposed: true}})
	settle(t, m, orders.Say{Text: "greet me"})
	if err := m.Session.Decide(t.Context(), app.Approve{Gate: m.gates.Gate().ID}); err != nil {
		t.Fatal(err)
	}
	for len(m.Session.State().Gates) == 0 { // code and tests run at once, and are shown in the order in which they finish
		<-m.changes
	}
	close(afterCode)
	settle(t, m, engine.Continue{})
	typeInto(m, "tab")
	matchesGolden(t, m, "code-gate", 80, 24)
	matchesGolden(t, m, "code-gate-wide", 200, 50)
	typeInto(m, "esc")

	for _, gate := range m.state.Gates {
		settle(t, m, engine.Approve{Gate: gate.ID})
	}
	matchesGolden(t, m, "acceptance", 80, 24)
	speakChinese(t)
	m.restyle()
	matchesGolden(t, m, "acceptance-chinese", 80, 24)
}
