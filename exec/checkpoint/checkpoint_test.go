package checkpoint

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"teamtui/exec/patch"
	"teamtui/exec/workspace"
	"teamtui/internal/shelltest"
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
	return shelltest.Run(p.t, p.top, script)
}

// diff does something in a copy of the workspace, and returns what that changed.
func (p *project) diff(action func(copied *project)) (changes []patch.Change) {
	p.t.Helper()
	copied := &project{t: p.t, top: p.top + "-copy"}
	must(p.t, os.RemoveAll(copied.top))
	p.shell("cp -Rp . " + copied.top)
	action(copied)
	all := contents(p.t, p.top)
	maps.Copy(all, contents(p.t, copied.top))
	paths := slices.Sorted(maps.Keys(all))
	var versions [2][]patch.Version
	for i, top := range []string{p.top, copied.top} {
		root, err := os.OpenRoot(top)
		must(p.t, err)
		versions[i], err = p.workspace.VersionsAt(root, paths, 1000)
		must(p.t, err, root.Close())
	}
	for i, path := range paths {
		if versions[0][i] != versions[1][i] {
			changes = append(changes, patch.Between(path, versions[0][i], versions[1][i]))
		}
	}
	return changes
}

func (p *project) write(changes []patch.Change) patch.Span {
	p.t.Helper()
	must(p.t, p.workspace.Apply(changes))
	span, err := p.Record(changes)
	must(p.t, err)
	return span
}

func (p *project) command(script string) patch.Span {
	p.t.Helper()
	return p.write(p.diff(func(copied *project) { copied.shell(script) }))
}

func (p *project) play(spans ...patch.Span) patch.Plan {
	p.t.Helper()
	plan, err := p.Plan(spans)
	must(p.t, err, p.Restore(plan.Span), p.Restore(plan.Span))
	return plan
}

func reversed(spans ...patch.Span) (back []patch.Span) {
	for _, span := range slices.Backward(spans) {
		back = append(back, span.Reversed())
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

func (p *project) lists(plan patch.Plan, want string) {
	p.t.Helper()
	if got := fmt.Sprint("merged ", plan.Merged, " kept ", plan.Kept, " lost ", plan.Lost); got != want {
		p.t.Fatalf("got %s, want %s", got, want)
	}
}

func TestACommandIsUndoneAndRedoneExactly(t *testing.T) {
	p := open(t, t.TempDir())
	p.shell(`mkdir -p src .git ../outside; echo '*.db' >.gitignore; printf 'a\0\377' >src/local.db; echo x >'src/a b
c'; echo x >src/run; chmod 750 src/run; ln -s run src/link; echo x >file; mkdir dir; echo x >dir/a; echo out >../outside/a`)
	before := contents(t, p.top)
	span := p.command("rm -rf src file dir; mkdir -p file/sub; echo y >file/sub/a; ln -s ../outside dir")
	after := contents(t, p.top)
	_, err := p.Plan(reversed(span))
	must(t, err)
	p.is(after)
	p.lists(p.play(reversed(span)...), "merged [] kept [] lost []")
	p.is(before)
	p.play(span)
	p.is(after)
	if got := p.shell("ls ../outside; cat ../outside/a"); got != "a\nout\n" {
		t.Errorf("the folder behind the link holds %q", got)
	}
}

func TestTheHumansChangesSurviveBackAndForth(t *testing.T) {
	p := open(t, t.TempDir())
	p.shell("seq 5 >merges; echo 1 >clashes; seq 2000 >long")
	span := p.command("(echo T; seq 2 5) >merges; echo T >>clashes; (echo T; seq 2 2000) >long; chmod +x long; mkdir new; echo T >new/a; echo T >new/b")
	p.shell("echo H >>long; chmod o-r long; echo H >>merges; (echo 1; echo T2) >clashes; echo H >new/b; echo H >mine")
	after := contents(t, p.top)
	plan, err := p.Plan(reversed(span))
	must(t, err, p.Restore(plan.Span))
	p.lists(plan, "merged [long merges] kept [clashes new/b] lost []")
	if got := p.shell("(cat merges clashes new/* mine; sed -n '1p;$p' long; find long -perm 640) | xargs"); got != "1 2 3 4 5 H 1 T2 H H 1 H long\n" {
		t.Errorf("got %q", got)
	}
	p.play(span)
	p.is(after)
}

func TestAChangeThatTheHumanUndidStaysUndone(t *testing.T) {
	for _, second := range []string{"echo first >a", "echo second >a"} {
		p := open(t, t.TempDir())
		p.shell("echo start >a")
		spans := []patch.Span{p.command("echo first >a")}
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

// The store is of a command and a handoff, and of the plan to undo both.
func TestAStoreOfAReleasedVersionStillRewinds(t *testing.T) {
	var spans struct{ Command, Handoff, Restore patch.Span }
	data, err := os.ReadFile("testdata/released/spans.json")
	must(t, err, json.Unmarshal(data, &spans))
	released, err := filepath.Abs("testdata/released")
	must(t, err)
	for _, isPending := range []bool{false, true} {
		p := open(t, t.TempDir())
		p.shell(`mkdir ../store; for f in content index; do gzip -dc '` + released + `'/$f.gz >../store/$f; done
			umask 022; mkdir -p src .git node_modules/x made new; (echo T; seq 2 5) >src/a; chmod 750 src/a
			echo same >same; echo KEY=22 >.env; printf 'a\0b' >made/data; echo c >new/c; echo mine >mine`)
		p.prune(spans.Command, spans.Handoff, spans.Restore)
		removals, err := p.Removals(spans.Command.From)
		must(t, err)
		if plan, err := p.Plan(reversed(removals)); err != nil || !slices.Equal(plan.Restored, []string{"gone/deep/b", "link"}) {
			t.Errorf("undoing the removals gave %+v, %v", plan, err)
		}
		if isPending {
			p.shell("mkdir .restore.teamtui-new; touch .restore.teamtui-new/0; rm -r new")
			must(t, p.Restore(spans.Restore))
		} else {
			p.lists(p.play(reversed(spans.Command, spans.Handoff)...), "merged [] kept [] lost [.env node_modules]")
		}
		const want = ".env .git gone link mine node_modules same src 1 2 3 4 5 old KEY=22\n"
		if got := p.shell("(LC_ALL=C ls -A; cat link gone/deep/b .env) | xargs"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestARenamedFileStaysIfItsOldNameIsTaken(t *testing.T) {
	p := open(t, t.TempDir())
	p.shell("seq 5 >a")
	span := p.command("mkdir d; mv a d/b; echo T >>d/b; echo T >new")
	p.shell("echo H >a")
	p.lists(p.play(span.Reversed()), "merged [] kept [a d/b] lost []")
	if got := p.shell("(ls; cat a d/b) | xargs"); got != "a d H 1 2 3 4 5 T\n" {
		t.Errorf("got %q", got)
	}
}

func TestARewindLeavesWhatWasOnDiskAlready(t *testing.T) {
	p := open(t, t.TempDir())
	changes := p.diff(func(copied *project) { copied.shell("echo same >both; echo T >teams") })
	p.shell("echo same >both")
	before := contents(t, p.top)
	p.undoes(p.write(changes), before)
}

func TestALargeFileThatChangesALittleIsStoredOnce(t *testing.T) {
	p := open(t, t.TempDir())
	data := make([]byte, 3<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	must(t, os.WriteFile(filepath.Join(p.top, "db"), data, 0o644))
	before := contents(t, p.top)
	spans := []patch.Span{p.command("echo row >>db"), p.command("(echo head; cat db) >new; mv new db")}
	p.command("echo unwanted >a")
	p.shell("rm a")
	if size := len(p.stored(packFile)); size > 4<<20 {
		t.Errorf("three versions of 3 MB take %d bytes", size)
	}
	hashes, err := p.Put(func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data[1<<20:])), nil })
	must(t, err)
	p.prune(append(spans, patch.Span{From: patch.Checkpoint(hashes[0])})...) // as a draft in the log names its blob
	var blob bytes.Buffer
	if err := p.Get(hashes[0], &blob); err != nil || !bytes.Equal(blob.Bytes(), data[1<<20:]) || hashes[0] != patch.HashBytes(data[1<<20:]) {
		t.Errorf("the blob has %d bytes, %v", blob.Len(), err)
	}
	if p.play(reversed(spans...)...); !maps.Equal(contents(t, p.top), before) {
		t.Error("the first version did not come back")
	}
}

func TestRecordUndoesAnApplyWithItsModesAndFolders(t *testing.T) {
	p := open(t, t.TempDir())
	p.shell("mkdir empty; mkdir -m 700 old; printf 1 >old/a; chmod 710 old/a; printf 1 >b; printf 1 >c; chmod 600 c")
	before := contents(t, p.top)
	changes := []patch.Change{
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
	plan, err := p.Plan(reversed(span))
	must(t, err)
	p.shell("echo old >done; rm dir; echo mine >changed")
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
			if err := p.Restore(span.Reversed()); err == nil || !strings.Contains(err.Error(), "store away") {
				t.Errorf("%s: got %v", damage, err)
			}
		}
		p.is(after)
	}
}

func TestAWriteThatFailsChangesNoFile(t *testing.T) {
	p := open(t, t.TempDir())
	p.shell("echo old >a; head -c 17000000 /dev/zero >b")
	span := p.command("echo new >a; rm b")
	after := contents(t, p.top)
	var usual syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 16_000_000, Max: usual.Max})) // go test's own log must fit
	restoring := p.Restore(span.Reversed())
	_, putting := p.Put(func() (io.ReadCloser, error) { return io.NopCloser(rand.NewChaCha8([32]byte{})), nil })
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
	if !errors.Is(restoring, syscall.EFBIG) || !errors.Is(putting, syscall.EFBIG) {
		t.Errorf("got %v and %v", restoring, putting)
	}
	p.is(after)
	if plan := p.play(reversed(span)...); !slices.Equal(plan.Restored, []string{"a", "b"}) {
		t.Errorf("got %v", plan)
	}
}

func TestAnUnreadableFileIsKept(t *testing.T) {
	if os.Getuid() == 0 {
		t.Skip("root reads everything")
	}
	p := open(t, t.TempDir())
	span := p.command("echo 1 >a; echo 1 >b")
	p.shell("chmod 0 b")
	p.lists(p.play(reversed(span)...), "merged [] kept [b] lost []")
}

func TestTwoTeamtuisWriteOneWorkspace(t *testing.T) {
	dir := t.TempDir()
	p := open(t, dir)
	p.shell("seq 9 >shared")
	spans := make([]patch.Span, 3)
	var drafts [3][]patch.Change
	for i := range drafts {
		drafts[i] = p.diff(func(copied *project) {
			copied.shell(fmt.Sprintf("sed 's/^%d$/T/' shared >new; mv new shared; mkdir -p d; echo T >d/%d", 3*i+1, i))
		})
	}
	var writers sync.WaitGroup
	for i, changes := range drafts {
		own := open(t, dir)
		writers.Go(func() {
			err := own.workspace.Apply(changes)
			for outdated := (*patch.OutdatedError)(nil); errors.As(err, &outdated); err = own.workspace.Apply(changes) {
				changes = outdated.Changes
			}
			if err == nil {
				spans[i], err = own.Record(changes)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	p.play(spans[1].Reversed())
	if got := p.shell("(ls -A . d; cat shared) | xargs"); got != ".: d shared d: 0 2 T 2 3 4 5 6 T 8 9\n" {
		t.Errorf("got %q", got)
	}
}

func BenchmarkWriteAndRewind(b *testing.B) {
	for name, script := range map[string]string{
		"one file":   "echo $$ >a",
		"5000 files": "mkdir d; cd d; seq 5000 | split -l 1 -a 3",
		"300 MB":     "head -c 300000000 /dev/urandom >a",
	} {
		b.Run(name, func(b *testing.B) {
			p := open(b, b.TempDir())
			copied := &project{t: b, top: b.TempDir()}
			paths := strings.Fields(copied.shell(script + "; cd " + copied.top + "; find * -type f"))
			root, err := os.OpenRoot(copied.top)
			must(b, err)
			defer root.Close()
			versions, err := p.workspace.VersionsAt(root, paths, 1000)
			must(b, err)
			changes := make([]patch.Change, len(paths))
			for i, path := range paths {
				changes[i] = patch.Between(path, patch.Version{}, versions[i])
			}
			for b.Loop() {
				p.play(p.write(changes).Reversed())
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.HeapSys)/1e6, "MB-heap")
		})
	}
}
