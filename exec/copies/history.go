package copies

import (
	"cmp"
	"maps"
	"os"
	osexec "os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"teamtui/exec/workspace"
)

// indexPrefix starts the names, among a session's copies, of git indexes.
const indexPrefix = "index-"

// showHistory lets git read the workspace's repository, and those inside it.
func (a *area) showHistory() error {
	var tops []string
	if a.repository.top != "" {
		tops = append(tops, a.repository.top)
	}
	for _, entry := range a.names {
		if folder, isGit := strings.CutSuffix(entry.Path, "/.git"); entry.Closed && isGit && (a.files.overlay || a.files.seen[folder].isFolder()) {
			tops = append(tops, filepath.Join(a.dir, folder))
		}
	}
	for i, top := range tops {
		if found, gitFolders := workspace.Repository(top); found == top {
			if err := a.showRepository(top, gitFolders, a.slot.path("lent", "git-"+strconv.Itoa(i))); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a *area) showRepository(top string, gitFolders []string, view string) error {
	for _, folder := range gitFolders {
		if !a.mounts || !workspace.Within(folder, a.dir) {
			a.view.Lent[folder] = folder
		}
	}
	if err := os.MkdirAll(view, 0o700); err != nil {
		return err
	}
	own, index := gitFolders[0], filepath.Join(view, "index")
	hasIndex := a.store.indexes.link(a.store.folder(), top, own, a.unlike(top), index)
	if a.mounts {
		if hasIndex {
			a.view.Lent[filepath.Join(own, "index")] = index
		}
		if !itemOf(top, ".git").isLink() || !workspace.Within(top, a.dir) || a.files.overlay {
			return nil
		}
	} else {
		a.view.Lent[view] = view
		if err := makeWorktree(view, gitFolders); err != nil {
			return err
		}
		own = view
	}
	pointer := []byte("gitdir: " + own + "\n")
	if !workspace.Within(top, a.dir) {
		place := filepath.Join(a.placeOf(top), ".git")
		return cmp.Or(os.RemoveAll(place), os.WriteFile(place, pointer, 0o644))
	}
	path := strings.TrimPrefix(top[len(a.dir):]+"/.git", "/")
	defer a.files.note(path, protected)
	return cmp.Or(a.files.makeRoom(path), a.files.root.WriteFile(path, pointer, 0o644))
}

// makeWorktree makes the git folder of a worktree that shares all with the real one.
// The real folder itself would not do, since its settings may name the real files.
func makeWorktree(view string, gitFolders []string) error {
	own := gitFolders[0]
	entries, _ := os.ReadDir(own) // git says so if it cannot be read
	for _, entry := range entries {
		path, place := filepath.Join(own, entry.Name()), filepath.Join(view, entry.Name())
		var err error
		switch name := entry.Name(); {
		case name == "HEAD": // as a link it would name a branch
			err = copyAround(path, place, itemOf(path, ""))
		case name != "commondir" && name != "gitdir" && name != "config.worktree" && !itemOf(place, "").exists():
			err = os.Symlink(path, place)
		}
		if err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(view, "commondir"), []byte(gitFolders[len(gitFolders)-1]+"\n"), 0o644)
}

// difference is the files of a repository that the copy itself shows otherwise than they are.
type difference struct {
	paths   []string
	outside string // all outside this folder, if it is set
}

func (a *area) unlike(top string) (d difference) {
	inside := a.secrets
	if !a.mounts {
		inside = slices.Concat(inside, slices.Sorted(maps.Keys(a.loans)))
		if path, isAround := strings.CutPrefix(a.dir, top+"/"); isAround {
			d.outside = path
		}
	}
	all := slices.Clone(a.repository.secrets)
	for _, path := range inside {
		if filepath.Base(path) != ".git" {
			all = append(all, filepath.Join(a.dir, path))
		}
	}
	for _, path := range all {
		if path, isBelow := strings.CutPrefix(path, top+"/"); isBelow {
			d.paths = append(d.paths, path)
		}
	}
	return d
}

// indexCache holds indexes in which git is told not to look at a difference, so that no role takes that for its own work.
type indexCache struct {
	sync.Mutex
	made map[string]madeIndex // by file
}

type madeIndex struct {
	from   workspace.Stamp
	needed bool
}

// link puts such an index at place, unless git tracks none of those files. Without git there is no one to read it.
func (c *indexCache) link(folder, top, gitFolder string, d difference, place string) bool {
	actual := itemOf(gitFolder, "index")
	if !actual.exists() || len(d.paths) == 0 && d.outside == "" {
		return false
	}
	c.Lock()
	defer c.Unlock()
	file := filepath.Join(folder, indexPrefix+folderName(strings.Join(append([]string{top, d.outside}, d.paths...), "\x00")))
	if c.made == nil {
		c.made = map[string]madeIndex{}
	}
	if c.made[file].from != actual.Stamp {
		c.made[file] = madeIndex{actual.Stamp, makeIndex(file, top, filepath.Join(gitFolder, "index"), d)}
	}
	return c.made[file].needed && os.Link(file, place) == nil
}

func makeIndex(file, top, actual string, d difference) bool {
	git := func(args ...string) *osexec.Cmd {
		cmd := osexec.Command("git", workspace.GitArguments(args...)...)
		cmd.Dir, cmd.Env = top, workspace.GitEnvironment()
		return cmd
	}
	tracked, _ := git("ls-files", "-z").Output()
	listed := map[string]bool{}
	for _, path := range d.paths {
		listed[path] = true
	}
	var unlike strings.Builder
	for path := range strings.SplitSeq(string(tracked), "\x00") {
		if path != "" && (listed[path] || d.outside != "" && !workspace.Within(path, d.outside)) {
			unlike.WriteString(path + "\x00")
		}
	}
	_ = os.Remove(file) // a command may still be reading it
	_ = os.Remove(file + ".lock")
	it := itemOf(actual, "")
	// Git distrusts the entries that are as new as the index, so its time is kept.
	if unlike.Len() == 0 || cmp.Or(os.MkdirAll(filepath.Dir(file), 0o700), copyAround(actual, file, it), setTime(unix.AT_FDCWD, file, it.Modified)) != nil {
		return false
	}
	update := git("-c", "core.splitIndex=false", "update-index", "--assume-unchanged", "-z", "--stdin")
	update.Env, update.Stdin = append(update.Env, "GIT_INDEX_FILE="+file), strings.NewReader(unlike.String())
	return update.Run() == nil
}

func (c *indexCache) clear() {
	c.Lock()
	defer c.Unlock()
	for file := range c.made {
		_ = os.Remove(file) // not all were needed
	}
	clear(c.made)
}
