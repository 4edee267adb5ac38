package copies

import (
	"errors"
	"fmt"
	"testing"

	"teamtui/exec/workspace"
)

// twins makes lib/x and next/x, which differ in nothing but content, as files from one archive do.
func (f *fixture) twins() {
	f.write("lib/x", "1\n", "next/x", "2\n")
	f.human("touch -r lib/x next/x; sleep 0.1")
}

const swapTwins = "mv lib was; mv next lib; mv was next"

func TestFoldersThatTheHumanSwappedAreSeen(t *testing.T) {
	everyKind(t, func(_ *testing.T, f *fixture) {
		f.twins()
		f.prints(Options{}, "cat lib/x", "1")
		f.human(swapTwins)
		f.wantChanges(f.prints(Options{}, "echo 3 >>lib/x", "").Changes, "lib/x: 2 > 2 3")
	})
}

func TestFoldersThatAnotherCopySwappedAreNotSeen(t *testing.T) {
	everyKind(t, func(_ *testing.T, f *fixture) {
		f.twins()
		f.wantChanges(f.prints(Options{}, swapTwins, "").Changes, "lib/x: 1 > 2", "next/x: 2 > 1")
		f.prints(Options{}, "cat lib/x", "1")
	})
}

func TestAFolderSwappedDuringACommandIsAConflict(t *testing.T) {
	everyKind(t, func(_ *testing.T, f *fixture) {
		f.write(".gitignore", "lib\nnext\n") // so they have no bases
		f.twins()
		_, result := f.run(Options{Keeps: true}, "echo 3 >>lib/x; pause", func() { f.human(swapTwins + "; touch lib/new") })
		f.wantChanges(result.Changes, "lib/x: none > blob 1 3 ignored")
	})
}

func TestTheHumansNewFileIsNotTheCommandsForBeingRewritten(t *testing.T) {
	everyKind(t, func(_ *testing.T, f *fixture) {
		f.write("a", "old")
		_, result := f.run(Options{}, "pause; sed -i s/old/new/ *", func() { f.write("essay", "mine") })
		f.wantChanges(result.Changes, "a: old > new")
	})
}

func TestAFileWithoutABaseIsNotMergedWhenItComesBack(t *testing.T) {
	everyKind(t, func(t *testing.T, f *fixture) {
		f.write("a", "1\n\n2\n")
		f.human(fmt.Sprintf("mkdir many; cd many; seq %d | xargs touch", maxBases))
		_, result := f.run(Options{}, "echo 3 >>a; pause", func() { f.human("mv a ..") })
		f.human("mv ../a .")
		outdated, ok := errors.AsType[*workspace.OutdatedError](f.config.Workspace.Apply(result.Changes))
		if !ok || len(outdated.Conflicts) != 1 {
			t.Errorf("got %#v", outdated)
		}
	})
}

func TestNoSecretIsStoredWithTheCopies(t *testing.T) {
	everyKind(t, func(_ *testing.T, f *fixture) {
		f.write("settings/local", canary)
		f.human("ln -s settings/local .env")
		f.prints(Options{}, "cat .env settings/local", "")
		f.equal("files with it", f.human("grep -rl "+canary+" ../cache || true"), "")
	})
}
