package reply

import (
	"strings"
	"testing"

	"teamtui/agents/patchtext"
)

const (
	patched = "x\n´´´\nx\n"
	begun   = "*** Begin Patch\n*** Update File: a.md\n@@\n ´´´\n-x\n+y\n*** End Patch\n"
	unified = "--- a/a.md\n+++ b/a.md\n@@ -2,2 +2,2 @@\n ´´´\n-x\n+y\n"
)

// patches are replies, and what each makes of the file patched.
var patches = map[string]string{
	begun: "x\n´´´\ny\n",
	"Here it is:\n´´´diff\n" + begun + "´´´\nDone.":                             "x\n´´´\ny\n",
	"´´´sh\napply_patch <<'EOF'\n" + begun + "EOF\n´´´":                         "x\n´´´\ny\n",
	"´´´diff\ndiff --git a/a.md b/a.md\nindex 1..2\n" + unified + "´´´":         "x\n´´´\ny\n",
	"修改如下：\n" + unified + "\n- x is now y\n":                                    "x\n´´´\ny\n",
	"--- a.md.orig\t2024\n+++ a.md\t2025\n@@ -3 +3 @@\n-x\n+y\nDone.":           "x\n´´´\ny\n",
	"--- a.md\n+++ a.md\n@@ -1,0 +2 @@\n+y\n@@ -3 +3,0 @@\n-x":                  "x\ny\n´´´\n",
	"´´´\n--- a.md\n+++ a.md\n@@ -70,9 +70,9 @@ no such line\nx\n+y\n ´´´\n´´´": "x\ny\n´´´\nx\n",
	"--- a.md\n+++ a.md\n@@ ... @@\n-x\n+y":                                     "",
}

func TestAPatchIsReadInEitherForm(t *testing.T) {
	for text, want := range patches {
		for _, text := range []string{md(text), "\ufeff" + strings.ReplaceAll(md(text), "\n", "\r\n")} {
			r := Read(text)
			if len(r.Patches) != 1 || r.Problems != nil || r.Patches[0].Files[0].Path != "a.md" || !strings.Contains(r.Prose, r.Patches[0].Text) {
				t.Fatalf("%q: %+v", text, r)
			}
			if got, err := patchtext.Apply(md(patched), r.Patches[0].Files[0].Hunks); got != md(want) {
				t.Errorf("%q gives %q, %v", text, got, err)
			}
		}
	}
}

func TestAPatchThatIsShownOrDeliveredIsNotApplied(t *testing.T) {
	for _, text := range []string{
		"A patch looks so:\n" + begun, "比如：\n´´´´diff\n" + unified + "´´´´", "File: sample.txt\n´´´´\n" + begun + "´´´´", "File: fix.patch\n´´´´diff\n" + unified + "´´´´",
		"´´´´py path=t.py\ns = '''\n" + begun + "'''\n´´´´", "*** Begin Patch\nis its first line.", "--- a\n+++ b\nare its first lines.",
	} {
		if r := Read(md(text)); r.Patches != nil || r.Problems != nil {
			t.Errorf("%q: %+v", text, r)
		}
	}
}

func TestABrokenPatchGoesBack(t *testing.T) {
	for _, text := range []string{
		strings.TrimSuffix(begun, "*** End Patch\n"), "´´´diff\n" + unified, "File: a.md\n´´´´\n" + begun + "´´´´", "diff --git a/a b/a\nold mode 100644\nnew mode 100755",
	} {
		if r := Read(md(good + text)); r.Patches != nil || len(r.Problems) != 1 || len(r.Files) != 1 {
			t.Errorf("%q: %+v", text, r)
		}
	}
}
