package team

import (
	"reflect"
	"strings"
	"testing"
)

const solo = `name: solo
roles:
  - {name: dev, title: 开发, profile: You code.}
steps:
  - name: code
    role: dev
    prompt: |
      One.
      Two.
  - {name: accept, kind: acceptance, needs: [code]}
`

func TestATeamFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	want, err := parse([]byte(solo))
	if err != nil {
		t.Fatal(err)
	}
	got, err := parse([]byte("\ufeff\r\n" + strings.ReplaceAll(solo, "\n", "\r\n")))
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}

func TestAMistakeInATeamFileIsNamed(t *testing.T) {
	for want, change := range map[string][2]string{
		`"rol"`:            {"role: dev", "rol: dev"},
		"a title":          {"title: 开发, ", ""},
		"a step above it":  {"role: dev", "role: dev\n    needs: [accept]"},
		"bound the loop":   {"needs: [code]", "routes: [{on: failed, to: code}]"},
		"kind: acceptance": {"kind: acceptance", "role: dev"},
	} {
		if _, err := parse([]byte(strings.Replace(solo, change[0], change[1], 1))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestOnlyARealDisputeIsOne(t *testing.T) {
	team, err := Load(Default)
	if err != nil {
		t.Fatal(err)
	}
	fix := team.Step("fix")
	for text, want := range map[string]bool{
		"## Dispute\nThe test expects 3.": true, "### 异议\n测试与规格不符": true, "## Dispute\nNone of the criteria asks for that.": true,
		"## Dispute\nNone.": false, "## Dispute\n无": false, "## Dispute\n": false, "I do not dispute it.": false,
	} {
		if got := team.Holds(*fix.Routes[0].When, fix, text); got != want {
			t.Errorf("%q gave %v", text, got)
		}
	}
}
