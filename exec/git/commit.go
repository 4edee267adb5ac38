package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"teamtui/exec/workspace"
	"teamtui/internal/locale"
)

// ErrNothingToCommit means that HEAD has the changes already, or that git ignores their files.
var ErrNothingToCommit = locale.Errorf("there is nothing to commit: the changes are committed already, or git ignores their files")

// Commit puts the changes, one for each path below dir, on top of HEAD. They go
// into the index too, so what the human has staged or changed still shows as just that.
// After an error, HEAD and the index are as they were.
func Commit(ctx context.Context, w *workspace.Workspace, message string, history [][]workspace.Change) (hash string, err error) {
	dir, changes := w.Dir(), slices.Concat(history...)
	own := repository{top: topOf(dir), stored: &sync.Map{}}
	if own.top == "" {
		return "", locale.Errorf("%s is not in a git repository; run git init first", dir)
	}
	if message = strings.TrimSpace(message); message == "" {
		return "", locale.Errorf("the commit message is empty; write one")
	}
	if err := own.checkReady(ctx); err != nil {
		return "", err
	}
	if changes, err = own.committable(ctx, dir, changes); err != nil {
		return "", err
	}
	head, err := unlessNo(own.line(ctx, "", "rev-parse", "--quiet", "--verify", "HEAD^{commit}"))
	if err != nil {
		return "", err
	}
	if hash, err = own.writeCommit(ctx, head, message, changes); err != nil {
		return "", err
	}
	staged, undo, err := own.carry(ctx, changes)
	if err != nil {
		return "", err
	}
	// The index goes first, as it is the likelier to be locked. From here on, stopping would leave the two apart.
	ctx = context.WithoutCancel(ctx)
	if err := own.setVersions(ctx, staged); err != nil {
		return "", err
	}
	subject, _, _ := strings.Cut(message, "\n")
	if _, err := own.run(ctx, "", "update-ref", "-m", "commit: "+subject, "HEAD", hash, head); err != nil {
		return "", errors.Join(err, own.setVersions(ctx, undo))
	}
	return hash, nil
}

// committable names the changes from the repository's top, and leaves out ignored paths.
func (r repository) committable(ctx context.Context, dir string, changes []workspace.Change) ([]workspace.Change, error) {
	prefix, err := filepath.Rel(r.top, dir)
	if err != nil {
		return nil, err
	}
	changes = slices.Clone(changes)
	var paths strings.Builder
	for i := range changes {
		change := &changes[i]
		change.Path = filepath.Join(prefix, change.Path)
		if change.From != "" {
			change.From = filepath.Join(prefix, change.From)
		}
		if topOf(filepath.Dir(filepath.Join(r.top, change.Path))) != r.top {
			return nil, locale.Errorf("%s belongs to another repository or a submodule; commit it there yourself", change.Path)
		}
		paths.WriteString("./" + change.Path + "\x00") // a leading colon would mean something to git
	}
	output, err := unlessNo(r.run(ctx, paths.String(), "check-ignore", "-z", "--stdin"))
	ignored := strings.Split(output, "\x00")
	return slices.DeleteFunc(changes, func(change workspace.Change) bool {
		return change.Created && change.Deleted || slices.Contains(ignored, "./"+change.Path)
	}), err
}

// writeCommit makes the commit in an index of its own, and moves no branch.
func (r repository) writeCommit(ctx context.Context, head, message string, changes []workspace.Change) (string, error) {
	scratch, err := os.MkdirTemp("", "teamtui-commit-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	r.index = filepath.Join(scratch, "index")
	commit := []string{"commit-tree"}
	if r.setting(ctx, "commit.gpgSign", "false") {
		commit = append(commit, "-S")
	}
	if head != "" {
		commit = append(commit, "-p", head)
		if _, err := r.run(ctx, "", "read-tree", head); err != nil {
			return "", err
		}
	}
	versions, _, err := r.carry(ctx, changes)
	if err != nil {
		return "", err
	} else if len(versions) == 0 {
		return "", ErrNothingToCommit
	}
	if err := r.setVersions(ctx, versions); err != nil {
		return "", err
	}
	tree, err := r.line(ctx, "", "write-tree")
	if err != nil {
		return "", err
	}
	return r.line(ctx, message+"\n", append(commit, tree)...)
}
