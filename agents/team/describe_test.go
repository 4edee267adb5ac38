package team

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

func TestTheFlowIsDrawn(t *testing.T) {
	team := valid(t, `about: "两人\e[2J"
roles: [{name: 经理, model: big}, {name: dev, tools: run}]
steps:
  - {name: 计划, role: 经理, headings: [Tasks, Size], choices: {Size: [small, large]}}
  - {name: docs, role: 经理, needs: 计划, when: {heading: Size, is: large}, saves: docs/a.md}
  - {name: code, role: dev, needs: 计划, produces: files, rounds: 3, for_each: {step: 计划, heading: Tasks}}
  - {name: check, kind: checks, needs: [计划, docs, code], routes: [{on: failed, to: code}]}
`)
	equal(t, team.Describe(PageWidth), `mine: 两人␛[2J

Roles
  经理  经理
        model: big
  dev   Dev
        tools: run

Flow
  ●    计划    经理 writes Tasks, Size
  ├─╮
  ◇ │  docs    经理 replies
  │ │          only if Size is large in 计划
  │ │          sees 计划
  │ │          saved as docs/a.md
  │ │
  │ ≡  code    Dev writes files
  │ │          one turn for each of Tasks in 计划, 4 at once
  │ │          sees 计划
  ├─╯
  ■    check   The checks run
  │            ↳ on failed → code, at most 3 rounds
  │
  ◆    accept  You accept the work, or send it back
               ↳ on failed → code, at most 3 rounds

  ● a turn  ◇ on a condition  ≡ fan-out  ■ checks  ◆ you
`)
}

func TestDescriptionsFitTheirWidth(t *testing.T) {
	const width = 60
	long := strings.Repeat("把请求变成最小的规格，", 12)
	text := valid(t, "extends: pair\nabout: "+long+"\nroles: [{name: dev, goal: "+long+"}]").Describe(width)
	for _, source := range (Folders{}).Sources() {
		text += valid(t, "extends: "+source.Name).Describe(width)
	}
	for text, most := range map[string]int{text: width, Folders{}.Describe(): PageWidth} {
		for line := range strings.SplitSeq(text, "\n") {
			if ansi.StringWidth(line) > most {
				t.Errorf("too wide: %s", line)
			}
		}
	}
}
