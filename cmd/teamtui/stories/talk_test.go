package stories

import (
	"strings"
	"testing"

	"teamtui/internal/scripted"
)

const endlessDebate = `roles:
  - {name: pro, profile: You are for it.}
  - {name: con, profile: You are against it., tools: read_file}
  - {name: judge, profile: You judge.}
steps:
  - {name: pro, role: pro, talks: true, sees: con, rounds: 1}
  - {name: con, role: con, talks: true, needs: pro, routes: [{to: pro}]}
  - {name: verdict, role: judge, needs: con, sees: [pro, con], headings: [胜方]}
`

func debaters(t *testing.T) *world {
	return newWorld(t, scripted.Script{
		"pro": says("P1", "P2", "P3"), "con": says("C1", "C2", "C3"), "verdict": says("## 胜方\n反方\n## Reasons\nIt was briefer."),
	})
}

func TestADebateReachesAcceptanceWithItsVerdictAndNoTalkOfCode(t *testing.T) {
	w := debaters(t)
	w.write("go.mod", "module x\n")
	w.write("x_test.go", "package x\n")
	r := w.start("--team", "debate", "Cities should ban cars")
	r.ends(0)
	same(t, w.speakers(), "pro", "con", "pro", "con", "pro", "con", "verdict")
	same(t, r.gateSteps(), "accept")
	if text := r.gate("accept").Text; !strings.HasPrefix(text, "## 胜方\n反方") {
		t.Errorf("acceptance does not start with the verdict:\n%s", text)
	}
	contains(t, w.calls("pro")[2].Prompt, "C1", "C2", "round 3 of 3")
	contains(t, w.calls("verdict")[0].Prompt, "P1", "C1", "P2", "C2", "P3", "C3")
	for _, call := range w.model.Requests() {
		lacks(t, call.Prompt, "bash", "sandbox", "file", " test", "folder")
	}
	id := r.events[0].ID
	accepting := w.start("--resume", id)
	accepting.approve("accept")
	accepting.ends(0)
	for _, format := range [][]string{nil, {"--json"}, {"--html"}} {
		export, _ := w.plain("", append([]string{"sessions", "export", id}, format...)...)
		contains(t, export, "It was briefer.")
		lacks(t, strings.ToLower(export), "evidence", "check")
	}
}

func TestAnEndlessLoopIsNamedAndHandedBackAndTheJudgeCanEndIt(t *testing.T) {
	w := debaters(t)
	w.write("endless.yaml", endlessDebate)
	said, status := w.plain("", "teams", "check", "endless.yaml")
	if contains(t, said, `endless.yaml:8: step "verdict" is never reached`); status != 0 {
		t.Errorf("exit status %d, though the team can run", status)
	}
	r := w.unattended(1, "--team", "endless.yaml", "城市应该禁止汽车")
	contains(t, r.stopReason(), "Handed back to you")
	w.unattended(0, "--resume", r.events[0].ID, "@judge decide")
	same(t, w.speakers(), "pro", "con", "pro", "con", "verdict")
	contains(t, w.calls("verdict")[0].Prompt, "P2", "C2", "## 胜方", "in Chinese")
	lacks(t, w.calls("verdict")[0].Prompt, "English", "endless.yaml")
	contains(t, w.calls("con")[0].Prompt, "endless.yaml")
	lacks(t, w.calls("con")[0].Prompt, "bash")
}

func TestAJudgeThatOnlyARouteLeadsToHasTheLastWord(t *testing.T) {
	w := debaters(t)
	w.team(strings.NewReplacer("{to: pro}", "{to: pro, until_round: 2}, {to: verdict}", "needs: con,", "on_demand: true,").Replace(endlessDebate))
	text := w.unattended(0, "--team", "ours", "Ban cars").gate("accept").Text
	contains(t, text, "It was briefer.")
	lacks(t, text, "C2")
	r := w.start("--team", "ours", "--gates", "every", "Ban cars")
	r.ends(3)
	w.start("--resume", r.events[0].ID, "@judge decide").gate("verdict")
	same(t, w.speakers(), "pro", "con", "pro", "con", "verdict", "pro", "verdict")
}

func TestTheDebatesDemoPlaysToItsVerdictInChinese(t *testing.T) {
	output, status := inChinese(t).plain("", "demo", "debate")
	if status != 0 {
		t.Fatalf("exit %d:\n%s", status, output)
	}
	contains(t, output, "五个人的团队", "注意力是稀缺的", "## 胜方\n正方")
	lacks(t, output, "«", "review")
}
