package agents

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/grant"
	"teamtui/exec/patch"
	"teamtui/exec/sandbox"
	"teamtui/exec/script"
	"teamtui/exec/verdict"
	"teamtui/exec/workspace"
	"teamtui/internal/settings"
)

func TestMain(m *testing.M) {
	sandbox.Main()
	os.Exit(m.Run())
}

// trier returns a function that runs a script as a trial in an empty workspace.
func trier(t *testing.T) (*Runner, func(string, Trial) verdict.Verdict) {
	s := settings.Settings{Dirs: settings.Dirs{Config: t.TempDir(), Data: t.TempDir(), Cache: t.TempDir()}, CommandTimeout: time.Minute}
	w, err := workspace.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	roles, err := team.Load(team.Default, team.FoldersOf(s.Dirs.Config, w.Dir()))
	if err != nil {
		t.Fatal(err)
	}
	r := Start(s, w, NewSandbox(s, w.Dir()), roles, engine.Rules{})
	t.Cleanup(func() { _ = r.Close() })
	return r, func(text string, trial Trial) verdict.Verdict {
		t.Helper()
		trial.Work.Run.Command, trial.Work.Run.Copy, trial.Work.AllowExposed = reply.Command{Script: text, Check: true}, "trial", true
		v, err := Host{runner: r}.Try(t.Context(), trial)
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

func TestTrialRunsOnItsLayerAndWritesItsFolder(t *testing.T) {
	r, try := trier(t)
	r.secrets.AddKeys([]string{"sk-test-0123456789"})
	folder := workspace.RealPath(t.TempDir())
	trial := Trial{Folder: folder, Before: "OUT=" + script.Quote(folder+"/out"), Sealed: true}
	trial.Work.Layer = []patch.Change{{Path: "a.tap", After: "1..1\nok 1 sk-test-0123456789\n", Created: true}}
	v := try(`cat a.tap; touch "$OUT" stray`, trial)
	if v.Status != verdict.Passed || v.Tests[0].Name != r.secrets.Mask("sk-test-0123456789") {
		t.Errorf("got %+v", v)
	}
	if entries, _ := os.ReadDir(r.workspace.Dir()); len(entries) > 0 {
		t.Errorf("the workspace has %v", entries)
	}
	if _, err := os.Stat(filepath.Join(folder, "out")); err != nil {
		t.Error(err)
	}
	if v := try("sleep 600", Trial{Timeout: time.Second}); v.Status != verdict.Failed || !v.Partial {
		t.Errorf("a hang gave %+v", v)
	}
}

func TestSealedTrialLosesItsOutlets(t *testing.T) {
	r, try := trier(t)
	if r.sandbox.Level() != "namespaces" {
		t.Skip("other levels expose some of these")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	port, folder := fmt.Sprint(listener.Addr().(*net.TCPAddr).Port), workspace.RealPath(t.TempDir())
	for text, g := range map[string]grant.Grant{
		"echo >/dev/tcp/127.0.0.1/" + port:   {Kind: grant.Port, Value: port},
		": >/dev/tcp/127.0.0.1/" + port:      {Kind: grant.Network},
		"touch " + script.Quote(folder+"/a"): {Kind: grant.Folder, Value: folder, Write: true},
	} {
		work := engine.Execute{Run: record.Run{Grants: []grant.Grant{g}}}
		if open, sealed := try(text, Trial{Work: work}), try(text, Trial{Work: work, Sealed: true}); open.Status != verdict.Passed || sealed.Status != verdict.Failed {
			t.Errorf("%s: got %+v, and sealed %+v", text, open, sealed)
		}
	}
}
