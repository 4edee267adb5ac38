package checkpoint

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	osexec "os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"teamtui/exec/workspace"
)

type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

type project struct {
	*Store
	t   tester
	top string
}

func open(t tester, dir string) *project {
	w, err := workspace.Open(filepath.Join(dir, "work"))
	must(t, err)
	return &project{Store: New(filepath.Join(dir, "store"), w), t: t, top: w.Dir()}
}

func must(t tester, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatalf("%v", err)
	}
}

func (p *project) shell(script string) string {
	p.t.Helper()
	cmd := osexec.Command("sh", "-ec", script)
	cmd.Dir = p.top
	output, err := cmd.CombinedOutput()
	if err != nil {
		p.t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}

func (p *project) around(action func()) Span {
	from, _, err := p.Take(nil)
	action()
	to, _, again := p.Take(nil)
	must(p.t, err, again)
	return Span{from, to}
}

func (p *project) command(script string) Span { return p.around(func() { p.shell(script) }) }

func (p *project) play(spans ...Span) Plan {
	p.t.Helper()
	plan, err := p.Plan(spans, nil)
	must(p.t, err, p.Restore(plan.Span), p.Restore(plan.Span))
	return plan
}

func reversed(spans ...Span) (back []Span) {
	for _, span := range slices.Backward(spans) {
		back = append(back, span.reversed())
	}
	return back
}

// contents describes a folder without the code under test.
func contents(t tester, top string) map[string]string {
	all := map[string]string{}
	must(t, filepath.Walk(top, func(path string, info fs.FileInfo, err error) error {
		if err != nil || path == top {
			return err
		}
		text, _ := os.Readlink(path)
		if info.Mode().IsRegular() {
			data, _ := os.ReadFile(path)
			text = string(data)
		}
		all[path[len(top)+1:]] = info.Mode().String() + " " + text
		return nil
	}))
	return all
}

func (p *project) is(want map[string]string) {
	p.t.Helper()
	if got := contents(p.t, p.top); !maps.Equal(got, want) {
		p.t.Fatalf("the workspace holds\n%q, want\n%q", got, want)
	}
}

func (p *project) lists(plan Plan, want string) {
	p.t.Helper()
	if got := fmt.Sprint("merged ", plan.Merged, " kept ", plan.Kept, " lost ", plan.Lost); got != want {
		p.t.Fatalf("got %s, want %s", got, want)
	}
}

func TestACommandIsUndoneAndRedoneExactly(t *testing.T) {
	p := open(t, t.TempDir())
	p.shell(`mkdir -p src/empty .git ../outside; echo '*.db' >.gitignore; printf 'a\0\377' >src/local.db; echo x >'src/a b
c'; echo x >src/run; chmod 750 src/run; ln -s run src/link; echo x >file; mkdir dir; echo x >dir/a; echo out >../outside/a`)
	before := contents(t, p.top)
	span := p.command("rm -rf src file dir; mkdir -p file/sub; echo y >file/sub/a; ln -s ../outside dir")
	after := contents(t, p.top)
	plan, err := p.Plan(reversed(span), nil)
	must(t, err, p.CopyTo(plan.Span.To, p.top+"-copy"))
	p.is(after)
	p.lists(p.play(reversed(span)...), "merged [] kept [] lost []")
	p.is(before)
	if delete(before, ".git"); !maps.Equal(contents(t, p.top+"-copy"), before) {
		t.Errorf("the copy holds %q", contents(t, p.top+"-copy"))
	}
	p.play(span)
	p.is(after)
	if got := p.shell("ls ../outside; cat ../outside/a"); got != "a\nout\n" {
		t.Errorf("the folder behind the link holds %q", got)
	}
}

func TestTheHumansChangesSurviveBackAndForth(t *testing.T) {
	p := open(t, t.TempDir())
	p.shell("seq 5 >merges; echo 1 >clashes; echo 1 >excepted")
	span := p.command("(echo T; seq 2 5) >merges; echo T >>clashes; echo T >excepted; mkdir new; echo T >new/a; echo T >new/b")
	p.shell("echo H >>merges; (echo 1; echo T2) >clashes; echo H >new/b; echo H >mine")
	after := contents(t, p.top)
	plan, err := p.Plan(reversed(span), []string{"excepted"})
	must(t, err, p.Restore(plan.Span))
	p.lists(plan, "merged [merges] kept [clashes new/b] lost []")
	if got := p.shell("cat merges clashes excepted new/* mine | xargs"); got != "1 2 3 4 5 H 1 T2 T H H\n" {
		t.Errorf("got %q", got)
	}
	p.play(span)
	p.is(after)
}

func TestAChangeThatTheHumanUndidStaysUndone(t *testing.T) {
	for _, second := range []string{"echo first >a", "echo second >a"} {
		p := open(t, t.TempDir())
		p.shell("echo start >a")
		spans := []Span{p.command("echo first >a")}
		p.shell("echo start >a")
		spans = append(spans, p.command(second))
		end := contents(t, p.top)
		for range 2 {
			p.play(reversed(spans...)...)
			p.shell("grep start a")
			p.play(spans...)
			p.is(end)
		}
	}
}

func TestWhatIsNotHeldIsListedAndLeftAlone(t *testing.T) {
	p := open(t, t.TempDir())
	p.shell("mkdir -p .venv/lib .git; echo SECRET=1 >.env; ln .env alias; echo SECRET >.git/index")
	span := p.command("rm -r .venv; mkdir -p node_modules/x pkg/__pycache__; touch pkg/a.py pkg/__pycache__/a.pyc; dd of=big bs=1 seek=70000000 count=0")
	p.lists(p.play(reversed(span)...), "merged [] kept [] lost [.venv big node_modules]")
	if got := p.shell("ls | xargs; ! grep -rl SECRET ../store"); got != "alias big node_modules\n" {
		t.Errorf("got %q", got)
	}
}

func TestIgnoredFilesGiveWayFirstAtTheLimit(t *testing.T) {
	file := func(size int64, ignored bool) *workspace.Entry {
		return &workspace.Entry{Stamp: workspace.Stamp{Size: size}, Ignored: ignored}
	}
	large, small, source := file(5, true), file(2, true), file(7, false)
	if got := withinLimit([]*workspace.Entry{large, small, source}, 10); !slices.Equal(got, []*workspace.Entry{source, small}) {
		t.Errorf("got %v", got)
	}
}

func TestRecordUndoesAnApplyWithItsModesAndFolders(t *testing.T) {
	p := open(t, t.TempDir())
	p.shell("mkdir empty; mkdir -m 700 old; printf 1 >old/a; chmod 710 old/a; printf 1 >b; printf 1 >c; chmod 600 c")
	before := contents(t, p.top)
	changes := []workspace.Change{
		{Path: "new/deep/a", From: "old/a", Created: true, After: "1"}, {Path: "old/a", Deleted: true, Before: "1"},
		{Path: "b", Before: "1", After: "2"}, {Path: "c", Deleted: true, Before: "1"}, {Path: "empty/d", Created: true},
	}
	must(t, p.workspace.Apply(changes))
	after := contents(t, p.top)
	span, err := p.Record(changes)
	must(t, err)
	p.play(reversed(span)...)
	p.is(before)
	p.play(span)
	p.is(after)
}

func TestRestoreCompletesAHalfDoneJobAroundALaterChange(t *testing.T) {
	p := open(t, t.TempDir())
	p.shell("mkdir dir; for f in done due changed dir/a; do echo old >$f; done")
	span := p.command("rm -r dir; for f in done due changed dir; do echo new >$f; done")
	plan, err := p.Plan(reversed(span), nil)
	must(t, err)
	p.shell("echo old >done; rm dir; echo mine >changed; mkdir " + pendingFolder + "; touch " + pendingPath(0))
	if changed, _ := errors.AsType[*ChangedError](p.Restore(plan.Span)); changed == nil || !slices.Equal(changed.Paths, []string{"changed"}) {
		t.Errorf("got %v", changed)
	}
	if got := p.shell("(ls -A; cat done due dir/a changed) | xargs"); got != "changed dir done due old old old mine\n" {
		t.Errorf("got %q", got)
	}
}

func TestADamagedStoreChangesNoFile(t *testing.T) {
	for _, damage := range []string{
		": >../store/content", "printf XXX | dd of=../store/content conv=notrunc", "yes | head -c 40000 >../store/index",
		"dd if=/dev/zero of=../store/index bs=$(getconf PAGESIZE) seek=2 count=20 conv=notrunc",
	} {
		p := open(t, t.TempDir())
		p.shell("echo old >a; echo old too >b")
		span := p.command("echo new >a; rm b")
		p.shell(damage)
		after := contents(t, p.top)
		for range 2 {
			if err := p.Restore(span.reversed()); err == nil || !strings.Contains(err.Error(), "store away") {
				t.Errorf("%s: got %v", damage, err)
			}
		}
		p.is(after)
	}
}

func TestAWriteThatFailsChangesNoFile(t *testing.T) {
	p := open(t, t.TempDir())
	p.shell("echo old >a; seq 100000 >b")
	span := p.command("echo new >a; rm b")
	p.shell("seq 200000 >c")
	after := contents(t, p.top)
	var usual syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 300_000, Max: usual.Max}))
	restoring := p.Restore(span.reversed())
	_, _, taking := p.Take(nil)
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
	if !errors.Is(restoring, syscall.EFBIG) || !errors.Is(taking, syscall.EFBIG) {
		t.Errorf("got %v and %v", restoring, taking)
	}
	p.is(after)
	if plan := p.play(reversed(span)...); !slices.Equal(plan.Restored, []string{"a", "b"}) {
		t.Errorf("got %v", plan)
	}
}

func TestAReadOnlyFolderComesAndGoes(t *testing.T) {
	p := open(t, t.TempDir())
	span := p.command("mkdir d; echo 1 >d/a; chmod 444 d/a; chmod 555 d")
	after := contents(t, p.top)
	p.play(reversed(span)...)
	p.play(span)
	p.is(after)
	p.play(reversed(span)...)
	p.is(nil)
}

func TestAnUnreadableFileIsLost(t *testing.T) {
	if os.Getuid() == 0 {
		t.Skip("root reads everything")
	}
	p := open(t, t.TempDir())
	p.shell("mkdir d; echo 1 >d/a; echo 1 >b")
	p.lists(p.play(reversed(p.command("chmod 0 b d"))...), "merged [] kept [] lost [b d]")
	p.shell("chmod 700 b d; test -s b; test -s d/a")
}

func TestStoresShareAFolderAndKeepContentOnce(t *testing.T) {
	dir := t.TempDir()
	p := open(t, dir)
	p.shell("seq 10000 >a; cp a b; echo b >.gitignore")
	var takers sync.WaitGroup
	for _, taker := range []*project{p, open(t, dir), open(t, dir)} {
		takers.Go(func() {
			if _, snapshot, err := taker.Take([]string{"b"}); err != nil || len(snapshot) != 3 || !maps.Equal(snapshot, taker.workspace.Snapshot([]string{"b"})) {
				t.Errorf("got %v, %v", snapshot, err)
			}
		})
	}
	takers.Wait()
	if info, err := os.Stat(filepath.Join(dir, "store", "content")); err != nil || info.Size() > 50_000 {
		t.Errorf("got %v, %v", info, err)
	}
}

// BenchmarkAroundACommand changes one file in a copy of Go's own source.
func BenchmarkAroundACommand(b *testing.B) {
	dir := b.TempDir()
	p := open(b, dir)
	p.shell(`cp -RL "$(go env GOROOT)/src/." .; chmod -R u+w .; sync`)
	round := 0
	edit := func() {
		round++
		must(b, os.WriteFile(filepath.Join(p.top, "net/http/new.go"), fmt.Append(nil, round), 0o644))
	}
	for _, c := range []struct {
		name string
		work func()
	}{
		{"first", func() { must(b, os.RemoveAll(p.dir)); open(b, dir).around(edit) }},
		{"later", func() { p.around(edit) }},
		{"new process", func() { open(b, dir).around(edit) }},
		{"snapshot on resume", func() { open(b, dir).workspace.Snapshot(nil) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				c.work()
			}
			info, err := os.Stat(filepath.Join(p.dir, "content"))
			must(b, err)
			b.ReportMetric(float64(info.Size())/1e6, "MB-stored")
		})
	}
}
