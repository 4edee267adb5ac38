package git

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"teamtui/exec/patch"
	"teamtui/exec/workspace"
	"teamtui/internal/locale"
)

// The limits of a Diff.
const (
	maxDiffFiles = 2000
	maxDiffFile  = 16 << 20  // a larger file is left out
	maxDiffBytes = 256 << 20 // of all versions together
	maxDiffText  = 512 << 10 // longer text is kept as a blob, as binary content is
)

// Diff is how the workspace differs from a commit. Its paths are relative to the workspace.
type Diff struct {
	Changes []patch.Change
	LeftOut []string // secret or huge files, those that git stores through a filter, and other repositories
}

// Since compares the workspace with HEAD or, given a ref, with the commit at which HEAD left that.
// Untracked files count, unless they are ignored. The repository stays as it is, its index too.
func Since(ctx context.Context, w *workspace.Workspace, ref string) (Diff, error) {
	top, gitDirs := workspace.Repository(w.Dir())
	if top == "" {
		return Diff{}, locale.Errorf("%s is in no git repository, so there are no changes to review", w.Dir())
	}
	scratch, err := os.MkdirTemp("", "teamtui-diff-")
	if err != nil {
		return Diff{}, err
	}
	defer os.RemoveAll(scratch)
	// In the workspace's folder, git lists only what lies below that.
	r := repository{top: w.Dir(), index: filepath.Join(scratch, "index")}
	if err := copyIndex(filepath.Join(gitDirs[0], "index"), r.index); err != nil {
		return Diff{}, err
	}
	base, err := r.base(ctx, ref)
	if err != nil {
		return Diff{}, err
	}
	files, err := r.differing(ctx, base)
	if err != nil {
		return Diff{}, err
	} else if len(files) > maxDiffFiles {
		return Diff{}, locale.Errorf("%d files have changed, and a review takes %d; ignore what is generated, or review a folder with -C", len(files), maxDiffFiles)
	}
	return r.read(ctx, w, files)
}

// copyIndex spares the human's, which git diff would refresh. Git trusts its entries by its time.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	return cmp.Or(err, os.WriteFile(to, data, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// base is the empty tree before the first commit.
func (r repository) base(ctx context.Context, ref string) (string, error) {
	commit := func(name string) (string, error) {
		return unlessNo(r.line(ctx, "", "rev-parse", "--verify", "--quiet", name+"^{commit}"))
	}
	head, err := commit("HEAD")
	switch {
	case err != nil:
		return "", err
	case ref == "" && head == "":
		return r.line(ctx, "", "hash-object", "-t", "tree", "--stdin")
	case ref == "":
		return head, nil
	case head == "":
		return "", locale.Errorf("there is no commit yet, so nothing can be compared with %s; leave that out to review all files", ref)
	}
	var other string
	if !strings.HasPrefix(ref, "-") && !strings.HasPrefix(ref, "^") { // an option, or a range
		other, _ = commit(ref) // git has several ways to refuse a name
	}
	if other == "" {
		return "", cmp.Or(ctx.Err(), locale.Errorf("git knows no commit %q; name one branch, tag or commit, such as main or HEAD~2", ref))
	}
	base, err := unlessNo(r.line(ctx, "", "merge-base", other, head))
	if base == "" && err == nil {
		err = locale.Errorf("%s and HEAD have no commit in common; in a shallow clone, fetch more of the history", ref)
	}
	return base, err
}

// differingFile may have changed since the base.
type differingFile struct {
	path     string
	old      version
	isListed bool // git takes it to be there now
	isNested bool // it is a repository
}

func (r repository) differing(ctx context.Context, base string) ([]differingFile, error) {
	tracked, err := r.run(ctx, "", "diff", "--raw", "-z", "--no-abbrev", "--no-renames", "--no-ext-diff", "--no-textconv", "--relative", "--ignore-submodules=dirty", base, "--")
	if err != nil {
		return nil, err
	}
	files := map[string]differingFile{}
	for entry := range slices.Chunk(strings.Split(tracked, "\x00"), 2) {
		facts := strings.Fields(strings.TrimPrefix(entry[0], ":")) // two modes, two blobs and a letter
		if len(entry) < 2 || len(facts) < 5 {
			continue
		}
		file := differingFile{path: entry[1], isListed: facts[4] != "D", isNested: slices.Contains(facts[:2], submoduleMode)}
		if strings.Trim(facts[2], "0") != "" {
			file.old = version{facts[0], facts[2]}
		}
		files[file.path] = file
	}
	untracked, err := r.run(ctx, "", "ls-files", "--others", "--exclude-standard", "-z")
	for _, listed := range withoutInstalled(strings.Split(untracked, "\x00")) {
		path, isNested := strings.CutSuffix(listed, "/")
		if _, known := files[path]; !known && path != "" {
			files[path] = differingFile{path: path, isListed: true, isNested: isNested}
		}
	}
	return slices.SortedFunc(maps.Values(files), func(a, b differingFile) int { return strings.Compare(a.path, b.path) }), err
}

// withoutInstalled drops dependencies and caches, which nobody wrote, whether or not they are ignored.
func withoutInstalled(paths []string) []string {
	environments := map[string]bool{}
	for _, path := range paths {
		environments[filepath.Dir(path)] = environments[filepath.Dir(path)] || workspace.MarksDependency(filepath.Base(path))
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		for ; path != ""; path = workspace.ParentOf(path) {
			if name := filepath.Base(path); environments[path] || workspace.IsDependency(name) || workspace.IsDisposable(name) {
				return true
			}
		}
		return false
	})
}

// Refs names the branches and tags of the repository around dir, the latest first.
func Refs(ctx context.Context, dir string) []string {
	output, _ := repository{top: dir}.run(ctx, "", "for-each-ref", "--count=200", "--sort=-creatordate", "--format=%(refname:short)", "refs/heads", "refs/remotes", "refs/tags")
	return strings.Fields(output) // none where git fails
}
