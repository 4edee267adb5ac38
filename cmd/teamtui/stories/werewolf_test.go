package stories

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"teamtui/agents/brief"
	"teamtui/internal/scripted"
)

// wordyPlayer makes round 1 as long as it can be: the witch cures, each speech is of full length, and someone is exiled.
func wordyPlayer(request scripted.Request) (string, error) {
	var schema struct {
		Properties map[string]struct{ Enum []string }
	}
	_, text, _ := strings.Cut(request.Last(), brief.SchemaLabel)
	if err := json.Unmarshal([]byte(text), &schema); err != nil {
		return "", err
	}
	move := map[string]string{"notes": strings.Repeat("I wonder. ", 20)}
	for name, field := range schema.Properties {
		if move[name] = strings.Repeat("So I say. ", 30); field.Enum != nil {
			move[name] = field.Enum[0]
		}
	}
	data, err := json.Marshal(move)
	return string(data), err
}

func (w *world) seatPlayers(t *testing.T) {
	var err error
	if w.model, err = scripted.StartLenient(wordyPlayer, 0, 0); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.model.Close)
	w.env = append(w.env, "OPENAI_BASE_URL="+w.model.URL())
}

// village has wordy players. Each request passes through front, which may answer it instead.
func village(t *testing.T, front func(http.ResponseWriter, *http.Request, string) (isAnswered bool)) *world {
	w := newWorld(t, nil)
	w.seatPlayers(t)
	behind, _ := url.Parse(strings.TrimSuffix(w.model.URL(), "/v1"))
	proxy := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, in *http.Request) {
		body, _ := io.ReadAll(in.Body)
		if in.Body = io.NopCloser(bytes.NewReader(body)); front == nil || !front(out, in, string(body)) {
			httputil.NewSingleHostReverseProxy(behind).ServeHTTP(out, in)
		}
	}))
	t.Cleanup(proxy.Close)
	w.env = append(w.env, "OPENAI_BASE_URL="+proxy.URL+"/v1")
	return w
}

func TestTheFirstRoundOfWerewolfIsCheap(t *testing.T) {
	// The calls of a batch are answered only once all have come, so the game stalls unless they are made at once.
	type batch struct {
		come atomic.Int32
		full chan struct{}
	}
	var batches sync.Map
	sizes := map[string]int32{"night": 3, "vote": 6}
	w := village(t, func(_ http.ResponseWriter, in *http.Request, body string) bool {
		name := ""
		switch {
		case !strings.Contains(body, "Night 1 falls") || strings.Contains(body, "Day 1's vote"):
		case !strings.Contains(body, "Day 1.") && !strings.Contains(body, "saves them"):
			name = "night"
		case strings.Contains(body, `\n\nVote for whom`):
			name = "vote"
		}
		if name != "" {
			stored, _ := batches.LoadOrStore(name, &batch{full: make(chan struct{})})
			b := stored.(*batch)
			if b.come.Add(1) == sizes[name] {
				close(b.full)
			}
			select {
			case <-b.full:
			case <-in.Context().Done():
			}
		}
		return false
	})
	for _, seed := range []string{"1", "2", "3", "4", "5"} { // each has the lessons of those before it
		before := len(w.model.Requests())
		batches.Clear()
		w.unattended(0, "--team", "werewolf", "--seed", seed, "Play.")
		round := slices.DeleteFunc(w.model.Requests()[before:], func(call scripted.Request) bool { return strings.Contains(call.Prompt, "Night 2 falls") })
		inSequence := len(round)
		batches.Range(func(name, _ any) bool { inSequence -= int(sizes[name.(string)]) - 1; return true })
		sent, uncached := scripted.Sent(round)
		t.Logf("%d calls, %d in sequence, %d tokens, %d uncached", len(round), inSequence, scripted.Tokens(sent), scripted.Tokens(uncached))
		if len(round) != 18 || inSequence != 11 || scripted.Tokens(sent) >= 18_000 {
			t.Error("the longest first round should take 18 calls, 11 in sequence, and under 18,000 tokens")
		}
		if hasLessons := strings.Contains(w.sentToModel(), "From earlier games"); hasLessons != (seed != "1") {
			t.Errorf("lessons in game %s: %v", seed, hasLessons)
		}
	}
}

type leagueLine struct {
	Type, Arm, Status string
	Resumed, Complete bool
	Arms              []struct {
		Arm   string
		Games int
		Rates []struct {
			Part, Model string
			Interval    []float64
		}
	}
}

func (w *world) league(wantStatus int, args ...string) (lines []leagueLine) {
	w.t.Helper()
	_, output := w.eval(wantStatus, args...)
	for text := range strings.Lines(output) {
		var line leagueLine
		if err := json.Unmarshal([]byte(text), &line); err != nil {
			w.t.Fatal(output)
		}
		lines = append(lines, line)
	}
	return lines
}

func TestEvalPlaysAWorldWithoutAndWithAPoolOfItsOwn(t *testing.T) {
	w := village(t, nil)
	w.unattended(0, "--team", "werewolf", "--seed", "1", "Play.") // the user's own pool
	stored := func() (files []string) {
		for _, pattern := range []string{"/*/*", "/*/*/*", "/*/*/*/*"} {
			found, _ := filepath.Glob(w.home + pattern)
			files = append(files, slices.DeleteFunc(found, func(path string) bool { return strings.Contains(path, "/cache/") })...)
		}
		return files
	}
	own, before := stored(), len(w.model.Requests())
	w.write("two.yaml", `
roles: [{name: big, profile: Play., model: large}, {name: small, profile: Play.}]
steps: [{name: game, kind: world, world: werewolf, seats: {big: 3, small: 4}}]`)
	lines := w.league(0, "two.yaml", "--games", "2", "--jobs", "1", "--pool", "werewolf")
	result := lines[len(lines)-1]
	var got []string
	for _, arm := range result.Arms {
		var models []string
		for _, rate := range arm.Rates {
			if rate.Part == "" && len(rate.Interval) == 2 {
				models = append(models, rate.Model)
			}
		}
		got = append(got, arm.Arm+": "+strings.Join(models, " "))
	}
	same(t, got, "random: ", "pool off: large scripted", "pool on: large scripted")
	same(t, stored(), own...)
	wolves, advised := 0, 0 // two a game
	for _, call := range w.model.Requests()[before:] {
		if strings.Contains(call.Last(), "Night 1 falls") && strings.Contains(call.Last(), "whom the wolves attack") {
			wolves++
		}
		if strings.Contains(call.Last(), "From earlier games") {
			if advised++; wolves <= 4 || !strings.Contains(call.Prompt, "Your card: werewolf") {
				t.Fatalf("in game %d:\n%s", (wolves+1)/2, call.Prompt)
			}
		}
	}
	if len(lines) != 5 || advised == 0 {
		t.Errorf("%d lines, and %d prompts with lessons", len(lines), advised)
	}
}

func TestEvalOfAWorldResumesAfterAnOutage(t *testing.T) {
	var games atomic.Int32
	var isDown atomic.Bool
	w := village(t, func(out http.ResponseWriter, _ *http.Request, body string) bool {
		if strings.Contains(body, "whom to check") && !strings.Contains(body, "Day 1.") && games.Add(1) == 2 {
			isDown.Store(true)
		}
		if isDown.Load() {
			http.Error(out, `{"error": {"message": "no credit"}}`, http.StatusPaymentRequired)
			return true
		}
		return false
	})
	lines := w.league(1, "--team", "werewolf", "--games", "2", "--jobs", "1")
	same(t, []string{lines[0].Status, lines[1].Status}, "scored", "not scored")
	isDown.Store(false)
	text, status := w.plain("", "eval", "werewolf", "--games", "2")
	contains(t, text, "random play", "pool on", "seer", "1 result came from an interrupted run")
	if status != 0 {
		t.Error(text)
	}
	for want, args := range map[string][]string{
		"its parts are guard, seer": {"werewolf", "--pool", "wolf"},
		"from 1 to":                 {"werewolf", "--games", "0"},
		"name one team":             {"werewolf", "--team", "solo"},
		"for a team with a world":   {"tasks", "--games", "3"},
	} {
		if text, status := w.plain("", append([]string{"eval"}, args...)...); status != 2 || !strings.Contains(text, want) {
			t.Errorf("%v: status %d: %s", args, status, text)
		}
	}
}
