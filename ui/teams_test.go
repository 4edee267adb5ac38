package ui

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	osexec "os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/agents/orders"
	"teamtui/internal/scripted"
)

func file(path, content string) string { return "```sh path=" + path + "\n" + content + "\n```\n" }

// withTasks is a large job whose first task writes the program. The last task needs the first.
func withTasks(n int) scripted.Script {
	script, tasks := scripted.Script{"spec": says(strings.Replace(spec, "small", "large", 1))}, "- T1: greet (files: greet.sh)\n"
	script["T1"] = says(file("greet.sh", "echo hello"))
	for i := 2; i <= n; i++ {
		path, needs := fmt.Sprintf("part%d.sh", i), ""
		if i == n {
			needs = "; needs: T1"
		}
		tasks += fmt.Sprintf("- T%d: write 贪吃蛇 %d (files: %s%s)\n", i, i, path, needs)
		script[fmt.Sprint("T", i)] = says(file(path, fmt.Sprint("echo part ", i)))
	}
	script["design"] = says("## Stack\nsh\n## Modules\nm\n## Interfaces\ni\n## Tasks\n" + tasks)
	return script
}

func panelScript() scripted.Script {
	vote := func(name string) []scripted.Reply { return says("## Critique\nSome are curt.\n## Vote\n" + name) }
	return scripted.Script{
		"alpha": says(file("greet.sh", "echo bye")), "beta": says(file("greet.sh", "echo hello b")), "gamma": says(file("greet.sh", "echo hello g")),
		"vote1": vote("alpha"), "vote2": vote("alpha"), "vote3": vote("gamma"),
	}
}

func chatScript() scripted.Script {
	return scripted.Script{"talk": says("Go.", "Enough. TERMINATE"), "code": says("```sh\nfalse\n```"), "manage": says("## Next\nengineer")}
}

func (a *screen) toTasks() *screen {
	a.t.Helper()
	a.send("greet me").shows("Product manager → design").press("tab", "a").shows("Architect → code")
	return a.press("ctrl+]", "tab", "a")
}

func TestTheBoardShowsTasksAndLeadsToTheirPanes(t *testing.T) {
	script := withTasks(4)
	script["tests"], script["T1"] = never, []scripted.Reply{{Text: "thinking of a greeting", Hold: make(chan struct{})}}
	a := start(t, script).send("/tasks").shows("There are no tasks").send("/gates none").send("greet me")
	a.shows("code 2/4 ●", "Engineer T1 ●", "└ · T4", "waits for T1", "part4.sh").hides("Engineer T4")
	a.press("ctrl+t").shows("to its pane").press("down").shows("Starts after T1.").press("down", "enter").shows("┏ Engineer T2 ✓", "echo part 2")
	a.press("i", "@qa @engineer.t").shows("@engineer.T3").press("ctrl+c").send("/usage").shows("architect").hides("engineer.T").hides("mentor")
}

func TestTasksLeaveTheScreenWithARewind(t *testing.T) {
	a := start(t, withTasks(3)).toAcceptance().shows("code 3/3 ✓").press("ctrl+t", "g", "enter").shows("┏ Engineer T1")
	a.press("ctrl+r", "kkkkkkkkkk").shows("gate of spec").press("enter", "y").shows("Rewound").hides("T1").hides("Tasks")
}

func TestTheNextJobTakesTheFocusFromATask(t *testing.T) {
	m := newTestModel(t, withTasks(3))
	settle(t, m, engine.SetRules{Rules: engine.Rules{Mode: engine.NoGates, AllowExposed: true}})
	settle(t, m, orders.Say{Text: "greet me"})
	typeInto(m, "ctrl+t", "enter", "z")
	settle(t, m, engine.Approve{Gate: m.gates.Gate().ID})
	settle(t, m, orders.Say{Text: "@pm why?"})
	if screen := m.View().Content; m.focus != nil || strings.Contains(screen, "Engineer T1") {
		t.Errorf("the task's pane stays:\n%s", screen)
	}
}

func TestHandoffsAreApprovedTogether(t *testing.T) {
	script, late := withTasks(4), make(chan struct{})
	script["tests"], script["T3"][0].Hold = never, late
	script["T2"][0].Text += "```sh run\ntouch set-up\n```"
	a := start(t, script).toTasks().shows("gate 1 of 2").press("tab", "t").shows("Engineer T1 + Engineer T2", "approve both", "+ greet.sh", "$ touch set-up", "echo part 2")
	close(late)
	a.press("a").wrote("greet.sh", "echo hello\n").wrote("set-up", "").shows("code 2/4 ◆", "gate 1 of 2").lacks("part3.sh")
}

func TestAHeldChangedOrLaterGateIsNotApprovedTogether(t *testing.T) {
	m := newTestModel(t, withTasks(5))
	gateOf := func(step string) engine.Gate {
		return m.state.Gates[slices.IndexFunc(m.state.Gates, func(gate engine.Gate) bool { return gate.Step == step })]
	}
	settle(t, m, orders.Say{Text: "greet me"})
	for _, step := range []string{"spec", "design", "tests"} {
		settle(t, m, engine.Approve{Gate: gateOf(step).ID})
	}
	if err := os.WriteFile(filepath.Join(m.Session.Settings().Workspace, "part2.sh"), []byte("mine\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	settle(t, m, engine.Approve{Gate: gateOf("code.T2").ID}) // the conflict holds it
	typeInto(m, "tab", "t")
	settle(t, m, engine.Approve{Gate: gateOf("code.T1").ID}) // T5 follows it
	time.Sleep(gateGuard)
	// The screen has not drawn this version when the key comes.
	if err := m.Session.Decide(t.Context(), app.Order(engine.Revise{Gate: gateOf("code.T3").ID, Handoff: gateOf("code.T3").Handoff.WithPart(1, "unseen\n")})); err != nil {
		t.Fatal(err)
	}
	typeInto(m, "a")
	<-m.orders.last
	var waiting []string
	for _, gate := range m.Session.State().Gates {
		waiting = append(waiting, gate.Step)
	}
	if slices.Sort(waiting); !slices.Equal(waiting, []string{"code.T2", "code.T3", "code.T5"}) {
		t.Errorf("%q wait", waiting)
	}
}

func TestTheHumanPicksAmongCandidates(t *testing.T) {
	a := start(t, panelScript(), teamVariable+"=panel").shows("teamtui · panel").send("/gates documents").send("greet me").shows("Product manager →").press("tab", "a")
	a.shows("3 handoffs together").calmly().press("ctrl+]", "tab", "a")
	a.shows("Take gamma?", "Engineer 2 · scripted", "✗ 0 of 1 test  2 votes", "echo bye", "echo hello b", "Some are curt.").lacks("greet.sh")
	a.press("ctrl+]", "tab", "0").shows("on a copy with gamma").press("ctrl+]")
	a.press("tab", "left").shows("Take beta?").Resize(80, 24)
	a.hides("echo bye").shows("▸ beta", "gamma", "echo hello b").press("a").wrote("greet.sh", "echo hello b\n")
}

func TestTheHumanPicksAChatsSpeaker(t *testing.T) {
	a := start(t, chatScript(), teamVariable+"=chat").shows("talk ⇄ code ⇄ executor ⇄ manage → accept").send("do it").shows("Transcript")
	for _, gate := range []string{"Product manager → code", "Engineer → executor", "executor → manage"} {
		a.shows(gate).press("ctrl+]", "tab", "a")
	}
	a.shows("write to @pm or @engineer").press("ctrl+]").send("@pm stop here").asked("talk", "stop here").hides("Manager → code")
}

func TestAnAddedRoleGetsAPaneAndPrivateMessages(t *testing.T) {
	a := start(t, scripted.Script{"guard": says("No holes.")}).toSpecGate().send("/role qa twice").shows("has a role or a step called qa", "› /role qa twice")
	a.press("ctrl+c").send("/role guard You look for holes").shows("6 guard").press("@qa @gu", "tab").send("look").shows("No holes.", "· guard")
	a.send("/team").shows("The team", "Roles", "guard")
}

func TestLessonsAreKeptUsedEditedAndForgotten(t *testing.T) {
	a := start(t, scripted.Script{"reflect": says("## Lessons\n- pm (project, 3): Greet warmly.\n- qa (user, 1): Test the tone.")})
	if output, err := osexec.Command("git", "-C", a.dir, "init").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	a.send("/memory").shows("no lessons yet").press("ctrl+c").toSpecGate().hides("Mentor").hides("reflect")
	a.send("/gates none").press("tab", "r").send("warmer").shows("Accept the work?").press("ctrl+]", "tab", "ctrl+y")
	a.shows("Keep these lessons?", "6 Mentor", "→ reflect ◆", "You accepted the work. Ctrl-S").press("ctrl+]", "tab", "a").shows("Kept 2 lessons", "reflect ✓")
	a.send("/memory").shows("2 of 2", "everywhere", "this project").press("WARM").shows("1 of 2").press("enter", " Always.", "ctrl+s").shows("Lessons", "warmly. Always.")
	a.press("ctrl+u", "tone", "ctrl+x", "n", "ctrl+x").shows("Forget this lesson").press("y").shows("0 of 1", "No lesson matches.")
	a.press("ctrl+c").send("/gates every").send("greet again").shows(specGate).press("tab", "1", "z").shows("Lessons used:", "– Greet warmly. Always.")
}

func TestAnMCPCallWaitsAtAGate(t *testing.T) {
	server, home := sdk.NewServer(&sdk.Implementation{Name: "docs"}, nil), t.TempDir()
	sdk.AddTool(server, &sdk.Tool{Name: "find"}, func(_ context.Context, _ *sdk.CallToolRequest, in struct{ Query string }) (*sdk.CallToolResult, any, error) {
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: "found " + in.Query}}}, nil, nil
	})
	site := httptest.NewServer(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil))
	t.Cleanup(site.Close)
	if err := os.WriteFile(filepath.Join(home, "mcp.json"), fmt.Appendf(nil, `{"mcpServers": {"docs": {"url": %q, "roles": ["pm"]}}}`, site.URL), 0o600); err != nil {
		t.Fatal(err)
	}
	call := func(query string) scripted.Reply {
		return scripted.Reply{Calls: []scripted.Call{{Name: "mcp__docs__find", Arguments: `{"Query":"` + query + `"}`}}}
	}
	a := start(t, scripted.Script{"spec": {call("**one**"), call("two"), {Text: spec}}}, "TEAMTUI_HOME="+home).send("greet me")
	a.shows("asks to call mcp__docs__find", `"Query": "**one**"`, "outside the sandbox", "A always this tool")
	a.press("tab", "A").asked("spec", "found two").shows(specGate, "always: mcp__docs__find")
}

func TestADocumentSaysWhereItIsSaved(t *testing.T) {
	prd := "## User stories\nu\n## Competitive analysis\nc\n" + spec
	a := start(t, scripted.Script{"spec": says(prd), "design": never}, teamVariable+"=company").send("greet me")
	a.shows("teamtui · company", "saved as docs/prd.md").press("tab", "a").wrote("docs/prd.md", prd+"\n")
}

func TestADebateEndsWithItsVerdictAndOneKeyAcceptsIt(t *testing.T) {
	script := scripted.Script{"pro": says("Yes."), "con": says("No."), "verdict": says("## Winner\ncon\n## Reasons\nIt was briefer.")}
	a := start(t, script, teamVariable+"=debate").shows("Two sides argue a motion", "pro ⇄ con → verdict").hides("tests")
	a.send("/gates changes").send("Cities should ban cars").shows("Accept the work?", "It was briefer.", "Con round 3").hides("check").hides("✗").hides("Review")
	a.press("tab").calmly().press("ctrl+y").shows("You accepted the work.")
}

func TestASpeakersAnswerIsNotCoveredByAcceptance(t *testing.T) {
	script := scripted.Script{"pro": says("Yes.", "Yes.", "Yes.", "I stand by it."), "con": says("No."), "verdict": says("## Winner\ncon\n## Reasons\nIt was briefer.")}
	a := start(t, script, teamVariable+"=debate")
	a.Resize(80, 24)
	a.send("/gates changes").send("Cities should ban cars").shows("Accept the work?")
	a.send("@pro are you convinced?").shows("I stand by it.", "◆ Gate").press("tab").shows("Accept the work?")
}

func TestTheEngineersAnswerIsNotCoveredByAcceptance(t *testing.T) {
	a := start(t, scripted.Script{"code": says(code, "Since it is the shortest way.")}).toAcceptance()
	a.Resize(80, 24)
	a.send("@engineer why echo?").shows("Since it is the shortest way.", "◆ Gate").press("tab").shows("Accept the work?")
}

func TestEveryTeamFillsTheScreenExactly(t *testing.T) {
	for name, story := range map[string]struct {
		script scripted.Script
		passes int // gates, oldest first
		keys   []string
	}{
		"default": {withTasks(40), 2, []string{"ctrl+t", "G", "enter", "ctrl+]", "tab", "tab", "t"}},
		"company": {nil, 0, []string{"/team", "enter"}},
		"panel":   {panelScript(), 9, []string{"tab", "j", "d"}},
		"chat":    {chatScript(), 3, []string{"tab"}},
		"solo":    {scripted.Script{"code": says(code + "\n" + tests)}, 2, []string{"tab"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv(teamVariable, name)
			m := newTestModel(t, story.script)
			settle(t, m, orders.Say{Text: "greet me"})
			for i := 0; i < story.passes && !isPick(m); i++ {
				settle(t, m, engine.Approve{Gate: m.state.Gates[0].ID})
			}
			checkSizes(t, "the gate", m)
			for _, key := range story.keys {
				typeInto(m, key)
				checkSizes(t, "the screen after "+key, m)
			}
		})
	}
}

func TestTabsFollowTheFlowAndShortenToFit(t *testing.T) {
	t.Setenv(teamVariable, "company")
	m := newTestModel(t, scripted.Script{"spec": says("## User stories\nu\n## Competitive analysis\nc\n" + spec)})
	settle(t, m, orders.Say{Text: "greet me"})
	if name := m.roles[2].Role.Name; name != "project_manager" {
		t.Errorf("the third pane is that of %s", name)
	}
	m.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
	if tabs := ansi.Strip(m.layout.header[2]); !strings.Contains(tabs, "1 pm ◆  2 arch…    3 proj…") || !strings.Contains(tabs, "◆ Gate") {
		t.Errorf("the tabs are %q", tabs)
	}
}
