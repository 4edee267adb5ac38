package team

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"teamtui/internal/locale"
)

func TestAMistakeHasItsLineAndAdvice(t *testing.T) {
	for change, want := range map[string]string{
		"stepz: []":                         `unknown key "stepz"; did you mean "steps"?`,
		"rounds: many":                      "`rounds` takes a whole number",
		"about: [a]":                        "`about` takes one text",
		"about: a: b":                       "put quotes",
		"about: *a":                         `no anchor "&a"`,
		"extends: default":                  "already defined",
		"\tabout: a":                        "replace the tab",
		"about: \xd6\xd0":                   "save the file as UTF-8",
		"remove: critik":                    `did you mean "critic"?`,
		"gates: none":                       "cannot set `gates`; choose it with --gates",
		"mcp_servers: {}":                   "cannot set `mcp_servers`; list them in your mcp.json",
		"roles: {dev: {}}":                  "`roles` takes a list",
		"roles: [{title: x}]":               "this role needs a `name`",
		"roles: [{name: idle}]":             `role "idle" has no step`,
		"roles: [{name: Dev}]":              `already a role "dev"`,
		"roles: [{name: dev, base_url: x}]": "cannot set `base_url`",
		"roles: [{name: dev, goal: Be quick, and right}]":                          "text that holds a comma",
		"roles: [{name: dev, model: 'https://x.test/v1'}]":                         "`model` takes a name",
		"roles: [{name: dev, tools: readfile}]":                                    `unknown tool "readfile"; did you mean "read_file"?`,
		"roles: [{name: dev, tools: 'mcp:db/'}]":                                   "write mcp:SERVER",
		"roles: [{name: dev, like: dev}]":                                          "like itself",
		"roles: [{name: dev, like: critc}]":                                        `did you mean "critic"?`,
		"steps: [{name: code, role: dve}]":                                         `unknown role "dve"; did you mean "dev"?`,
		"steps: [{name: x}]":                                                       "needs a `role`",
		"steps: [{name: run, role: dev}]":                                          `no step can be called "run"`,
		"steps: [{name: a b, role: dev}]":                                          "cannot be a name",
		"steps: [{name: code}, {name: code}]":                                      "already a step",
		"steps: [{name: code, task: {}}]":                                          "cannot set `task`",
		"roles: [{name: dev, sees: code}]\nsteps: [{name: code, produces: cells}]": "`sees` cannot hold",
		"steps: [{name: x, role: x, produces: files, for_each: {step: review, heading: Verdict}}]\nroles: [{name: x, profile: p, sees: code}]": "takes its tasks from",
		"steps: [{name: code, keeps: maybe}]":                                             "true or false",
		"steps: [{name: code, produces: file}]":                                           `did you mean "files"?`,
		"steps: [{name: code, needs: review}]":                                            "code needs review needs code",
		"steps: [{name: review, before: code}]":                                           "wait for each other",
		"steps: [{name: review, needs: [code, code]}]":                                    "twice",
		"steps: [{name: review, needs: cod}]":                                             `unknown step "cod"; did you mean "code"?`,
		"steps: [{name: x, kind: check}]":                                                 `did you mean "checks"?`,
		"steps: [{name: x, kind: checks, role: dev}]":                                     "has no role",
		"steps: [{name: x, kind: trial, needs: code}]":                                    "at least two",
		"steps: [{name: x, kind: pick, needs: code}]":                                     "after a trial",
		"steps: [{name: review, votes: Verdikt}]":                                         `did you mean "Verdict"?`,
		"steps: [{name: review, saves: ../x.md}]":                                         "inside the workspace",
		"steps: [{name: code, saves: x.md}]":                                              "take out `saves` or `produces`",
		"steps: [{name: x, kind: checks}, {name: y, kind: checks}]":                       "at most one",
		"steps: [{name: x, role: dev, for_each: {step: review, heading: Verdict}}]":       "add `produces: files`",
		"steps: [{name: x, role: dev, needs: review, when: {heading: Verdict, is: pas}}]": `did you mean "pass"?`,
		"steps: [{name: x, role: dev, needs: review, when: {}}]":                          "either `heading` or `ends_with`",
		"steps: [{name: review, routes: [{to: code}]}]":                                   "unbounded loop",
		"steps: [{name: review, routes: [{on: passed}]}]":                                 "needs `to`",
		"steps: [{name: review, routes: [{on: fail, to: accept}]}]":                       `did you mean "failed"?`,
		"steps: [{name: x, kind: reflection, role: dev, rounds: 1, routes: [{to: x}]}]":   "a route leads to a turn",
	} {
		_, err := loadText(t, "extends: pair\n"+change)
		mistakes, _ := errors.AsType[Mistakes](err)
		if len(mistakes) != 1 || !strings.HasSuffix(mistakes[0].File, "mine.yaml") || mistakes[0].Line != 2 || !strings.Contains(mistakes[0].What.Error(), want) {
			t.Errorf("%s\ngot %v, want line 2: %s", change, err, want)
		}
	}
}

func TestALoopIsBoundedByItsTargetOrTheTeam(t *testing.T) {
	const loop = "extends: pair\nsteps:\n- {name: review, routes: [{when: {ends_with: DONE}, to: accept}, {to: code}]}\n"
	equal(t, valid(t, loop+"rounds: 5").Rounds, 5)
	equal(t, valid(t, loop+"- {name: code, rounds: 2}").Step("code").Rounds, 2)
}

func TestAStepSeesNoMoreThanItsRoleMay(t *testing.T) {
	_, err := loadText(t, "extends: pair\nroles: [{name: critic, sees: []}]\nsteps:\n- {name: review, sees: code}\n- {name: x, role: dev, before: review}")
	fails(t, err, `mine.yaml:4: step "review" sees "code", which role "critic" may not`)
	fails(t, err, `mine.yaml:5: step "review" would see "x"`)
}

func TestMistakesComeTogetherWithTheFileThatHoldsEach(t *testing.T) {
	folders := newFolders(t)
	base := write(t, folders.User, "base.yaml", strings.Replace(pair, "needs: code", "needs:\n      - code\n      - 设计", 1))
	child := write(t, folders.User, "child.yaml", "extends: base\nsteps:\n  - name: review\n    prompt: |\n      One.\n\n      Two.\n    role: \"\\e[2J\"\n")
	_, err := Load("child", folders)
	fails(t, err, base+`:15: unknown step "设计"; use one of code, review, accept`+"\n"+child+`:8: unknown role "\x1b[2J"`)
}

func TestLimits(t *testing.T) {
	laughs := "words:\n  w0: &w0 [ha]\n"
	for i := 1; i < 40; i++ {
		laughs += fmt.Sprintf("  w%d: &w%[1]d [*w%d, *w%[2]d]\n", i, i-1)
	}
	for want, text := range map[string]string{
		"aliases expand":      laughs,
		"larger than 128 KB":  pair + strings.Repeat("#", maxFileSize),
		"nested deeper":       "about: " + strings.Repeat("[", 1000),
		"this is longer":      strings.Repeat("k", 257) + ": a",
		"a plain colon":       "name：x\nabout: y",
		"at most 200 entries": "remove: [" + strings.Repeat("a, ", 200) + "a]",
		"the file is empty":   "# nothing\n",
		"divides the file":    pair + "---\n" + pair,
		"at least one role":   "about: nobody",
		"takes keys":          "just words",
	} {
		_, err := loadText(t, text)
		fails(t, err, want)
	}
}

func FuzzATeamIsValidOrItsMistakesAreTold(f *testing.F) {
	f.Add(pair)
	f.Add("extends: default\nremove: [qa]\nroles: [&r {name: a, like: pm}]\nsteps: [{<<: *r, like: , role: a, before: code, routes: [{to: fix}]}]")
	f.Fuzz(func(t *testing.T, text string) {
		root, err := parse("fuzz.yaml", text)
		if err != nil {
			fails(t, err, "fuzz.yaml:")
		} else if team, err := build(root, "fuzz"); err != nil {
			fails(t, err, "fuzz.yaml:")
		} else if !strings.Contains(team.Describe(PageWidth), "◆") {
			t.Error("a valid team has no acceptance")
		}
	})
}

func TestMistakesAreExplainedInChineseAndStayText(t *testing.T) {
	_, err := loadText(t, "extends: pair\nsteps: [{name: x, role: devv}]")
	_, hostile := loadText(t, "extends: pair\nwords: {\"a\\e[2J\": {b: c}}")
	t.Cleanup(func() { _ = locale.Use("en") })
	if refusal := locale.Use("zh"); refusal != nil {
		t.Fatal(refusal)
	}
	fails(t, err, `mine.yaml:2: unknown role "devv"; did you mean "dev"?`)
	if got := locale.Explain(err); !strings.HasSuffix(got, `mine.yaml:2: 未知的角色 "devv"；是不是想写 "dev"？`) {
		t.Error(got)
	}
	if got := locale.Explain(hostile); !strings.Contains(got, "a␛[2J") {
		t.Errorf("%q", got)
	}
}
