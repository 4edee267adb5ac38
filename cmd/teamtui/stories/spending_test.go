package stories

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"teamtui/internal/scripted"
)

func (w *world) configure(config string) {
	w.t.Helper()
	if err := os.WriteFile(filepath.Join(w.home, "config.yaml"), []byte(config), 0o600); err != nil {
		w.t.Fatal(err)
	}
}

func TestACapPausesBeforeTheNextCallUntilItIsRaised(t *testing.T) {
	for flag, limits := range map[string][2]string{"--max-tokens": {"10", "100000"}, "--max-cost": {"0.0001", "50"}} {
		t.Run(flag, func(t *testing.T) {
			w := newWorld(t, nil)
			w.configure("models:\n  scripted: {input: 100, cached: 10, output: 100}\n")
			contains(t, w.unattended(1, flag, limits[0], "greet me").stopReason(), "Paused", flag)
			w.unattended(1, "--resume", "last")
			w.unattended(1, "--resume", "last", "go on")
			w.called("code", 0)
			contains(t, w.unattended(0, "--resume", "last", flag, limits[1]).gate("accept").Text, "$0.")
			w.called("spec", 1)
		})
	}
}

func TestACapInMoneyOnAnUnknownPriceAsksForATokenCap(t *testing.T) {
	w := newWorld(t, nil)
	contains(t, w.unattended(1, "--max-cost", "1", "greet me").stopReason(), "unknown", "--max-tokens")
	w.called("spec", 0)
	text := w.unattended(0, "--resume", "last", "--max-tokens", "90000").gate("accept").Text
	contains(t, text, "cost unknown")
	lacks(t, text, "$0")
}

func TestEachRoleHasItsModel(t *testing.T) {
	w := newWorld(t, nil)
	w.configure("roles: {engineer: strong}\n")
	w.unattended(0, "greet me")
	same(t, []string{w.called("spec", 1)[0].Model, w.called("code", 1)[0].Model}, "scripted", "strong")
}

func TestASessionKeepsTheModelChosenForIt(t *testing.T) {
	w := newWorld(t, nil)
	w.start("--model", "chosen", "greet me").ends(3)
	w.unattended(0, "--resume", "last")
	same(t, []string{w.called("review", 1)[0].Model}, "chosen")
}

func writeLongFiles(w *world) {
	for i := range 8 {
		w.write(fmt.Sprintf("f%d.txt", i), strings.Repeat(fmt.Sprintf("line of file %d\n", i), 600))
	}
}

// readingReplies read the long files, one a round.
func readingReplies() []scripted.Reply {
	var replies []scripted.Reply
	for i := range 8 {
		replies = append(replies, scripted.Reply{Reasoning: "Next.", Calls: []scripted.Call{{Name: "read_file", Arguments: fmt.Sprintf(`{"path":"f%d.txt"}`, i)}}})
	}
	return replies
}

func TestAConversationIsCompactedBeforeItOutgrowsTheWindow(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": append(readingReplies(), says(goodCode)...)})
	w.configure("models:\n  scripted: {window: 12000}\n")
	writeLongFiles(w)
	w.unattended(0, "greet me, 一字不差")
	for i, call := range w.called("code", 9) {
		contains(t, call.Messages[1].Content, "greet me, 一字不差", spec)
		if len(call.Body) > 4*12000 {
			t.Errorf("call %d has %d bytes", i, len(call.Body))
		}
		if i > 0 {
			contains(t, call.Last(), fmt.Sprintf("line of file %d", i-1))
		}
	}
}

func TestAProvidersOverflowCompactsAndAsksAgain(t *testing.T) {
	overflow := scripted.Reply{Raw: func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"error":{"message":"This model's maximum context length is 16000 tokens."}}`, http.StatusBadRequest)
	}}
	w := newWorld(t, scripted.Script{"code": append(readingReplies(), overflow, scripted.Reply{Text: goodCode}), "review": {overflow}})
	writeLongFiles(w)
	contains(t, w.unattended(1, "greet me").stopReason(), "too long", "larger window")
	calls := w.called("code", 10)
	contains(t, calls[9].Messages[1].Content, "greet me", spec)
	if len(calls[9].Body) > len(calls[8].Body)/2 {
		t.Errorf("the request went from %d to %d bytes", len(calls[8].Body), len(calls[9].Body))
	}
}
