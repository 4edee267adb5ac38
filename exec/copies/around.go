package copies

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"teamtui/exec/workspace"
)

// maxCopiedAround is the largest file beside the workspace that is copied rather than lent.
const maxCopiedAround = 1 << 20

// repository is the one that holds the workspace. It is zero without one, and for one that holds the home folder.
type repository struct {
	top        string
	gitFolders []string
	secrets    []string // outside the workspace, absolute
}

func (s *Store) findRepository() repository {
	dir := s.config.Workspace.Dir()
	top, gitFolders := workspace.Repository(dir)
	r := repository{top: top, gitFolders: gitFolders}
	if top == "" || top == dir {
		return r
	}
	around, err := s.config.Sandbox.Listing(top)
	if err != nil { // it is no more fit to be read than to be a workspace
		return repository{}
	}
	for _, path := range around.Secrets() {
		r.secrets = append(r.secrets, filepath.Join(top, path))
	}
	return r
}

// surround lends the repository around the workspace. Each folder there with a secret is rebuilt
// without it. So are the folders that lead to those and to the copy, unless mounts can put them in place.
func (a *area) surround() error {
	r := a.repository
	if r.top == "" || r.top == a.dir {
		return nil
	}
	a.view.Lent[r.top], a.view.Secrets = r.top, r.secrets
	rebuilt := map[string]bool{}
	for _, path := range r.secrets {
		rebuilt[filepath.Dir(path)] = true
	}
	if !a.mounts {
		a.view.Lent[a.placeOf(r.top)] = a.placeOf(r.top)
		for _, path := range append([]string{a.dir}, r.secrets...) {
			for ; path != r.top; path = filepath.Dir(path) {
				rebuilt[filepath.Dir(path)] = true
			}
		}
	}
	for i, folder := range sortedPaths(rebuilt) {
		place := a.slot.path("lent", strconv.Itoa(i))
		if a.mounts {
			a.view.Lent[folder] = place
		} else {
			place = a.placeOf(folder)
		}
		if err := a.rebuild(folder, place, rebuilt); err != nil {
			return err
		}
	}
	return nil
}

func (a *area) rebuild(folder, place string, rebuilt map[string]bool) error {
	if err := os.MkdirAll(place, 0o755); err != nil {
		return err
	}
	entries, _ := os.ReadDir(folder) // what cannot be listed stays closed
	hidden := append(a.store.config.Sandbox.Hidden(), a.pool(""))
	var links []string
	for _, entry := range entries {
		path, to := filepath.Join(folder, entry.Name()), filepath.Join(place, entry.Name())
		var err error
		switch it := itemOf(path, ""); {
		case slices.Contains(hidden, path), !it.isFile() && !it.isFolder():
		case path == a.dir || rebuilt[path]:
			err = os.MkdirAll(to, 0o755)
		case slices.Contains(a.repository.secrets, path):
			err = os.WriteFile(to, nil, 0o600)
		case it.isLink() || it.Mode.IsRegular() && it.Size <= maxCopiedAround:
			err = copyAround(path, to, it)
		case !a.mounts:
			links = append(links, entry.Name())
			err = os.Symlink(path, to)
		case it.isFolder():
			a.view.Lent[path], err = path, os.Mkdir(to, 0o755)
		default:
			a.view.Lent[path], err = path, os.WriteFile(to, nil, 0o600)
		}
		if err != nil {
			return err
		}
	}
	return ignoreLinks(place, links)
}

func copyAround(path, to string, it item) error {
	if it.isLink() {
		target, err := os.Readlink(path)
		if err != nil {
			return unlessGone(err)
		}
		return os.Symlink(target, to)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return unlessGone(err)
	}
	return os.WriteFile(to, content, it.Mode.Perm()|0o200)
}

// ignoreLinks keeps git from taking the links to lent folders for new files.
func ignoreLinks(folder string, names []string) error {
	path := filepath.Join(folder, ".gitignore")
	if len(names) == 0 || itemOf(path, "").isLink() {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString("\n/.gitignore\n/" + strings.Join(names, "\n/") + "\n")
	return cmp.Or(err, file.Close())
}
