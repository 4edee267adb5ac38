package agents

import (
	"testing"

	"teamtui/agents/engine"
	"teamtui/agents/orders"
	"teamtui/agents/team"
	"teamtui/exec/workspace"
	"teamtui/internal/settings"
)

func TestContainerIsKeptAsLongAsItsSession(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	s := settings.Settings{Dirs: settings.Dirs{Config: t.TempDir(), Data: t.TempDir(), Cache: t.TempDir()}}
	s.Sandbox, s.SandboxImage = "podman", "python"
	w, err := workspace.Open(t.TempDir())
	must(err)
	roles, err := team.Load(team.Default, team.FoldersOf(s.Dirs.Config, w.Dir()))
	must(err)
	r := Start(s, w, NewSandbox(s, w.Dir()), roles, engine.Rules{Mode: engine.EveryGate})
	r.pause() // so that no model is called
	want := func(when string, want Container) {
		t.Helper()
		if got, err := ContainerOf(s.Dirs, r.ID()); got != want || err != nil {
			t.Errorf("%s: got %v (%v), want %v", when, got, err, want)
		}
	}
	want("before a request", Container{})
	must(r.Send(orders.Say{Text: "greet me"}))
	must(r.Close())
	want("once stored", Container{"podman", "python"})
	summary, err := Sessions(s.Dirs).Find(r.ID())
	must(err)
	must(Delete(s.Dirs, summary))
	want("once deleted", Container{})
}
