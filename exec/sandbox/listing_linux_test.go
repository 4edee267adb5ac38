package sandbox

import (
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestSurveyAgainSeesChanges(t *testing.T) {
	f := &fixture{t: t, workspace: t.TempDir()}
	for _, name := range []string{"new/deep/file", "renamed/plain", "backdated/file", "swapped/in/file", "node_modules/other/in/.env", "c\xff/.env"} {
		f.write(name, "")
	}
	for i := range foldersWorthSharing {
		f.write(strconv.Itoa(i)+"/file", "")
	}
	aged := time.After(coarsestClock + time.Second) // listings of younger folders are never used again
	t.Parallel()
	<-aged
	p := plan{Workspace: f.workspace, Cache: t.TempDir()}
	before := p.surveyFromCache(f.workspace)
	top, err := os.Open(f.workspace)
	f.must(err)
	defer top.Close()
	if saved := loadListings(p.Cache); keepsExactTimes(int(top.Fd())) && !reflect.DeepEqual(saved, before.listings) {
		t.Errorf("saved %+v, want %+v", saved, before.listings)
	}
	want := before.protected()
	wantAlso := func(names ...string) {
		t.Helper()
		for _, name := range names {
			want = append(want, f.path(name))
		}
		slices.Sort(want)
		if got := slices.Sorted(slices.Values(p.surveyFromCache(f.workspace).protected())); !slices.Equal(got, want) {
			t.Errorf("found %q, want %q", got, want)
		}
	}
	wantAlso()

	for i := range 20 { // several fall in one tick of the clock
		name := "new/deep/.env." + strconv.Itoa(i)
		f.write(name, "")
		wantAlso(name)
	}
	f.must(os.Rename(f.path("renamed/plain"), f.path("renamed/.env")))
	wantAlso("renamed/.env")

	info, err := os.Stat(f.path("backdated"))
	f.must(err)
	f.write("backdated/.git/HEAD", "")
	f.must(os.Chtimes(f.path("backdated"), info.ModTime(), info.ModTime()))
	wantAlso("backdated/.git")

	f.must(os.Rename(f.path("swapped"), f.path("node_modules/swapped")))
	f.must(os.Rename(f.path("node_modules/other"), f.path("swapped")))
	wantAlso("swapped/in/.env")

	whole, _ := os.ReadFile(p.Cache + "/" + listingsName)
	f.write(p.Cache+"/"+listingsName, string(whole[:len(whole)/2]))
	wantAlso()
}

func TestListingOfAnotherFileSystemIsNotUsedAgain(t *testing.T) {
	if listed := list("/proc", listing{}); len(listed.Entries) == 0 || listed.Stamp != (stamp{}) {
		t.Errorf("%d entries, stamped %+v", len(listed.Entries), listed.Stamp)
	}
}

// Root, and a supervisor in namespaces, can search any folder. Other users and levels cannot.
func TestLockedFolderHidesNothing(t *testing.T) {
	atLevels(t, func(t *testing.T, f *fixture) {
		t.Cleanup(func() { removeTree(f.home) })
		f.succeeds("mkdir -p a/b/.git; chmod 0 a/b a")
		unlock(f.path("a"))
		unlock(f.path("a/b"))
		f.wantMissing("a/b/.git")

		folders := []string{f.home + "/data/api"}
		if f.Level() != levelLandlock { // which leaves the workspace's own open
			folders = append(folders, f.path("api"), f.workspace)
		}
		spec := f.granting("folder ~/data")
		spec.Script = "for d in ../data/api api .; do chmod 700 $d || true; cat $d/.env || true; done"
		for _, folder := range folders {
			for _, mode := range []os.FileMode{0o300, 0o600} {
				if mode == 0o600 && folder == f.workspace {
					continue // no command starts there
				}
				f.write(folder+"/.env", secret)
				f.must(os.Chmod(folder, mode))
				if output, _ := f.run(spec); strings.Contains(output, secret) {
					t.Errorf("%s was read at mode %o", folder, mode)
				}
				unlock(folder)
			}
		}
	})
}
