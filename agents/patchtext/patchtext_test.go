package patchtext

import (
	"reflect"
	"strings"
	"testing"
)

func TestAPatchIsReadWhateverStandsAroundIt(t *testing.T) {
	text := "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: a b.txt\n+one\n\n+two\n\n*** Delete File: old.py\n" +
		"*** Update File: x.py\n*** Move to: y.py\n@@ class A:\n@@   def f():\n-1\n+2\n*** End of File\n*** End Patch\nEOF\n"
	want := []File{
		{Action: Add, Path: "a b.txt", Content: "one\n\ntwo\n"},
		{Action: Delete, Path: "old.py"},
		{Action: Update, Path: "x.py", MoveTo: "y.py", Hunks: []Hunk{{Anchors: []string{"class A:", "def f():"}, Lines: []string{"-1", "+2"}, AtEnd: true}}},
	}
	for _, text := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
		if got, err := Parse(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestABrokenPatchSaysWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		"--- a\n+++ b\n":                             "starts with",
		Begin + "\n*** Add File: a\n+x\n":            "cut off",
		Begin + "\n*** Add File: a\nx\n" + End:       "must start with +",
		Begin + "\n*** Update File: a\nx\n" + End:    "a space, - or +",
		Begin + "\n*** Update File: a\n@@\n" + End:   "no change",
		Begin + "\n*** Delete File: a\n-old\n" + End: "under no",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

func TestHunksArePlacedByTheLinesAroundThem(t *testing.T) {
	const twice = "def f():\n  x\ndef g(a):\n  x\n"
	for name, c := range map[string]struct{ content, hunks, want string }{
		"anchor":              {twice, "@@ def g(a):\n-  x\n+  y", "def f():\n  x\ndef g(a):\n  y\n"},
		"start of anchor":     {twice, "@@ def g(\n-  x\n+  y", "def f():\n  x\ndef g(a):\n  y\n"},
		"anchor as context":   {twice, "@@ def g(a):\n def g(a):\n-  x", "def f():\n  x\ndef g(a):\n"},
		"in order":            {twice, "@@\n-  x\n+  1\n@@\n-  x\n+  2", "def f():\n  1\ndef g(a):\n  2\n"},
		"end of file":         {twice, "-  x\n+  y\n*** End of File", "def f():\n  x\ndef g(a):\n  y\n"},
		"after an anchor":     {"a\nb\n", "@@ a\n+c", "a\nc\nb\n"},
		"appended":            {"a\nb", "@@\n+c", "a\nb\nc"},
		"line numbers":        {"a\nb\n", "@@ -1,2 +1,2 @@\n a\n-b\n+c", "a\nc\n"},
		"bytes that stay":     {"\ufeffa \r\n\r\nb\r\n", " a\n\n-b\n+c", "\ufeffa \r\n\r\nc\r\n"},
		"second by number":    {twice, "@@ -4 +4 @@\n-  x\n+  y", "def f():\n  x\ndef g(a):\n  y\n"},
		"number fits neither": {twice, "@@ -9 +9 @@\n-  x\n+  y", ""},
		"anchor over number":  {twice, "@@ -2 +2 @@ def g(a):\n-  x\n+  y", "def f():\n  x\ndef g(a):\n  y\n"},
		"added by number":     {"a\nb\n", "@@ -1,0 +2 @@\n+c", "a\nc\nb\n"},
		"other indentation":   {"    a\n    b\n", "   a\n-  b\n+  c", ""},
		"only removed":        {"    a\n    b\n", "   a\n-  b", "    a\n"},
		"missing":             {"a\n", "-b\n+c", ""},
	} {
		files, err := Parse(Begin + "\n*** Update File: f\n" + c.hunks + "\n" + End)
		if err != nil {
			t.Fatal(name, err)
		}
		if got, err := Apply(c.content, files[0].Hunks); got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}
}
