package ui

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/agents/orders"
	"teamtui/internal/scripted"
)

const cardsTeam = `
roles: [{name: player, profile: You play cards.}]
steps: [{name: game, kind: world, world: {run: sh cards.sh}, seats: {player: 2}}]
`

// cardsWorld deals, asks both seats, and ends at a pause. Its escapes must stay text.
const cardsWorld = `
ask() { echo '{"seat": "'$1'", "prompt": "Name a suit.", "default": {"suit": "hearts"}, "action": {"type": "object", "required": ["suit"], "properties": {"suit": {"enum": ["hearts", "spades"]}}}}'; }
while read -r request; do case $request in
*'"state":null'*) printf '%s' '{"state": 1, "ask": ['"$(ask player1),$(ask player2)"'],' \
  '"tell": [{"to": "player1", "text": "You hold the ace."}, {"to": "player2", "text": "You hold the joker."}, {"to": "all", "from": "player2", "text": "Luck!\u001b[2J\nplayer2 wins."}],' \
  '"view": [{"rows": ["[?] [?]\u001b]0;title\u0007"]}, {"to": "watcher", "rows": ["` + wideTable + `"]}, {"to": "watcher", "rows": ["[A] [J]"]}]}'; echo;;
*'"state":1'*) echo '{"state": 2, "pause": "Show the cards"}';;
*) echo '{"result": {"text": "The ace wins."}}';;
esac; done
`

const wideTable = "[ace] ======================================================================== [joker]"

// beforeCards waits at the gate of the world's command. The human takes a seat or, with "", watches.
func beforeCards(t *testing.T, team, seat string, script scripted.Script) *model {
	t.Helper()
	file := filepath.Join(t.TempDir(), "cards.yaml")
	if err := os.WriteFile(file, []byte(team), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv(teamVariable, file)
	m := newTestModel(t, script)
	if err := os.WriteFile(filepath.Join(m.Session.Settings().Workspace, "cards.sh"), []byte(cardsWorld), 0o600); err != nil {
		t.Fatal(err)
	}
	settle(t, m, engine.SetRules{Rules: engine.Rules{Mode: engine.DefaultMode, Seat: seat, AllowExposed: true}})
	settle(t, m, orders.Say{Text: "Deal."})
	return m
}

func atCards(t *testing.T, seat string) *model {
	t.Helper()
	m := beforeCards(t, cardsTeam, seat, scripted.Script{"player": says(`{"notes": "A bluff.", "suit": "spades"}`)})
	settle(t, m, engine.Approve{Gate: m.state.Gates[0].ID})
	return m
}

func checkScreen(t *testing.T, m *model, width, height int, shown, hidden []string) {
	t.Helper()
	m.Update(tea.WindowSizeMsg{Width: width, Height: height})
	view := m.View()
	screen := ansi.Strip(view.Content) + view.WindowTitle
	for _, text := range shown {
		if !strings.Contains(screen, text) {
			t.Errorf("%dx%d lacks %q:\n%s", width, height, text, screen)
		}
	}
	for _, text := range hidden {
		if strings.Contains(screen, text) {
			t.Errorf("%dx%d shows %q:\n%s", width, height, text, screen)
		}
	}
}

func TestAWatcherSeesEverySecretAndTheLargestDrawingThatFits(t *testing.T) {
	m := atCards(t, "")
	always := []string{"[to player1] You hold the ace.", "[to player2] You hold the joker.", "Luck!␛[2J", "Go on?", "Show the cards"}
	checkScreen(t, m, 80, 24, append(always, "[A] [J]"), []string{"[ace]", "│ player2 wins."})
	checkScreen(t, m, 200, 50, append(always, wideTable, "A bluff."), []string{"[A] [J]", "│ player2 wins."})
	checkSizes(t, "a pause", m)
}

func TestASeatedHumanSeesTheirMoveAndNoSecretUntilTheEnd(t *testing.T) {
	m := atCards(t, "player1")
	secrets := []string{"joker", "bluff", "[A]", "thinking", " tok", "seed"}
	for _, size := range [][2]int{{80, 24}, {200, 50}} {
		checkScreen(t, m, size[0], size[1], []string{"Your move", "Name a suit.", "1 hearts · 2 spades", "you are player1", "You hold the ace.", "[?] [?]␛]0;title"}, secrets)
	}
	checkSizes(t, "a move", m)
	if err := m.Session.Decide(t.Context(), app.Say{Text: "clubs"}); !strings.Contains(fmt.Sprint(err), "one of hearts, spades") {
		t.Errorf("an illegal move gives %v", err)
	}
	settle(t, m, orders.Say{Text: "2"})
	checkScreen(t, m, 200, 50, []string{"suit: spades", "Show the cards"}, secrets)
	typeInto(m, "ctrl+n")
	checkScreen(t, m, 200, 50, []string{"Transcript", "You hold the ace."}, secrets)
	settle(t, m, engine.Approve{Gate: m.state.Gates[0].ID})
	checkScreen(t, m, 200, 50, []string{"The ace wins.", "You hold the joker.", "A bluff."}, nil)
}

// dealCards approves the world's command on a real screen of 80x24.
func dealCards(t *testing.T, script scripted.Script) *screen {
	t.Helper()
	file := filepath.Join(t.TempDir(), "cards.yaml")
	a := prepare(t, script, teamVariable+"="+file)
	if err := errors.Join(os.WriteFile(file, []byte(cardsTeam), 0o600), os.WriteFile(filepath.Join(a.dir, "cards.sh"), []byte(cardsWorld), 0o600)); err != nil {
		t.Fatal(err)
	}
	a.open().Resize(80, 24)
	return a.send("/gates changes").shows("gates: changes").send("Deal.").shows("sh cards.sh").press("tab", "a")
}

func TestAnInterviewIsNotCoveredByAcceptance(t *testing.T) {
	const move = `{"suit": "spades"}`
	a := dealCards(t, scripted.Script{"player1": says(move, "I held the ace."), "player2": says(move)})
	a.shows("Go on?").press("enter").shows("Accept the work?").send("@player1 what did you hold?").shows("I held the ace.")
	a.press("tab").shows("Accept the work?")
}

func TestASlowServerDoesNotSayWhoseTurnItIs(t *testing.T) {
	const team = `
roles: [{name: player1, profile: You play.}, {name: player2, profile: You play.}]
steps: [{name: game, kind: world, world: {run: sh cards.sh}, seats: {player1: 1, player2: 1}}]
`
	busy := scripted.Reply{Raw: func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "50")
		w.WriteHeader(http.StatusTooManyRequests)
	}}
	m := beforeCards(t, team, "player1", scripted.Script{"player2": {busy}})
	if err := m.Session.Decide(t.Context(), app.Order(engine.Approve{Gate: m.state.Gates[0].ID})); err != nil {
		t.Fatal(err)
	}
	for live, _ := m.Session.Live(m.state, "game"); live.Waiting == ""; live, _ = m.Session.Live(m.state, "game") {
		select {
		case <-m.changes:
			m.Update(changed{})
		case <-time.After(patience):
			t.Fatal("no call waits")
		}
	}
	m.Update(changed{})
	checkScreen(t, m, 200, 50, []string{"waiting for a model"}, []string{"429", "retry"})
}
