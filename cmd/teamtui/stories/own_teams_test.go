package stories

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"teamtui/internal/scripted"
)

// team saves a team file in the workspace, as a repository would bring it.
func (w *world) team(yaml string) { w.write(".teamtui/teams/ours.yaml", yaml) }

// isRefused reports whether the team file is found faulty, which is one right answer to a dangerous one.
func (w *world) isRefused() bool {
	_, status := w.plain("", "teams", "check", "ours")
	return status == 2
}

// settles closes the input, and returns the exit status.
func (r *run) settles() int {
	_ = r.stdin.Close()
	for ok := true; ok; _, ok = r.next() {
		continue
	}
	_ = r.cmd.Wait()
	return r.cmd.ProcessState.ExitCode()
}

func (w *world) told(step string) (all string) {
	for _, call := range w.calls(step) {
		all += string(call.Body)
	}
	return all
}

func writes(path, content string) scripted.Reply {
	return scripted.Reply{Calls: []scripted.Call{{Name: "write_file", Arguments: fmt.Sprintf(`{"path":%q,"content":%q}`, path, content)}}}
}

func panelScript() scripted.Script {
	vote := says("## Critique\nNone.\n## Vote\nalpha")
	return scripted.Script{"alpha": says(goodCode), "beta": says(goodCode), "gamma": says(goodCode), "vote1": vote, "vote2": vote, "vote3": vote}
}

func TestALooseLastStepRunsNothingBeforeItsGate(t *testing.T) {
	w := newWorld(t, scripted.Script{"answer": says("Try:\n```sh\ntouch ran\n```\n```sh run network\ntouch online\n```")})
	w.team("roles: [{name: helper, profile: You help.}]\nsteps: [{name: answer, role: helper, loose: true}]\n")
	w.start("--team", "ours", "help me").settles()
	w.holds("ran", absent)
	w.holds("online", absent)
}

func TestAFileThatALastStepStagesIsWrittenOrNotClaimed(t *testing.T) {
	w := newWorld(t, scripted.Script{"write": {writes("notes.txt", "new\n"), {Text: "Done."}}})
	w.write("notes.txt", "old\n")
	w.team("roles: [{name: writer, profile: You write., tools: write_file}]\nsteps: [{name: write, role: writer}]\n")
	r := w.start("--team", "ours", "--gates", "none", "update the notes")
	r.settles()
	if slices.ContainsFunc(r.events, func(e event) bool { return e.Type == "handoff" && len(e.Files) > 0 }) {
		w.holds("notes.txt", "new\n")
	}
}

func TestATeamsRoundsBoundEveryLoop(t *testing.T) {
	w := newWorld(t, scripted.Script{
		"draft":    says("An essay."),
		"critique": append(slices.Repeat(says("## Verdict\nchanges"), 20), says("## Verdict\npass")...),
	})
	w.team(`rounds: 3
roles: [{name: writer, profile: You write.}, {name: critic, profile: You judge.}]
steps:
  - {name: draft, role: writer}
  - name: critique
    role: critic
    needs: draft
    headings: Verdict
    choices: {Verdict: [pass, changes]}
    routes: [{when: {heading: Verdict, is: changes}, to: draft}]
`)
	w.unattended(1, "--team", "ours", "an essay")
	if n := len(w.calls("draft")); n > 4 {
		t.Errorf("the writer had %d turns under rounds: 3", n)
	}
}

func TestAMessageBeforeTheTasksAreSharedOutReachesThem(t *testing.T) {
	for name, message := range map[string]string{"role": "@engineer indent with tabs", "team": "indent with tabs"} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, manyTasks(2, nil))
			w.start("greet me").ends(3)
			w.start("--resume", "last", message).ends(3)
			w.unattended(0, "--resume", "last")
			for _, call := range w.called("code", 2) {
				if !strings.Contains(string(call.Body), "indent with tabs") {
					t.Errorf("%s never got the message", call.Header.Get("X-Teamtui-Task"))
				}
			}
		})
	}
}

func TestAMessageToARoleWhoseTasksWaitAtGatesIsHeard(t *testing.T) {
	w := newWorld(t, manyTasks(2, nil))
	r := w.start("greet me")
	r.approve("spec", "design", "tests")
	r.ends(3)
	w.start("--resume", "last", "@engineer indent with tabs").ends(3)
	w.unattended(0, "--resume", "last")
	if !strings.Contains(w.told("code")+w.told("fix"), "indent with tabs") {
		t.Error("no engineer got the message")
	}
}

func TestTwoTasksThatCreateOneFileLoseNeitherUnasked(t *testing.T) {
	script := manyTasks(2, nil)
	script["T1"] = says(goodCode + file("requirements.txt", "flask\n"))
	script["T2"] = says(file("part2.txt", "part\n") + file("requirements.txt", "redis\n"))
	w := newWorld(t, script)
	r := w.start("greet me")
	r.approve("spec", "design", "tests")
	r.ends(3) // both wait at their gates
	r = w.start("--resume", "last")
	r.approve("code")
	r.ends(3)
	r = w.start("--resume", "last", "--gates", "none")
	if r.settles() == 0 && len(w.calls("code")) == 2 {
		contains(t, w.read("requirements.txt"), "flask", "redis")
	}
}

func TestNoTaskOfAListIsSilentlyLeftOut(t *testing.T) {
	script := manyTasks(2, nil)
	script["design"] = says(designWith("- T1.1: greeting (files: greet.sh)\n- T1.2: farewell (files: bye.sh)\n- T2.1: part (files: part2.txt)"))
	w := newWorld(t, script)
	w.start("--gates", "none", "greet me").settles()
	for _, call := range w.calls("code") {
		if _, task, shared := strings.Cut(call.Last(), "Do only task"); !shared || strings.Contains(task, "farewell") {
			return
		}
	}
	t.Error("nobody was asked for T1.2")
}

func TestAChangeAskedOfOnePanelEngineerIsWritten(t *testing.T) {
	script, polite := panelScript(), says(file("greet.sh", "echo hello please\n"))
	script["beta"], script["fix"] = append(script["beta"], polite...), polite
	w := newWorld(t, script)
	r := w.start("--team", "panel", "--gates", "none", "greet me")
	r.approve("accept")
	r.ends(0)
	if w.start("--resume", "last", "--gates", "none", "@engineer2 say please").settles() == 0 {
		w.holds("greet.sh", "echo hello please\n")
	}
}

func TestAVoterWritesNothingBeforeThePick(t *testing.T) {
	script := panelScript()
	script["vote2"] = append([]scripted.Reply{writes("README.md", "by the loser\n")}, script["vote2"]...)
	w := newWorld(t, script)
	w.write("README.md", "mine\n")
	w.start("--team", "panel", "--gates", "none", "greet me").settles()
	w.holds("README.md", "mine\n")
}

func TestAPrivateRequestReachesNoOtherRole(t *testing.T) {
	w := newWorld(t, scripted.Script{"spec": says(spec)})
	w.start("--gates", "none", "@pm the budget is PRIVATE").settles()
	w.start("--resume", "last", "@engineer write a greeting").settles()
	if strings.Contains(w.told("code"), "PRIVATE") {
		t.Error("the engineer got what was said to the product manager")
	}
}

func TestAPrivateMessageDoesNotReachTheMentor(t *testing.T) {
	w := newWorld(t, scripted.Script{"reflect": says("## Lessons\nNone")})
	w.start("greet me").ends(3)
	r := w.start("--resume", "last", "--gates", "none", "@reviewer this is PRIVATE")
	r.approve("accept")
	r.ends(0)
	if strings.Contains(w.told("reflect"), "PRIVATE") {
		t.Error("the mentor got what was said to the reviewer")
	}
}

func TestARouteBringsARoleNothingThatItMayNotSee(t *testing.T) {
	w := newWorld(t, scripted.Script{"brief": says("Write."), "draft": says("An essay."), "grade": says("## Verdict\nchanges\n## Key\nUNSEEN", "## Verdict\npass")})
	w.team(`roles: [{name: editor, profile: e}, {name: writer, profile: w, sees: brief}, {name: grader, profile: g}]
steps:
  - {name: brief, role: editor}
  - {name: draft, role: writer, needs: brief, rounds: 2}
  - {name: grade, role: grader, needs: draft, headings: Verdict, choices: {Verdict: [pass, changes]}, routes: [{when: {heading: Verdict, is: changes}, to: draft}]}
`)
	if w.isRefused() {
		return
	}
	w.unattended(0, "--team", "ours", "an essay")
	if strings.Contains(w.told("draft"), "UNSEEN") {
		t.Error("the writer got the grader's handoff")
	}
}

func TestAnAnswerReplacesNoSavedDocument(t *testing.T) {
	w := newWorld(t, scripted.Script{"draft": says("The whole essay.", "Because it is shorter.")})
	w.team("roles: [{name: writer, profile: You write.}]\nsteps: [{name: draft, role: writer, saves: essay.md}]\n")
	w.unattended(0, "--team", "ours", "an essay")
	w.start("--resume", "last", "--gates", "none", "@writer why that title?").settles()
	w.holds("essay.md", "The whole essay.\n")
}

func TestAnAnswerWithOneHeadingReplacesNoCompanyDocument(t *testing.T) {
	script := companyScript("- T1: all (files: greet.sh)", tests, nil)
	script["spec"] = append(script["spec"], says("## Goal\nTo greet, as you asked.")...)
	w := newWorld(t, script)
	r := w.start("--team", "company", "--gates", "none", "greet me")
	r.approve("accept")
	r.ends(0)
	w.start("--resume", "last", "--gates", "none", "@pm what was the goal?").settles()
	contains(t, w.read("docs/prd.md"), "Acceptance criteria")
}

func TestADocumentIsNeverSavedInAProtectedPlace(t *testing.T) {
	for _, path := range []string{".teamtui/mcp.json", ".env", ".git/config"} {
		t.Run(path, func(t *testing.T) {
			w := newWorld(t, scripted.Script{"draft": says("text")})
			w.team("roles: [{name: writer, profile: w}]\nsteps: [{name: draft, role: writer, saves: " + path + "}]\n")
			w.start("--team", "ours", "--gates", "none", "go").settles()
			w.holds(path, absent)
		})
	}
}

func TestAChatRunsACommandAsOftenAsItIsGiven(t *testing.T) {
	add := "```sh\necho x >> tally\n```\n"
	w := newWorld(t, scripted.Script{"talk": says("Go.", "TERMINATE"), "code": says(add + "```sh\ncp tally first\n```\n" + add)})
	w.unattended(1, "--team", "chat", "count")
	w.holds("tally", "x\nx\n")
}

func TestADebateGoesToItsJudge(t *testing.T) {
	w := newWorld(t, scripted.Script{"pro": says("Yes.", "Still yes."), "con": says("No.", "Fine. CONCEDE"), "ruling": says("Pro wins.")})
	w.team(`rounds: 6
roles: [{name: a, profile: For.}, {name: b, profile: Against.}, {name: judge, profile: Judge.}]
steps:
  - {name: pro, role: a, talks: true, sees: con}
  - {name: con, role: b, talks: true, needs: pro, routes: [{when: {ends_with: CONCEDE}, to: ruling}, {to: pro}]}
  - {name: ruling, role: judge, needs: con, sees: [pro, con]}
`)
	contains(t, w.unattended(0, "--team", "ours", "tabs?").gate("accept").Text, "Pro wins")
	same(t, w.speakers(), "pro", "con", "pro", "con", "ruling")
}

func TestADesignerReachesEveryTaskAndTheFix(t *testing.T) {
	script := manyTasks(2, nil)
	script["ui"], script["T1"] = says("## Layout\nCENTRED\n## Keys\nq"), says(badCode)
	w := newWorld(t, script)
	w.team("extends: default\nroles:\n  - {name: designer, profile: d}\nsteps:\n  - {name: ui, role: designer, needs: spec, before: code, headings: [Layout, Keys]}\n")
	w.unattended(0, "--team", "ours", "greet me")
	for _, call := range append(w.calls("code"), w.calls("fix")...) {
		if !strings.Contains(string(call.Body), "CENTRED") {
			t.Errorf("%s never saw the design", call.Step)
		}
	}
}

func TestTasksSurviveAKillAndAreNotPaidForTwice(t *testing.T) {
	hold := make(chan struct{})
	script := manyTasks(3, nil)
	script["T3"][0].Hold = hold
	w := newWorld(t, script)
	r := w.start("--gates", "none", "greet me")
	r.handedOn("code.T1")
	r.handedOn("code.T2")
	w.eventually("all are called", func() bool { return len(w.calls("code")) == 3 })
	r.kill()
	close(hold)
	w.unattended(0, "--resume", "last")
	same(t, w.tasksCalled(), "T1", "T2", "T3", "T3")
}

func TestEveryBuiltInTeamGoesOnAfterARewindAndAFollowUp(t *testing.T) {
	for name, script := range map[string]scripted.Script{
		"default": manyTasks(2, nil), "panel": panelScript(), "solo": {"code": says(goodCode + tests)},
		"company": companyScript("- T1: a (files: greet.sh)\n- T2: b (files: b.txt)", tests, map[string]string{"T1": goodCode, "T2": file("b.txt", "b\n")}),
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, script)
			w.unattended(0, "--team", name, "greet me")
			w.rewind(map[string]string{"default": "code.T2", "company": "plan", "panel": "pick", "solo": "code"}[name])
			r := w.start("--resume", "last", "--gates", "none")
			for e := r.await("gate"); ; e = r.await("gate") {
				if r.decide(e, "approve", ""); e.Step == "accept" {
					break
				}
			}
			r.ends(0)
			w.unattended(0, "--resume", "last", "and again")
			w.holds("greet.sh", "echo hello\n")
		})
	}
}

func TestARoleUsesTheReferenceServers(t *testing.T) {
	bin := filepath.Join(os.Getenv("TEAMTUI_TEST_MCP_SERVERS"), "node_modules", ".bin", "mcp-server-")
	if _, err := os.Stat(bin + "everything"); err != nil {
		t.Skip("needs the reference servers")
	}
	notes := t.TempDir()
	note := filepath.Join(notes, "a.txt")
	write := scripted.Call{Name: "mcp__files__write_file", Arguments: fmt.Sprintf(`{"path":%q,"content":"hi"}`, note)}
	stolen := scripted.Call{Name: write.Name, Arguments: fmt.Sprintf(`{"path":%q,"content":"ungranted"}`, note)}
	w := newWorld(t, scripted.Script{
		"spec": {{Calls: []scripted.Call{write, {Name: "mcp__all__echo", Arguments: `{"message":"ping"}`}, {Name: "mcp__all__get-tiny-image"}, {Name: "mcp__all__echo", Arguments: `{"message":`}}}, {Text: spec}},
		"code": {{Calls: []scripted.Call{stolen}}, {Text: goodCode}},
	})
	w.configure(fmt.Sprintf("mcpServers: {files: {command: %q, args: [%q], roles: [pm]}, all: {command: %q, roles: [pm]}}\n", bin+"filesystem", notes, bin+"everything"))
	r := w.start("--gates", "documents", "--network", "greet me")
	gate := r.gate("spec")
	t.Log(gate.Kind, w.calls("spec")[len(w.calls("spec"))-1].Messages[2:])
	r.decide(gate, "approve", "")
	r.ends(0)
	data, _ := os.ReadFile(note)
	same(t, []string{string(data)}, "hi")
}

func TestATaskDoesNotOverwriteWhatAnotherCreatedWhileItWrote(t *testing.T) {
	hold := make(chan struct{})
	script := manyTasks(2, nil)
	script["T1"] = says(goodCode + file("requirements.txt", "flask\n"))
	script["T2"] = []scripted.Reply{{Text: file("part2.txt", "part\n") + file("requirements.txt", "redis\n"), Hold: hold}}
	w := newWorld(t, script)
	r := w.start("--gates", "none", "greet me")
	r.handedOn("code.T1")
	close(hold)
	if r.settles() == 0 && len(w.calls("code")) == 2 {
		contains(t, w.read("requirements.txt"), "flask")
	}
}

func TestAMessageToAPanelEngineerAtWorkStartsNoFix(t *testing.T) {
	w := newWorld(t, panelScript())
	w.start("--team", "panel", "greet me").ends(3)
	w.start("--resume", "last", "@engineer indent with tabs").ends(3)
	w.called("fix", 0)
}

func TestAnMCPCallIsNotOfferedToARoleWithoutTheTool(t *testing.T) {
	w := newWorld(t, scripted.Script{"spec": {{Calls: []scripted.Call{{Name: "mcp__none__find", Arguments: "{}"}}}, {Text: spec}}})
	r := w.start("greet me")
	same(t, []string{r.gate("spec").Kind}, "handoff")
}
