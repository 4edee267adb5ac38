package stories

import (
	"slices"
	"strings"
	"testing"

	"teamtui/internal/scripted"
)

func TestEveryHandoffWaitsAndNothingHappensBeforeItsGate(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": says(badCode + command("echo ready > set-up.txt"))})
	r := w.start("--gates", "every", "greet me")
	r.approve("spec")
	code := r.gate("code")
	same(t, code.Files, "greet.sh")
	same(t, code.Commands, "echo ready > set-up.txt")
	tests := r.gate("tests")
	w.holds("greet.sh", absent)
	w.holds("set-up.txt", absent)
	r.decide(code, "approve", "")
	r.decide(tests, "approve", "")
	report := r.gate("check")
	contains(t, report.Text, "0 of 1 check passed")
	w.called("fix", 0)
	r.decide(report, "approve", "")
	r.approve("fix", "check", "review")
	acceptance := r.gate("accept")
	contains(t, acceptance.Text, "**AC1** passed", "seen to fail", "greet.sh", "cost unknown")
	r.decide(acceptance, "approve", "")
	r.await("accepted")
	r.ends(0)

	w.holds("set-up.txt", "ready\n")
	contains(t, w.called("fix", 1)[0].Last(), "sh test_greet.sh", "grep hello")
	review := w.called("review", 1)[0].Last()
	contains(t, review, "greet me", "echo hello", "1 of 1 check passed")
	lacks(t, review, "echo goodbye", "0 of 1")
}

func TestASmallTaskTakesFourCallsAndCodeAndTestsAreWrittenAtOnce(t *testing.T) {
	hold := make(chan struct{})
	w := newWorld(t, scripted.Script{"code": {{Text: goodCode, Hold: hold}}, "tests": {{Text: tests, Hold: hold}}})
	r := w.start("--gates", "none", "写一个问候程序")
	w.eventually("both are called", func() bool { return len(w.calls("code"))+len(w.calls("tests")) == 2 })
	close(hold)
	r.ends(0)
	same(t, r.gateSteps(), "accept")
	var roles []string
	for _, request := range w.model.Requests() {
		roles = append(roles, request.Role)
		contains(t, request.Messages[0].Content+request.Last(), "写一个问候程序", "中文")
	}
	slices.Sort(roles)
	same(t, roles, "engineer", "pm", "qa", "reviewer")
	lacks(t, string(w.calls("tests")[0].Body), "echo hello")
}

func TestTheArchitectJoinsLargeWork(t *testing.T) {
	design := "## Stack\nsh\n## Modules\ngreet.sh\n## Interfaces\nnone\n## Tasks\n- T1: greet (files: greet.sh)"
	w := newWorld(t, scripted.Script{"spec": says(strings.Replace(spec, "small", "**Large**", 1)), "design": says(design)})
	r := w.start("--gates", "documents", "greet me")
	r.approve("spec", "design")
	r.ends(0)
	same(t, r.gateSteps(), "spec", "design", "accept")
	contains(t, w.called("code", 1)[0].Last(), "T1: greet")
	contains(t, w.called("tests", 1)[0].Last(), "T1: greet")
}

func TestTheNextRoleGetsTheEditedVersion(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": says(badCode + file("notes.txt", "x\n"))})
	r := w.start("--gates", "every", "greet me")
	gate := r.gate("spec")
	r.decide(gate, "edit", strings.Replace(gate.Text, "it prints hello", "it is very brief", 1))
	code := r.gate("code")
	r.decide(code, "edit", file("../out.sh", "x\n"))
	contains(t, r.await("error").Message, "outside the workspace")
	r.decide(code, "edit", file("greet.sh", "echo hello there\n"))
	gate = r.gate("tests")
	r.decide(gate, "edit", strings.Replace(gate.Text, "sh test_greet.sh", "sh test_greet.sh && echo mine", 1))
	gate = r.gate("check")
	contains(t, gate.Text, "hello there\nmine")
	r.decide(gate, "edit", "All fine, says the developer.")
	r.approve("review")
	contains(t, r.gate("accept").Text, "it is very brief")
	r.ends(0)

	w.holds("notes.txt", absent)
	prompt := w.called("code", 1)[0].Last()
	contains(t, prompt, "it is very brief")
	lacks(t, prompt, "polite")
	contains(t, w.called("review", 1)[0].Last(), "echo hello there", "All fine, says the developer.")
}

func TestARejectionReachesItsAuthorAndTheConversationOnlyGrows(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": says(badCode+file("extra.sh", "x\n"), goodCode)})
	r := w.start("greet me")
	r.approve("spec")
	r.decide(r.gate("code"), "reject", "不要 extra.sh")
	same(t, r.gate("code").Files, "greet.sh")
	r.ends(3)
	calls := w.called("code", 2)
	contains(t, calls[1].Last(), "不要 extra.sh")
	if !slices.Equal(calls[0].Messages, calls[1].Messages[:len(calls[0].Messages)]) {
		t.Error("the second request does not start with the first")
	}
}

func TestAlwaysApprovesOnlyItsOwnStep(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": says(badCode)})
	r := w.start("--gates", "every", "greet me")
	r.approve("spec", "code", "tests")
	r.decide(r.gate("check"), "always", "")
	r.approve("fix", "review")
	r.ends(0)
	same(t, r.gateSteps()[3:], "check", "fix", "review", "accept")
}

func TestAReviewThatAsksForChangesIsFixedAndCheckedAgain(t *testing.T) {
	w := newWorld(t, scripted.Script{
		"review": says("## 结论\n需要修改\n## 发现\n- greet.sh is curt: `echo hello`", passingReview),
		"fix":    says(file("greet.sh", "echo hello, please\n")),
	})
	w.unattended(0, "greet me")
	contains(t, w.called("fix", 1)[0].Last(), "greet.sh is curt")
	contains(t, w.called("review", 2)[1].Last(), "hello, please")
}

func TestADisputeGoesToQA(t *testing.T) {
	wrong := file("test_greet.sh", "sh greet.sh | grep bonjour\n") + check("sh test_greet.sh")
	w := newWorld(t, scripted.Script{"tests": says(wrong, testFile), "fix": says("## Dispute\nThe spec says hello. test_greet.sh wants French, which \"greet me\" does not.")})
	w.unattended(0, "greet me")
	contains(t, w.called("tests", 2)[1].Last(), "The spec says hello.")
}

func TestWorkSentBackFromAcceptanceComesBackToIt(t *testing.T) {
	w := newWorld(t, scripted.Script{"fix": says(file("greet.sh", "echo hello, world\n"))})
	r := w.start("--gates", "none", "greet me")
	r.decide(r.gate("accept"), "reject", "greet the world")
	r.approve("accept")
	r.ends(0)
	contains(t, w.called("fix", 1)[0].Last(), "greet the world")
	contains(t, w.called("review", 2)[1].Last(), "greet the world", "hello, world")
}

func TestStandingRulesDoNotReachTheNetwork(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": says(goodCode + "```sh run network\necho fetched > got.txt\n```")})
	same(t, w.unattended(3, "greet me").gateSteps(), "code")
	w.holds("got.txt", absent)
	w.unattended(0, "--resume", "last", "--network")
	w.holds("got.txt", "fetched\n")
}

func TestAMessageToOneRoleIsOneCallAndOneGate(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": says("README.md\n```\n<<<<<<< SEARCH\nHelo\n=======\nHello\n>>>>>>> REPLACE\n```")})
	w.write("README.md", "\ufeffHelo\r\nworld")
	r := w.start("@engineer fix the typo in README")
	r.approve("code")
	r.await("accepted")
	r.ends(0)
	same(t, r.gateSteps(), "code")
	if requests := w.model.Requests(); len(requests) != 1 || !strings.Contains(requests[0].Last(), "Helo") {
		t.Errorf("want one call that shows the README, got %d", len(requests))
	}
	w.holds("README.md", "\ufeffHello\r\nworld")
}

func TestAStandingRuleNeverEndsASession(t *testing.T) {
	w := newWorld(t, nil)
	same(t, w.unattended(1, "@engineer write the greeter").gateSteps(), "accept")
}

func TestAQuestionWaitsForItsAnswer(t *testing.T) {
	w := newWorld(t, scripted.Script{"spec": says("In which language?", spec)})
	gate := w.unattended(3, "greet me").gate("spec")
	if gate.Text != "In which language?" || gate.Role != "pm" {
		t.Errorf("got the gate %+v", gate)
	}
	w.unattended(0, "--resume", "last", "English")
	contains(t, w.called("spec", 2)[1].Last(), "English")
	contains(t, w.called("code", 1)[0].Last(), "English")
}

func TestToolsStageOneChangeAndARunCallPassesAGate(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": {
		{Calls: []scripted.Call{{Name: "search", Arguments: `{"pattern":"good"}`}, {Name: "read_file", Arguments: `{"path":".env"}`}}},
		{Calls: []scripted.Call{
			{Name: "edit_file", Arguments: `{"path":"greet.sh","old":"goodbye","new":"hello"}`},
			{Name: "run", Arguments: `{"command":"sh greet.sh | tr a-z A-Z"}`},
			{Name: "write_file", Arguments: `{"path":"NOTES","content":"done\n"}`},
		}},
		{Text: "It greets now."},
	}})
	w.write("greet.sh", "echo goodbye\n")
	w.write(".env", "SECRET=goodness\n")
	r := w.start("--gates", "every", "@engineer make it greet")
	gate := r.gate("code")
	same(t, gate.Files)
	same(t, gate.Commands, "sh greet.sh | tr a-z A-Z")
	w.holds("greet.sh", "echo goodbye\n")
	r.decide(gate, "approve", "")
	same(t, r.gate("code").Files, "greet.sh", "NOTES")
	w.holds("greet.sh", "echo goodbye\n")
	r.ends(3)
	body := string(w.called("code", 3)[2].Body)
	contains(t, body, "greet.sh:1: echo goodbye", "protected", "HELLO")
	lacks(t, body, "goodness")
}

func TestTheHumansChangeSurvivesAnApproval(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": says(file("list.txt", "ONE\ntwo\nthree\nfour\n"))})
	w.write("list.txt", "one\ntwo\nthree\nfour\n")
	r := w.start("@engineer shout the first line of list.txt")
	gate := r.gate("code")
	w.write("list.txt", "one\ntwo\nthree\nmine\n")
	r.decide(gate, "approve", "")
	gate = r.gate("code")
	contains(t, gate.Text, "ONE\ntwo\nthree\nmine")
	w.write("list.txt", "uno\ntwo\nthree\nmine\n")
	r.decide(gate, "approve", "")
	contains(t, r.gate("code").Notice, "conflict")
	r.ends(3)
	w.holds("list.txt", "uno\ntwo\nthree\nmine\n")
}

func TestEditingAHandoffAppliesNoDiffInItsProse(t *testing.T) {
	const quoted = "This was not done:\n\n```diff\n--- a/old.txt\n+++ b/old.txt\n@@ -1 +1 @@\n-mine\n+lost\n```\n\n"
	w := newWorld(t, nil)
	w.write("old.txt", "mine\n")
	r := w.start("@engineer greet me")
	r.decide(r.gate("code"), "edit", quoted+file("greet.sh", "echo hi\n"))
	r.ends(0)
	w.holds("greet.sh", "echo hi\n")
	w.holds("old.txt", "mine\n")
}
