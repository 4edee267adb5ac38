package stories

import (
	"encoding/json"
	"strings"
	"testing"

	"teamtui/internal/scripted"
)

func (w *world) teams(wantStatus int, args ...string) string {
	w.t.Helper()
	output, status := w.plain("", append([]string{"teams"}, args...)...)
	if status != wantStatus {
		w.t.Errorf("teams %q exited %d, want %d:\n%s", args, status, wantStatus, output)
	}
	return output
}

func TestAScaffoldedTeamWorks(t *testing.T) {
	w := newWorld(t, scripted.Script{"ui": says("## Layout\nOne teal line.\n## Keys\nEnter greets.")})
	contains(t, w.teams(0, "new", "界面"), w.home)
	contains(t, w.teams(0, "check", "界面"), "界面 is valid")
	contains(t, w.teams(0, "show", "界面"), "Designer writes Layout, Keys")
	w.unattended(0, "--team", "界面", "greet me")
	prompt, _ := json.Marshal(w.called("code", 1))
	contains(t, string(prompt), "One teal line.")
}

func TestANewTeamOverwritesNothing(t *testing.T) {
	w := newWorld(t, nil)
	w.teams(0, "new", "ours", "--here")
	w.holds(".teamtui/teams/team.schema.json", w.teams(0, "schema"))
	w.write(".teamtui/teams/ours.yaml", "extends: default")
	contains(t, w.teams(2, "new", "Ours", "--here"), "already")
	w.holds(".teamtui/teams/ours.yaml", "extends: default")
	contains(t, w.teams(2, "new", "default"), "built-in")
	contains(t, w.teams(2, "new", "../x"), "cannot be a team's name")
}

func TestAnExampleGivesWayToATeamOfItsName(t *testing.T) {
	w := newWorld(t, nil)
	w.teams(0, "new", "town")
	contains(t, w.teams(0, "show", "town"), "Designer")
	w.write(".teamtui/teams/Debate.yaml", "extends: debate\nabout: Our own rules")
	contains(t, w.teams(0, "show", "debate"), "Our own rules", "Judge")
	lacks(t, w.teams(0), "hidden", "broken")
}

func TestABrokenTeamIsReportedBeforeAnyCall(t *testing.T) {
	w := newWorld(t, nil)
	w.write(".teamtui/teams/default.yaml", "extends: default")
	w.write(".teamtui/teams/bad.yaml", "extends: default\nrolez: []\ngates: none\n")
	const first, second = `.teamtui/teams/bad.yaml:2: unknown key "rolez"; did you mean "roles"?`, ".teamtui/teams/bad.yaml:3: a team file cannot set `gates`"
	contains(t, strings.Join(strings.Fields(w.teams(0)), " "), "bad workspace broken: "+first, "default workspace hidden by the built-in team")
	contains(t, "\n"+w.teams(2, "check", "bad"), "\n"+first+"\n"+second)
	contains(t, w.unattended(2, "--team", "bad", "greet me").stderr.String(), first, second)
	if len(w.model.Requests()) > 0 {
		t.Error("the model was called")
	}
}
