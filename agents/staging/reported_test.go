package staging

import (
	"strings"
	"testing"

	"teamtui/agents/brief"
	"teamtui/agents/model"
	"teamtui/exec/patch"
)

const (
	twins   = "def a():\n    n = 5\n    return n\n\ndef b():\n    n = 5\n    return n\n"
	diffOfX = "--- a/x.py\n+++ b/x.py\n"
	raise   = "-    n = 5\n+    n = 30\n     return n\n"
)

func updateX(hunks string) string {
	return "*** Begin Patch\n*** Update File: x.py\n" + hunks + "*** End Patch\n"
}

func TestATextPatchIsAppliedOnlyWhereItIsPlainlyMeant(t *testing.T) {
	inA, inB := strings.Replace(twins, "5", "30", 1), strings.TrimSuffix(twins, "5\n    return n\n")+"30\n    return n\n"
	ofA, ofB := diffOfX+"@@ -2,2 +2,2 @@\n"+raise, diffOfX+"@@ -6,2 +6,2 @@\n"+raise
	logged := strings.Replace(twins, "a():\n", "a():\n    log()\n", 1)
	const removal = "*** Begin Patch\n*** Delete File: x.py\n*** End Patch\n"
	for name, c := range map[string]struct {
		file, edited, shown, text string
		isQuestion                bool
		want, problem             string
	}{
		"work":                     {text: ofB, want: inB},
		"quoted in an answer":      {shown: "1\t" + strings.ReplaceAll(ofA, "\n", "\n2\t"), text: ofA, isQuestion: true},
		"quoted":                   {shown: ofA, text: "It has:\n```diff\n" + ofA + "```", problem: "repeats text"},
		"quoted deletion":          {shown: removal, text: "```\n" + removal + "```", problem: "repeats text"},
		"quoted again when told":   {shown: ofA + brief.PatchRepeats, text: ofA},
		"proposed in an answer":    {text: ofA, isQuestion: true, problem: "asked a question"},
		"summary that fits a twin": {edited: inA, text: ofA, want: inA},
		"summary by anchor":        {edited: inA, text: updateX("@@ def a():\n" + raise), want: inA},
		"summary of a removal":     {file: logged, edited: twins, text: updateX(" def a():\n-    log()\n"), want: twins},
		"more after tools":         {edited: inA, text: ofB, want: inA, problem: "already changed x.py"},
		"anchored after tools":     {edited: inB, text: updateX("@@ def a():\n" + raise), want: inB, problem: "already changed x.py"},
		"summary with a stub":      {edited: logged, text: diffOfX + "@@\n+    log()\n+    ...\n", want: logged, problem: "already changed x.py"},
		"line that another has":    {file: logged, text: updateX("@@ def b():\n+    log()\n"), want: strings.Replace(logged, "b():\n", "b():\n    log()\n", 1)},
		"made in an earlier turn":  {file: logged, text: updateX(" def a():\n+    log()\n"), problem: "already has"},
		"fits twice":               {text: diffOfX + "@@\n" + raise, problem: "more than once"},
		"lost its space":           {text: diffOfX + "@@ -2,5 +2,5 @@\n" + raise + "\ndef b():\n-    n = 5\n+    n = 6\n", problem: `"def b():" does not`},
		"miscounted before a list": {text: diffOfX + "@@ -2,9 +2,9 @@\n" + raise + "\nChanges:\n- n is 30\n", want: inA},
		"remark after the path":    {text: "--- x.py\n+++ x.py (fixed)\n@@ -2,2 +2,2 @@\n" + raise, want: inA},
		"two paths":                {text: "--- a/x.py\n+++ b/x_new.py\n@@ -2,2 +2,2 @@\n" + raise, problem: "names both"},
	} {
		if c.file == "" {
			c.file = twins
		}
		work := withTools()
		work.Text, work.Question, work.Messages = c.text, c.isQuestion, []model.Message{told(c.shown)}
		if c.edited != "" {
			work.Draft.Changes = []patch.Change{{Path: "x.py", Before: c.file, After: c.edited}}
			work.Messages = append(work.Messages, model.Message{Role: model.Assistant, ToolCalls: []model.ToolCall{call("edit_file")}})
		}
		work.Messages = append(work.Messages, model.Message{Role: model.Assistant, Content: c.text})
		staged := Stage(newWorkspace(t, map[string]string{"x.py": c.file}), work, Helpers{})
		changes, problems := staged.Draft.Changes, strings.Join(staged.Problems, "\n")
		if c.want == "" && len(changes) > 0 || c.want != "" && (len(changes) != 1 || changes[0].After != c.want) {
			t.Errorf("%s: staged %+v", name, changes)
		}
		if (problems == "") != (c.problem == "") || !strings.Contains(problems, c.problem) {
			t.Errorf("%s: told %q, want %q", name, problems, c.problem)
		}
	}
}
