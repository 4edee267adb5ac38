package stories

import (
	"testing"

	"teamtui/internal/scripted"
)

const greetingDiff = "```diff\n--- a/greet.sh\n+++ b/greet.sh\n@@ -1 +1,2 @@\n echo hello\n+echo there\n```\n"

func TestADiffChangesAddsDeletesAndRenames(t *testing.T) {
	more := "diff --git a/old.txt b/old.txt\ndeleted file mode 100644\n--- a/old.txt\n+++ /dev/null\n@@ -1 +0,0 @@\n-old\n" +
		"diff --git a/a.txt b/b.txt\nsimilarity index 100%\nrename from a.txt\nrename to b.txt\n" +
		"diff --git a/my notes.txt b/my notes.txt\nnew file mode 100644\n--- /dev/null\n+++ b/my notes.txt\t\n@@ -0,0 +1 @@\n+new\n\\ No newline at end of file\n"
	w := newWorld(t, scripted.Script{"code": says(greetingDiff + "And:\n" + more)})
	w.write("greet.sh", "echo hello\r\n")
	w.write("old.txt", "old\n")
	w.write("a.txt", "a\n")
	w.start("--gates", "none", "@engineer tidy up").gate("accept")
	w.called("code", 1)
	for path, want := range map[string]string{"greet.sh": "echo hello\r\necho there\r\n", "old.txt": absent, "a.txt": absent, "b.txt": "a\n", "my notes.txt": "new"} {
		w.holds(path, want)
	}
}

func TestAReportOfAChangeIsNotMadeAgain(t *testing.T) {
	edit := scripted.Reply{Calls: []scripted.Call{{Name: "edit_file", Arguments: `{"path":"greet.sh","old":"hello","new":"hello\necho there"}`}}}
	for name, report := range map[string]string{"exact": greetingDiff, "loose": "```diff\n--- a/greet.sh\n+++ b/greet.sh\n@@\n (the start)\n+echo there\n```"} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, scripted.Script{"code": {edit, {Text: "I changed this:\n" + report}}})
			w.write("greet.sh", "echo hello\n")
			w.start("--gates", "none", "@engineer greet").gate("accept")
			w.called("code", 2)
			w.holds("greet.sh", "echo hello\necho there\n")
		})
	}
}

func TestAPatchThatMissesGoesBack(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": says(greetingDiff, "*** Begin Patch\n*** Update File: greet.sh\n-echo bye\n+echo hello\n*** End Patch")})
	w.write("greet.sh", "echo bye\n")
	w.start("--gates", "none", "@engineer greet").gate("accept")
	contains(t, w.called("code", 2)[1].Last(), "greet.sh", "echo bye")
	w.holds("greet.sh", "echo hello\n")
}

func TestAnUnnamedFileBesideNamedOnesIsAskedFor(t *testing.T) {
	const style = "p {\n  color: red;\n}\n"
	quote := "The script's core:\n```js\nfunction greet() {}\n```\n"
	w := newWorld(t, scripted.Script{"code": says(goodCode+file("greet.js", "function greet() {}\n")+quote+"Its style:\n```css\n"+style+"```", "File: app/(site)/[id] $x.css\n```css\n"+style+"```")})
	w.unattended(0, "greet me")
	told := w.called("code", 2)[1].Last()
	contains(t, told, `"p {" names no file`)
	lacks(t, told, "function greet")
	w.holds("app/(site)/[id] $x.css", style)
	w.holds("greet.sh", "echo hello\n")
}
