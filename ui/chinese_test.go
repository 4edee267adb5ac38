package ui

import (
	"html"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/agents/orders"
	"teamtui/internal/locale/localetest"
	"teamtui/internal/scripted"
	"teamtui/ui/headless"
)

// inScripts are the words of the code below, and the name of the model.
const inScripts = "scripted sh bash echo grep false assert print sum list int"

// chineseScript is a model that writes English only where a prompt tells it to. Its first code is wrong, as are two calls and a reply, and the review has findings.
func chineseScript(team string) scripted.Script {
	const (
		criteria = "## Interface\n`sh 问候.sh`\n## Acceptance criteria\n- AC1: 输出你好 (kept)\n- AC2: 语气亲切 (human)\n"
		check    = "```sh check AC1\nsh test_问候.sh\n```\n"
	)
	good, bad := "写好了。\n"+file("问候.sh", "echo 你好")+"## Run\n`sh 问候.sh`", file("问候.sh", "echo 再见")
	tests := file("test_问候.sh", "sh 问候.sh | grep 你好") + check
	looks := scripted.Reply{Calls: []scripted.Call{
		{Name: "list_files", Arguments: "{}"}, {Name: "read_file", Arguments: `{"path":"没有.md"}`}, {Name: "read_file", Arguments: `{"path":"../外面"}`},
	}}
	vote := says("## Critique\n都很简短。\n## Vote\nbeta")
	script := scripted.Script{
		"spec": append([]scripted.Reply{looks}, says("## Goal\n问候。\n## Features\n- P0 问候\n"+criteria+"## Size\nsmall")...),
		"code": running(bad, "echo 试试; false"), "tests": says(tests), "fix": says(good, file("问候.sh", "echo 你好！")),
		"review":  says("## Findings\nNone.", "## Findings\n1. 问候.sh:1: 缺少标点。\n   ```sh\n   false\n   ```\n2. 问候.sh: 可以更热情。\n## Verdict\nchanges", "## Findings\nNone.\n\n## Verdict\n\npass"),
		"reflect": says("## Lessons\n- engineer (project, 2): 先运行再交接。"),
		"alpha":   says(bad), "beta": says(good), "gamma": says(good), "vote1": vote, "vote2": vote, "vote3": vote,
	}
	switch team {
	case "company":
		// Its documents become files, which are shown as they are.
		script["spec"] = says("## 目标\n问候。\n## 用户故事\n被问候。\n## 竞品分析\n略\n## 需求池\n- P0 问候\n## 接口\n命令\n## 验收标准\n- AC1: 输出你好")
		script["design"] = says("## 技术栈\nsh\n## 模块\n一个\n## 接口\n命令\n## 类图\n略\n## 时序图\n略")
		script["plan"], script["T1"], script["T2"] = says("## 任务\n- T1: 问候\n- T2: 说明"), says(good), says(file("说明.md", "问候"))
	case "solo":
		script["code"] = says(tests + good)
	case "chat":
		script["talk"], script["manage"] = says("开始吧。", "完成了。TERMINATE"), says("## Next\nengineer")
		script["code"] = says("```sh\nfalse\n```", "```sh\necho 你好\n```")
	case "debate":
		script["pro"], script["con"] = says("我方赞成。"), says("我方反对。")
		script["verdict"] = says("## Clashes\n- 成本\n## Winner\ncon\n## Reasons\n更有道理。\n## Still open\n没有。")
	case "data":
		script["plan"], script["review"] = says("## Tasks\n- T1: 读入\n- T2: 求和 (needs: T1)"), says("## Answer\n合计是 4。\n## Verdict\npass")
		script["T1"], script["T2"] = cell("销量 = [1, 3]\nassert 销量"), cell("合计 = sum(销量)\nprint(合计)\nassert 合计")
		script["verify"] = cell("assert 合计 == 4")
	}
	return script
}

// forEachTeam gives a screen on a new session of each built-in team.
func forEachTeam(t *testing.T, test func(t *testing.T, m *model, also string)) {
	speakChinese(t)
	for _, team := range []string{"default", "company", "solo", "panel", "chat", "data", "debate"} {
		t.Run(team, func(t *testing.T) {
			if team == "data" {
				_, env := analysis(t, nil)
				t.Setenv("VIRTUAL_ENV", strings.TrimPrefix(env[1], "VIRTUAL_ENV="))
			}
			t.Setenv(teamVariable, team)
			test(t, newTestModel(t, chineseScript(team)), inScripts+" "+team)
		})
	}
}

func TestInChineseACellIsHeadedByItsTask(t *testing.T) {
	speakChinese(t)
	script, env := analysis(t, nil)
	t.Setenv("VIRTUAL_ENV", strings.TrimPrefix(env[1], "VIRTUAL_ENV="))
	t.Setenv(teamVariable, "data")
	m := newTestModel(t, script)
	settle(t, m, orders.Say{Text: "合计"})
	for len(m.state.Runs) == 0 {
		settle(t, m, engine.Approve{Gate: m.state.Gates[0].ID})
	}
	if pane := ansi.Strip(strings.Join(m.runs.Draw(80, 40).Lines, "\n")); !strings.Contains(pane, "T1：load the sales") {
		t.Errorf("the cell has no task:\n%s", pane)
	}
}

func TestInChineseNoScreenOrExportHasEnglish(t *testing.T) {
	forEachTeam(t, func(t *testing.T, m *model, also string) {
		seen := map[string]bool{}
		look := func(also string, keys ...string) {
			typeInto(m, keys...)
			for _, size := range []tea.WindowSizeMsg{{Width: 80, Height: 24}, {Width: 200, Height: 70}} {
				m.Update(size)
				fresh := "屏幕"
				for piece := range strings.FieldsFuncSeq(ansi.Strip(m.View().Content), func(r rune) bool { return strings.ContainsRune("\n│┃", r) }) {
					if piece = strings.Trim(piece, " ─━"); !seen[piece] {
						seen[piece], fresh = true, fresh+"\n"+piece
					}
				}
				localetest.Check(t, "the screen", fresh, also)
			}
		}
		settle(t, m, orders.Say{Text: "向我问好"})
		for len(m.state.Gates) > 0 {
			look(also)
			if _, waits := m.state.Acceptance(); waits {
				checkExports(t, m, also)
			}
			if err := m.Session.Decide(t.Context(), app.Approve{Gate: m.state.Gates[0].ID}); err != nil {
				t.Fatal(err)
			}
			settle(t, m, engine.Continue{})
		}
		if !m.state.Accepted {
			t.Fatalf("the work was not accepted:\n%s", ansi.Strip(m.View().Content))
		}
		checkExports(t, m, also)
		for _, keys := range [][]string{{"ctrl+]", "tab", "1", "z"}, {"2"}, {"3"}, {"4"}, {"5"}, {"0"}, {"z", "ctrl+r"}, {"up"}} {
			look(also, keys...)
		}
		// These pages give each name as it is typed, too.
		for _, step := range m.state.Team.Steps {
			also += " " + step.Name + " " + step.Role
		}
		look(also+" AutoGen MetaGPT", "esc", "i", "/team", "enter")
		look(also+" tokens", "esc", "i", "/usage", "enter")
	})
}

func checkExports(t *testing.T, m *model, also string) {
	t.Helper()
	var text, page strings.Builder
	if err := headless.ExportMarkdown(&text, "1", m.state, m.Session.Secrets()); err != nil {
		t.Fatal(err)
	}
	if err := headless.ExportHTML(&page, "1", m.state, m.Session.Secrets()); err != nil {
		t.Fatal(err)
	}
	localetest.Check(t, "the markdown export", withoutFences(text.String()), also)
	localetest.Check(t, "the HTML export", wordsOfPage(page.String()), also)
	reports, _ := filepath.Glob(filepath.Join(m.Session.Settings().Workspace, "*.html"))
	if m.state.Team.HasKernel() && len(reports) == 0 {
		t.Error("the analysis has no report")
	}
	for _, path := range reports {
		report, _ := os.ReadFile(path)
		localetest.Check(t, "the report", wordsOfPage(string(report)), also)
	}
}

func withoutFences(text string) string {
	return regexp.MustCompile("(?m)^```.*").ReplaceAllString(text, "")
}

func wordsOfPage(page string) string {
	return html.UnescapeString(regexp.MustCompile(`(?s)<style>.*?</style>|<[^>]*>`).ReplaceAllString(strings.ReplaceAll(page, "</t", " </t"), ""))
}

func TestInChineseARunWithoutAScreenHasNoEnglish(t *testing.T) {
	forEachTeam(t, func(t *testing.T, m *model, also string) {
		var out strings.Builder
		follower := headless.Follow(m.Session, headless.Options{Printer: headless.Printer{Out: &out}, Decisions: strings.NewReader("嗯\n" + strings.Repeat("a\n", 40))})
		if err := m.Session.Decide(t.Context(), app.Say{Text: "向我问好"}); err != nil {
			t.Fatal(err)
		}
		if status := follower.Run(t.Context()); status != headless.ExitPassed {
			t.Fatalf("exit %d:\n%s", status, &out)
		}
		localetest.Check(t, "the output", withoutFences(strings.ReplaceAll(out.String(), m.Session.ID(), "1")), also+" alpha beta gamma")
	})
}

func TestInChineseTheSourceOfAGateStaysAsItWasWritten(t *testing.T) {
	speakChinese(t)
	m := newTestModel(t, chineseScript("default"))
	settle(t, m, orders.Say{Text: "向我问好"})
	typeInto(m, "tab")
	if screen := ansi.Strip(m.View().Content); !strings.Contains(screen, "语气亲切（人工判断）") || strings.Contains(screen, "Goal") {
		t.Errorf("the gate shows:\n%s", screen)
	}
	typeInto(m, "s")
	if screen := ansi.Strip(m.View().Content); !strings.Contains(screen, "## Goal") || !strings.Contains(screen, "语气亲切 (human)") {
		t.Errorf("its source is:\n%s", screen)
	}
}

func TestInChineseADisputeAndWorkThatIsHandedBackHaveNoEnglish(t *testing.T) {
	speakChinese(t)
	script := chineseScript("default")
	script["fix"] = says("## Dispute\n`test_问候.sh` 不对，需求说的是“向我问好就可以了”。", file("问候.sh", "echo 拜拜")+file("test_问候.sh", "echo"), file("问候.sh", "echo 拜拜"))
	script["tests"], script["ruling"] = append(script["tests"], says("测试没错。")...), says("## Reason\n问好就是说你好。\n## Ruling\ncode")
	m := newTestModel(t, script)
	settle(t, m, engine.SetRules{Rules: engine.Rules{Mode: engine.NoGates, AllowExposed: true}})
	settle(t, m, orders.Say{Text: "向我问好就可以了"})
	m.Update(tea.WindowSizeMsg{Width: 200, Height: 70})
	screen := ansi.Strip(m.View().Content)
	if !strings.Contains(screen, "交还给你") || m.state.LastHandoff("ruling").ID == 0 {
		t.Errorf("the work was not handed back after a ruling:\n%s", screen)
	}
	localetest.Check(t, "the screen", screen, inScripts)
	checkExports(t, m, inScripts)
}
