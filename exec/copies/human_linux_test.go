package copies

import (
	"errors"
	"fmt"
	"maps"
	"testing"

	"teamtui/exec/patch"
	"teamtui/exec/sandbox"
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
		outdated, ok := errors.AsType[*patch.OutdatedError](f.config.Workspace.Apply(result.Changes))
		if !ok || len(outdated.Conflicts) != 1 {
			t.Errorf("got %#v", outdated)
		}
	})
}

func TestASaveWhileTheCopyIsMadeIsNotTheCommands(t *testing.T) {
	f := newFixture(t, kinds(t)[0])
	f.write("undone", "1\n2\n3\n", "stays", "1\n")
	v := f.enter("a", Options{Lasting: true})
	f.human("echo draft >>undone; sed -i s/1/2/ stays")
	files := v.area.files // which now copies what it listed before those saves
	f.must(errors.Join(files.remove("undone"), files.remove("stays"), files.bring(t.Context(), maps.Clone(files.source))))
	f.command(v, sandbox.Spec{Script: "sed -i s/2/two/ undone stays"})
	f.human("sed -i /draft/d undone; sed -i s/1/one/ undone")
	f.wantChanges(f.collect(v).Changes, "stays: 2 > two", "undone: none > 1 two 3 draft")
}

func TestALastingCopyLosesTheSecretsThatHaveGone(t *testing.T) {
	f := newFixture(t, kinds(t)[0])
	f.write("old/.env", canary)
	v := f.enter("a", Options{Lasting: true})
	f.human("mv old new")
	f.must(v.Follow())
	f.equal("files", f.command(v, sandbox.Spec{Script: "find . -mindepth 1; cat new/.env"}), "./new\n./new/.env")
}

func TestNoSecretIsStoredWithTheCopies(t *testing.T) {
	everyKind(t, func(_ *testing.T, f *fixture) {
		f.write("settings/local", canary)
		f.human("ln -s settings/local .env")
		f.prints(Options{}, "cat .env settings/local", "")
		f.equal("files with it", f.human("grep -rl "+canary+" ../cache || true"), "")
	})
}
