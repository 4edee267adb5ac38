package git

import (
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"teamtui/exec/patch"
	"teamtui/exec/workspace"
	"teamtui/internal/locale"
)

// work is the team's history in git's terms, with paths from the repository's top.
type work struct {
	repository
	writes [][]*step
	byPath map[string][]*step
	paths  []string            // those to commit, sorted
	onDisk map[string]*version // for each path in byPath

	hasModes bool // git heeds the executable bit here

	texts   map[string]*string // by blob, and nil for what is not text
	failure error              // of git, while content was read or stored; results are then void
}

// step is one change. A mode is empty where it is not known, or means nothing to this repository.
type step struct {
	patch.Change
	old, next version
	source    *step // the change in the same write whose file became this one
}

func (r repository) readWork(ctx context.Context, w *workspace.Workspace, history [][]patch.Change, committed versions, scratch string) (*work, error) {
	prefix, err := filepath.Rel(r.top, w.Dir())
	if err != nil {
		return nil, err
	}
	k := &work{repository: r, byPath: map[string][]*step{}, onDisk: map[string]*version{}, texts: map[string]*string{}}
	k.hasModes = r.setting(ctx, "core.fileMode", "true")
	for _, changes := range history {
		changes = slices.DeleteFunc(slices.Clone(changes), func(change patch.Change) bool { return change.Created && change.Deleted })
		write := make([]*step, len(changes))
		for i, change := range changes {
			change.Path = filepath.Join(prefix, change.Path)
			write[i] = &step{Change: change}
			k.byPath[change.Path] = append(k.byPath[change.Path], write[i])
		}
		for i, source := range workspace.Sources(changes, w.Text) { // a rename may carry the human's uncommitted lines
			write[i].source = write[source]
		}
		k.writes = append(k.writes, write)
	}
	if err := k.dropIgnored(ctx); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(r.top)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	h := hasher{work: k, scratch: scratch, committed: committed, contents: map[[2]string]*content{}}
	for path, steps := range k.byPath {
		for _, s := range steps {
			h.add(&s.old, path, s.Old(), func(to io.Writer) error { return w.WriteContent(s.Old(), to) })
			h.add(&s.next, path, s.New(), func(to io.Writer) error { return w.WriteContent(s.New(), to) })
		}
		now, _, err := workspace.Look(root, path)
		if err != nil {
			return nil, err
		}
		k.onDisk[path] = &version{}
		h.add(k.onDisk[path], path, now, func(to io.Writer) error {
			file, err := workspace.OpenContent(root, path, now.IsLink())
			if err != nil {
				return err
			}
			_, err = io.Copy(to, file)
			return errors.Join(err, file.Close())
		})
	}
	return k, h.store(ctx)
}

// dropIgnored sets k.paths. An ignored path keeps its steps only if a file came from it.
func (k *work) dropIgnored(ctx context.Context) error {
	var asked strings.Builder
	wanted, isOwn := map[string]bool{}, map[string]bool{}
	for path, steps := range k.byPath {
		if steps[len(steps)-1].Ignored {
			continue
		}
		wanted[path] = true
		folder := filepath.Dir(filepath.Join(k.top, path))
		if workspace.RealPath(folder) != folder { // a link has taken its folder's place, and git answers nothing about it
			continue
		}
		if !isOwn[folder] {
			if top, _ := workspace.Repository(folder); top != k.top {
				return locale.Errorf("%s belongs to another repository or a submodule; commit it there yourself", path)
			}
			isOwn[folder] = true
		}
		asked.WriteString("./" + path + "\x00") // a leading colon would mean something to git
	}
	output, err := unlessNo(k.run(ctx, asked.String(), "check-ignore", "-z", "--stdin"))
	for path := range strings.SplitSeq(output, "\x00") {
		delete(wanted, strings.TrimPrefix(path, "./"))
	}
	k.paths = slices.Sorted(maps.Keys(wanted))
	for _, write := range slices.Backward(k.writes) {
		for _, s := range write {
			if wanted[s.Path] && s.source != nil {
				wanted[s.source.Path] = true
			}
		}
	}
	maps.DeleteFunc(k.byPath, func(path string, _ []*step) bool { return !wanted[path] })
	for i, write := range k.writes {
		k.writes[i] = slices.DeleteFunc(write, func(s *step) bool { return !wanted[s.Path] })
	}
	return err
}
