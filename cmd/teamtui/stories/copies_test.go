package stories

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"teamtui/internal/scripted"
)

func runs(script string) scripted.Reply {
	return scripted.Reply{Calls: []scripted.Call{toolUse("run", "command", script)}}
}

var done = scripted.Reply{Text: "Done."}

// newProject has a file, so that the roles get their tools.
func newProject(t *testing.T, script scripted.Script) *world {
	t.Helper()
	w := newWorld(t, script)
	w.write("greet.sh", "echo goodbye\n")
	return w
}

// lastResult is what a step's last tool call returned.
func (w *world) lastResult(step string) string {
	calls := w.calls(step)
	return calls[len(calls)-1].Last()
}

// pause is a shell command that waits for the human, in a folder that both can write.
type pause struct{ folder string }

func (p pause) String() string {
	return "touch " + p.folder + "/started; until [ -e " + p.folder + "/released ]; do sleep 0.02; done"
}

func (p pause) flags(more ...string) []string {
	return append([]string{"--gates", "none", "--grant", "folder " + p.folder + " write"}, more...)
}

func (p pause) during(w *world, act func()) {
	w.eventually("the command started", func() bool { _, err := os.Stat(p.folder + "/started"); return err == nil })
	act()
	if err := os.WriteFile(p.folder+"/released", nil, 0o644); err != nil {
		w.t.Fatal(err)
	}
}

func TestARolesCommandRunsAsInAPlainShell(t *testing.T) {
	w := newProject(t, scripted.Script{"code": {runs("echo ' M a'; false; echo b"), {Text: goodCode}}})
	w.unattended(0, "greet me")
	contains(t, w.called("code", 2)[1].Last(), "exit 0\n\n M a\nb")
}

func TestASmallFixTakesFourGatesWhateverTheRolesRun(t *testing.T) {
	w := newProject(t, scripted.Script{
		"code":   {runs("git log --oneline"), runs("sed -i s/goodbye/hello/ greet.sh"), runs("sh greet.sh"), done},
		"tests":  {runs("sh greet.sh"), {Text: tests}},
		"review": {runs("sh test_greet.sh; echo scribble > notes.txt"), {Text: passingReview}},
	})
	w.commitAll()
	r := w.start("--commit", "greet me")
	r.approve("spec")
	code := r.gate("code")
	same(t, code.Files, "greet.sh")
	w.holds("greet.sh", "echo goodbye\n")
	r.decide(code, "approve", "")
	r.approve("tests", "accept")
	r.ends(0)
	same(t, slices.Sorted(slices.Values(r.gateSteps())), "accept", "code", "spec", "tests")
	contains(t, w.lastResult("code"), "hello")
	contains(t, w.lastResult("review"), "hello", "notes.txt in your copy only")
	w.holds("notes.txt", absent)
	same(t, strings.Fields(w.git("show", "--name-only", "--format=")), "greet.sh", "test_greet.sh")
}

func TestABlindRolesCommandsSeeNoneOfTheNewCode(t *testing.T) {
	written := make(chan struct{})
	look := runs("cat greet.sh; ls")
	look.Hold = written
	w := newProject(t, scripted.Script{"code": says(goodCode + file("helper.txt", "help\n")), "tests": {look, {Text: tests}}})
	r := w.start("--gates", "none", "greet me")
	r.handedOn("code")
	close(written)
	r.ends(0)
	contains(t, w.lastResult("tests"), "goodbye")
	lacks(t, w.lastResult("tests"), "hello", "helper.txt")
}

func TestModesLinksAndBinariesAreHandedOnCommittedAndRewound(t *testing.T) {
	w := newProject(t, scripted.Script{"code": {runs(`chmod +x greet.sh; ln -s greet.sh start; printf 'a\0b' > logo.bin; mv docs manual`), done}})
	w.write("docs/a.md", "# A\n")
	w.commitAll()
	r := w.start("--commit", "@engineer tidy up")
	gate := r.gate("code")
	same(t, slices.Sorted(slices.Values(gate.Files)), "docs/a.md", "greet.sh", "logo.bin", "manual/a.md", "start")
	r.decide(gate, "edit", "Tidied.\n\n"+gate.Text)
	r.ends(0)
	w.holds("logo.bin", "a\x00b")
	w.holds("start", "echo goodbye\n")
	contains(t, w.git("show", "--summary"), "mode change 100644 => 100755 greet.sh", "create mode 120000 start", "create mode 100644 logo.bin", "{docs => manual}/a.md")
	same(t, strings.Fields(w.git("status", "--porcelain")))

	w.rewind("code")
	same(t, strings.Fields(w.git("add", "-A")+w.git("diff", "--cached", "--name-only", "HEAD^")))
}

func TestTheHumansWorkDuringACommandIsNeitherCommittedNorRewound(t *testing.T) {
	wait := pause{t.TempDir()}
	w := newProject(t, scripted.Script{"code": says(goodCode + command("sed -i s/first/FIRST/ list.txt; "+wait.String()))})
	w.write("list.txt", "first\n-\nlast\n")
	w.commitAll()
	r := w.start(wait.flags("--commit", "greet me")...)
	wait.during(w, func() {
		w.write("list.txt", "first\n-\nMINE\n")
		w.write("essay.txt", "MINE\n")
		w.write(".env.local", "A=MINE\n")
		w.git("init", "-q", "nested")
	})
	r.approve("accept")
	r.ends(0)
	w.holds("list.txt", "FIRST\n-\nMINE\n")
	contains(t, w.git("show"), "+FIRST")
	lacks(t, w.git("show"), "MINE")

	w.rewind("spec")
	w.holds("list.txt", "first\n-\nMINE\n")
	w.holds("essay.txt", "MINE\n")
	w.holds(".env.local", "A=MINE\n")
	contains(t, w.read("nested/.git/HEAD"), "ref:")
}

func TestABinaryFileThatBothChangedWaitsAsAConflict(t *testing.T) {
	wait := pause{t.TempDir()}
	w := newProject(t, scripted.Script{"code": says(command(`printf 'team\0' >> app.db; `+wait.String()) + command("echo later > later.txt"))})
	w.write(".gitignore", "app.db\n")
	w.write("app.db", "old\x00")
	r := w.start(wait.flags("@engineer migrate")...)
	wait.during(w, func() { w.write("app.db", "old\x00mine\x00") })
	gate := r.gate("code")
	contains(t, gate.Notice, "conflict in app.db")
	r.decide(gate, "reject", "mine stays")
	r.gate("accept")
	w.holds("app.db", "old\x00mine\x00")
	w.holds("later.txt", "later\n")
}

func TestASetUpCommandsWorkIsKeptAndAnyOtherWriteToDependenciesIsNot(t *testing.T) {
	w := newProject(t, scripted.Script{
		"code":  {runs("echo patched > node_modules/dep/index.js"), {Text: goodCode + command("mkdir node_modules/new; echo new > node_modules/new/index.js; echo row >> app.db")}},
		"tests": says(testFile + check("sh test_greet.sh; grep new node_modules/new/index.js; grep row app.db; grep -v patched node_modules/dep/index.js")),
	})
	w.write(".gitignore", "app.db\nnode_modules\n")
	w.write("node_modules/dep/index.js", "original\n")
	w.unattended(0, "greet me")
	w.holds("node_modules/dep/index.js", "original\n")
	w.holds("node_modules/new/index.js", "new\n")
	w.holds("app.db", "row\n")
	w.rewind("spec")
	w.holds("app.db", absent)
}

func TestASetUpCommandSaysWhichProtectedFilesItCannotMake(t *testing.T) {
	w := newProject(t, scripted.Script{"code": says(goodCode + command("echo A= > .env; git init -q"))})
	r := w.unattended(0, "greet me")
	contains(t, r.transcript(), "not kept, being protected from the team: .env, .git.", "`!command`")
	w.holds(".env", absent)
}

func TestWhatIsLeftBehindIsListedAndKeptOnlyOnRequest(t *testing.T) {
	w := newProject(t, scripted.Script{
		"code":  {runs("mkdir dist; echo built > dist/app"), {Calls: []scripted.Call{toolUse("read_file", "path", "dist/app")}}, {Text: goodCode}},
		"tests": says(testFile + check("echo pinned > deps.lock; sh test_greet.sh") + check("grep pinned deps.lock")),
	})
	w.write(".gitignore", "dist/\n")
	r := w.start("greet me")
	r.approve("spec")
	code := r.gate("code")
	contains(t, w.lastResult("code"), "built")
	same(t, code.Files, "greet.sh")
	same(t, code.Left, "dist/")
	r.decide(code, "keep", "")
	r.decide(code, "approve", "")
	r.approve("tests")
	accept := r.gate("accept")
	w.holds("dist/app", "built\n")
	same(t, accept.Left, "deps.lock")
	w.holds("deps.lock", absent)
	r.decide(accept, "keep", "")
	contains(t, r.gate("accept").Text, "2 of 2 checks passed")
	w.holds("deps.lock", "pinned\n")
	r.ends(0)
}

func TestACommandThatReachesOutsideItsCopyWaitsAndAlwaysPassesNoDiff(t *testing.T) {
	w := newProject(t, scripted.Script{"code": {runs("sed -i s/goodbye/hello/ greet.sh"), runs("touch other.txt"), done}})
	r := w.start("--grant", "folder "+t.TempDir()+" write", "@engineer mend it")
	first := r.gate("code")
	same(t, []string{first.Kind}, "command")
	r.decide(first, "always", "")
	diff := r.gate("code")
	same(t, append(diff.Files, diff.Kind), "greet.sh", "other.txt", "handoff")
	r.ends(3)
	w.holds("greet.sh", "echo goodbye\n")
}

func TestACopySurvivesAKillAndGoesWithItsTurn(t *testing.T) {
	killed := make(chan struct{})
	look := runs("cat greet.sh build/out")
	held := look
	held.Hold = killed
	w := newProject(t, scripted.Script{"code": {runs("sed -i s/goodbye/hello/ greet.sh; mkdir build; echo compiled > build/out"), held, look, done}})
	w.write(".gitignore", "build/\n")
	r := w.start("@engineer mend it")
	w.eventually("the role is asked again", func() bool { return len(w.calls("code")) == 2 })
	r.kill()
	close(killed)
	w.holds("greet.sh", "echo goodbye\n")

	r = w.start("--resume", "last")
	r.approve("code")
	r.ends(0)
	contains(t, w.lastResult("code"), "echo hello", "compiled")
	w.holds("greet.sh", "echo hello\n")
	_ = filepath.WalkDir(w.home, func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, "build/out") {
			t.Errorf("%s is still there", path)
		}
		return err
	})
}

func TestACommitHoldsEveryAcceptedJobThatIsNotCommitted(t *testing.T) {
	w := newProject(t, scripted.Script{"code": says(file("a.txt", "a\n"), file("a.txt", "a\nb\n"), file("c.txt", "c\n"), file("d.txt", "d\n"))})
	w.commitAll()
	job := func(args ...string) {
		r := w.start(args...)
		r.approve("code")
		r.ends(0)
	}
	job("@engineer add a")
	job("--resume", "last", "@engineer add b")
	job("--resume", "last", "--commit", "@engineer add c")
	contains(t, w.git("show"), "add a; add b; add c", "+a\n+b", "+c")
	job("--resume", "last", "--commit", "@engineer add d")
	same(t, strings.Fields(w.git("show", "--name-only", "--format=%s")), "add", "d", "d.txt")
}

func TestAPromptForExistingCodeHasNoExampleFileToCopy(t *testing.T) {
	for _, team := range []string{"default", "solo", "panel"} {
		t.Run(team, func(t *testing.T) {
			w := newProject(t, scripted.Script{"code": says(goodCode + tests), "alpha": says(goodCode), "beta": says(goodCode), "gamma": says(goodCode)})
			w.configure("prompts: terse")
			w.start("--team", team, "--gates", "none", "greet me").exitStatus()
			for _, request := range w.model.Requests() {
				lacks(t, request.Prompt, "main.py", "{if", "{end}")
			}
			contains(t, append(w.calls("code"), w.calls("alpha")...)[0].Last(), "Make the change")
		})
	}
}

func TestGeneratedFilesReachTheReviewerByNameOnceTheyAreLong(t *testing.T) {
	w := newProject(t, scripted.Script{"code": says(goodCode + command("seq 100000 130000 > deps.lock; echo short > table.txt; mkdir many; cd many; seq -f %g.txt 2000 | xargs touch"))})
	w.unattended(0, "greet me")
	review := w.called("review", 1)[0].Last()
	contains(t, review, "deps.lock", "echo hello")
	if len(review) > 100_000 {
		t.Errorf("the reviewer got %d bytes", len(review))
	}
	w.holds("many/2000.txt", "")
}
