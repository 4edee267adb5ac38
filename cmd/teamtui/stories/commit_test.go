package stories

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"teamtui/exec/terminal"
	"teamtui/internal/scripted"
)

func (w *world) hook(path, script string) {
	w.write(path, "#!/bin/sh\n"+script+"\n")
	if err := os.Chmod(filepath.Join(w.dir, path), 0o700); err != nil {
		w.t.Fatal(err)
	}
}

// withHistory has one commit, and an engineer who adds a file.
func withHistory(t *testing.T, script scripted.Script) *world {
	script["code"] = says(file("note.txt", "a TODO\n"))
	w := newWorld(t, script)
	w.initGit()
	w.write("old.txt", "old\n")
	w.git("add", ".")
	w.git("commit", "-qm", "docs(old): begin")
	return w
}

func (w *world) addsNote(flags ...string) *run {
	r := w.start(append(flags, "@engineer add a note")...)
	r.approve("code")
	return r
}

func TestACommitsMessageIsWrittenFromTheChange(t *testing.T) {
	for reply, want := range map[string]string{
		"docs(note): add one\r\nIt was missing.": "docs(note): add one\n\nIt was missing.",
		"Here it is:\n```text\n文档：添加备注\n```":     "文档：添加备注",
		`"Add a note"`:                         "Add a note",
		strings.Repeat("I would say that ", 9): "add a note",
		"":                                     "add a note", // the server refuses
	} {
		t.Run(want, func(t *testing.T) {
			script := scripted.Script{}
			if reply != "" {
				script["commit"] = says(reply)
			}
			w := withHistory(t, script)
			base := w.git("branch", "--show-current")
			w.addsNote("--branch", "docs/note").ends(0)
			contains(t, w.calls("commit")[0].Last(), "docs(old): begin", "+a TODO", "add a note")
			same(t, []string{strings.TrimSpace(w.git("log", "-1", "--format=%D: %B"))}, "HEAD -> docs/note: "+want)
			same(t, strings.Fields(w.git("log", "--format=%s", strings.TrimSpace(base), "-1")), "docs(old):", "begin")
		})
	}
}

func TestHooksSeeJustTheCommitAndCannotLeaveTheSandbox(t *testing.T) {
	for _, folder := range []string{".git/hooks", ".husky", "elsewhere"} {
		t.Run(folder, func(t *testing.T) {
			w := withHistory(t, scripted.Script{"commit": says("Add a note")})
			outside := filepath.Join(t.TempDir(), "escaped")
			switch folder {
			case "elsewhere":
				elsewhere := t.TempDir()
				w.git("config", "core.hooksPath", elsewhere)
				folder, _ = filepath.Rel(w.dir, elsewhere)
			case ".husky":
				w.git("config", "core.hooksPath", folder)
			}
			w.hook(folder+"/pre-commit", "touch ran "+outside+"; grep -q old old.txt && test -f node_modules/lint/it && git tag planted && git stash -q && git stash pop -q --index")
			w.hook(folder+"/commit-msg", `printf '\nSeen: %s on %s\n' "$(git diff --cached --name-only)" "$(git branch --show-current)" >>"$1"`)
			w.write("node_modules/lint/it", "installed")
			w.write("old.txt", "mine\n")
			w.git("add", "old.txt")
			w.addsNote("--branch", "noted").ends(0)
			contains(t, w.git("log", "-1", "--format=%B"), "Add a note\n\nSeen: note.txt on noted\n")
			same(t, append(strings.Fields(w.git("tag")+w.git("diff", "--cached", "--name-only")), w.read("ran")), "old.txt", absent)
			if _, err := os.Stat(outside); err == nil {
				t.Error("a hook wrote outside the sandbox")
			}
		})
	}
}

func TestHooksRunForAFolderOfARepositoryAndForAWorktree(t *testing.T) {
	for place, staged := range map[string]string{"folder": "folder/note.txt", "worktree": "note.txt"} {
		t.Run(place, func(t *testing.T) {
			w := withHistory(t, scripted.Script{})
			dir := filepath.Join(w.dir, place)
			if place == "worktree" {
				dir = filepath.Join(t.TempDir(), place)
				w.git("worktree", "add", "-q", "--detach", dir)
			}
			w.hook(".git/hooks/commit-msg", `set -e; test -f old.txt; git diff --cached --name-only >>"$1"`)
			w.addsNote("-C", dir, "--commit").ends(0)
			same(t, strings.Fields(w.git("-C", dir, "log", "-1", "--format=%B")), "add", "a", "note", staged)
		})
	}
}

func TestAHookMayBeALinkIntoTheProjectBeforeTheFirstCommit(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": says(file("note.txt", "a\n"))})
	w.initGit()
	w.git("update-ref", "-d", "HEAD")
	w.hook("scripts/check", `echo checked >>"$1"`)
	w.write(".git/hooks/README", "")
	if err := os.Symlink("../../scripts/check", filepath.Join(w.dir, ".git/hooks/commit-msg")); err != nil {
		t.Fatal(err)
	}
	w.addsNote("--branch", "first").ends(0)
	same(t, strings.Fields(w.git("log", "--format=%B", "first")), "add", "a", "note", "checked")
}

func TestAHookThatTheSandboxCannotSeeStopsTheCommit(t *testing.T) {
	w, elsewhere := withHistory(t, scripted.Script{}), t.TempDir()
	folder, _ := filepath.Rel(w.dir, elsewhere)
	w.hook(folder+"/scan", `echo scanned >>"$1"`)
	if err := os.Symlink(elsewhere+"/scan", filepath.Join(w.dir, ".git/hooks/commit-msg")); err != nil {
		t.Fatal(err)
	}
	r := w.addsNote("--commit")
	r.ends(1)
	contains(t, r.transcript(), "cannot see the commit-msg hook")
	w.start("--resume", "last", "--commit", "--grant", "folder "+elsewhere).ends(0)
	contains(t, w.git("log", "-1", "--format=%B"), "scanned")
}

func TestAHookThatFailsOrStagesStopsTheCommit(t *testing.T) {
	for script, told := range map[string]string{
		"! git diff --cached | grep TODO":             "The pre-commit hook exited with 1",
		"echo 'a todo' >note.txt && git add note.txt": "+a todo",
	} {
		t.Run(told, func(t *testing.T) {
			w := withHistory(t, scripted.Script{})
			w.hook(".git/hooks/pre-commit", script)
			r := w.addsNote("--commit")
			r.ends(1)
			contains(t, r.transcript(), "a TODO", told, "--no-verify")
			same(t, strings.Fields(w.git("status", "--short")), "??", "note.txt")
			w.holds("note.txt", "a TODO\n")
			w.start("--resume", "last", "--no-verify").ends(0)
			contains(t, w.git("show"), "+a TODO")
			w.start("--resume", "last", "@engineer mend it").exitStatus()
			contains(t, w.called("code", 2)[1].Last(), told)
		})
	}
}

func TestADayOnTheScreenFromADiffToANewSession(t *testing.T) {
	w := withHistory(t, scripted.Script{"commit": says("docs(note): add one\n\nIt was missing.")})
	d := w.sitAt(terminal.Options{Cols: 80, Rows: 24}, "--gates", "every")
	d.shows("? help").types("/diff\r").shows("no changes to show")
	w.write("old.txt", "mine\n")
	d.types("@engineer add a note\r").shows("tab, then").types("\ta").shows("offers a commit")
	d.types("/diff\r").shows("+ note.txt", "~ old.txt", "a TODO", "mine").types("q").hides("~ old.txt")
	d.types("/branch two words\r").shows("does not take").types("\x03").hides("› /branch")
	d.types("/branch note\r").shows("On the branch note")
	d.types("\x13").shows("/commit docs(note): add one", "It was missing.").types(" Truly.\r").shows("Committed as")
	contains(t, w.git("log", "-1", "--format=%D: %B"), "HEAD -> note: docs(note): add one\n\nIt was missing. Truly.")
	d.types("/new @engineer begin again\r").shows("begin again", "gates: every")
	w.eventually("the engineer is asked again", func() bool { return len(w.calls("code")) == 2 })
	lacks(t, allSent(w.calls("code")[1]), "add a note")
	listed, _ := w.plain("", "sessions")
	contains(t, listed, "add a note", "begin again")
}

func TestCompactShortensConversationsAndKeepsTheRequest(t *testing.T) {
	reads := scripted.Reply{Calls: []scripted.Call{{Name: "read_file", Arguments: `{"path":"long.txt"}`}}}
	w := newWorld(t, scripted.Script{"code": append([]scripted.Reply{reads}, says("Which line?", "Which word?")...)})
	w.write("long.txt", strings.Repeat("FILLER and more\n", 1500))
	w.write("AGENTS.md", "Use tabs.")
	d := w.sitDown()
	d.shows("? help").types("/compact\r").shows("nothing to shorten")
	d.types("@engineer mend the typo\r").shows("Which line?", "tab, then").types("/compact\r").shows("went from about")
	d.leaves()
	w.start("--resume", "last", "the third").ends(3)
	sent := allSent(w.called("code", 3)[2])
	contains(t, sent, "mend the typo", "Use tabs.", "Which line?", "the third")
	lacks(t, sent, "FILLER")
}
