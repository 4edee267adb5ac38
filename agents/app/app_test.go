package app

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"teamtui/agents/engine"
	"teamtui/agents/orders"
	"teamtui/exec/sandbox"
	"teamtui/internal/scripted"
)

const spec = "## Goal\nGreet.\n## Features\n- P0 greet\n## Interface\n`sh greet.sh` prints hello\n" +
	"## Acceptance criteria\n- AC1: it prints hello\n## Size\nsmall"

func TestMain(m *testing.M) {
	sandbox.Main()
	os.Exit(m.Run())
}

// newWorkspace sets up a user whose model writes a spec and then falls silent.
func newWorkspace(t *testing.T) string {
	t.Helper()
	silent := []scripted.Reply{{Hold: make(chan struct{})}}
	server, err := scripted.Start(scripted.Script{"spec": {{Text: spec}}, "code": silent, "tests": silent}, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	for name, value := range map[string]string{
		"TEAMTUI_HOME": t.TempDir(), "OPENAI_BASE_URL": server.URL(), "OPENAI_API_KEY": "sk-test-0123456789", "TEAMTUI_MODEL": "scripted",
		"DEEPSEEK_API_KEY": "", "DEEPSEEK_BASE_URL": "",
	} {
		t.Setenv(name, value)
	}
	return t.TempDir()
}

func open(t *testing.T, target Target) *Session {
	t.Helper()
	options, err := Prepare(target)
	if err != nil {
		t.Fatal(err)
	}
	session, err := Open(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

func decide(t *testing.T, session *Session, decisions ...Decision) {
	t.Helper()
	if err := session.Decide(t.Context(), decisions...); err != nil {
		t.Fatal(err)
	}
}

// firstGate returns the zero gate if none opens within a minute, which only a hung test takes.
func firstGate(ctx context.Context, session *Session) engine.Gate {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for range session.Watch(ctx) {
		if gates := session.State().Gates; len(gates) > 0 {
			return gates[0]
		}
	}
	return engine.Gate{}
}

func TestEveryWatcherSeesTheGateWhileAnotherReadsNothing(t *testing.T) {
	session := open(t, Target{Dir: newWorkspace(t)})
	session.Watch(t.Context())
	const watchers = 5
	seen := make(chan engine.Gate)
	for range watchers {
		go func() { seen <- firstGate(t.Context(), session) }()
	}
	decide(t, session, Say{Text: "greet me"})
	for range watchers {
		if gate := <-seen; gate.Step != "spec" {
			t.Errorf("a watcher saw the gate of %q", gate.Step)
		}
	}
	if gate := firstGate(t.Context(), session); gate.Step != "spec" {
		t.Errorf("a watcher that came after the last change saw the gate of %q", gate.Step)
	}
}

func TestTheLastChangeIsSignalledBeforeWatchingEnds(t *testing.T) {
	session := open(t, Target{Dir: newWorkspace(t)})
	decide(t, session, Say{Text: "greet me"})
	firstGate(t.Context(), session)
	changes := session.Watch(t.Context())
	<-changes
	decide(t, session, Order(orders.Rename{Title: "Last words"}))
	if err := session.Close(); err != nil {
		t.Fatal(err)
	}
	for when, changes := range map[string]<-chan struct{}{"before": changes, "after": session.Watch(t.Context())} {
		var title string
		for range changes {
			title = session.State().Title
		}
		if title != "Last words" {
			t.Errorf("a watcher from %s the close ended on the title %q", when, title)
		}
	}
}

func TestARefusedDecisionStopsThoseAfterIt(t *testing.T) {
	session := open(t, Target{Dir: newWorkspace(t)})
	decide(t, session, Say{Text: "greet me"})
	gate := firstGate(t.Context(), session)
	err := session.Decide(t.Context(), Approve{Gate: gate.ID, Except: []string{"absent.txt"}}, Approve{Gate: gate.ID})
	if err == nil || !strings.Contains(err.Error(), "absent.txt is not among the files") {
		t.Errorf("got %v", err)
	}
	if _, open := session.State().Gate(gate.ID); !open {
		t.Error("the gate passed")
	}
}

func TestAResumedSessionKeepsItsGateAndItsRules(t *testing.T) {
	dir := newWorkspace(t)
	first := open(t, Target{Dir: dir})
	decide(t, first, ChangeRules(func(rules *engine.Rules) { rules.Mode = engine.EveryGate }), Say{Text: "greet me"})
	gate := firstGate(t.Context(), first)
	if err := first.Close(); err != nil {
		t.Fatal(err)
	}
	second := open(t, Target{Dir: dir, Resume: Last})
	if mode := second.State().Rules.Mode; second.ID() != first.ID() || mode != engine.EveryGate {
		t.Errorf("%s resumed as %s, with gates at %s", first.ID(), second.ID(), mode)
	}
	decide(t, second, Approve{Gate: gate.ID})
}
