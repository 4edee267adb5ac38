package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"teamtui/exec/patch"
	"teamtui/exec/workspace"
	"teamtui/internal/locale"
)

// toldFile, in the git folder, names the undone changes that the human was last told of.
const toldFile = "teamtui-undone"

// ErrNothingToCommit means that HEAD has the changes already, that they were undone, or that git ignores their files.
var ErrNothingToCommit = locale.Errorf("there is nothing to commit: the changes are committed already, were undone, or git ignores their files")

// Made is a commit.
type Made struct {
	Hash      string
	Branch    string   // "" on a detached HEAD
	Untracked []string // the human's own files, which the team changed and the commit leaves out
}

// Commit puts on top of HEAD what the team's writes, oldest first, changed. Each change must
// start from what was on disk just then. What HEAD has already is passed over. The changes go
// into the index too, so what the human has staged or changed still shows as just that.
//
// If the files no longer have some of the changes, the first call says so and the next leaves them out.
// The hooks before a commit go through hooks, unless that is nil. After an error, HEAD and the index are as they were.
func Commit(ctx context.Context, w *workspace.Workspace, message string, history [][]patch.Change, hooks RunHooks) (made Made, err error) {
	own, err := around(w.Dir())
	if err != nil {
		return Made{}, err
	}
	if message = strings.TrimSpace(message); message == "" {
		return Made{}, locale.Errorf("the commit message is empty; write one")
	}
	if err := own.checkReady(ctx); err != nil {
		return Made{}, err
	}
	scratch, err := os.MkdirTemp("", "teamtui-commit-")
	if err != nil {
		return Made{}, err
	}
	defer os.RemoveAll(scratch)
	apart := own // the commit is made in an index of its own
	apart.index = filepath.Join(scratch, "index")
	head, err := unlessNo(own.line(ctx, "", "rev-parse", "--quiet", "--verify", "HEAD^{commit}"))
	if err == nil && head != "" {
		_, err = apart.run(ctx, "", "read-tree", head)
	}
	if err != nil {
		return Made{}, err
	}
	committed, err := apart.versions(ctx)
	if err != nil {
		return Made{}, err
	}
	staged, err := own.versions(ctx)
	if err != nil {
		return Made{}, err
	}
	work, err := own.readWork(ctx, w, history, committed, scratch)
	if err != nil {
		return Made{}, err
	}
	toCommit, untracked, err := work.toCommit(ctx, committed)
	if err != nil {
		return Made{}, err
	}
	toStage, err := work.toStage(ctx, committed, staged, toCommit)
	if err != nil {
		return Made{}, err
	}
	if err := apart.setVersions(ctx, toCommit, toCommit); err != nil {
		return Made{}, err
	}
	if message, err = apart.runHooks(ctx, hooks, head, message); err != nil {
		return Made{}, err
	}
	// Hooks take long enough for the human to stage something.
	if now, err := own.versions(ctx); err != nil || !maps.Equal(now, staged) {
		return Made{}, cmp.Or(err, locale.Errorf("git's index changed meanwhile; commit again"))
	}
	if made.Hash, err = apart.writeCommit(ctx, head, message); err != nil {
		return Made{}, err
	}
	// The index goes first, as it is the likelier to be locked. From here on, stopping would leave the two apart.
	ctx = context.WithoutCancel(ctx)
	if err := own.setVersions(ctx, toStage, toStage); err != nil {
		return Made{}, err
	}
	subject, _, _ := strings.Cut(message, "\n")
	if _, err := own.run(ctx, "", "update-ref", "-m", "commit: "+subject, "HEAD", made.Hash, head); err != nil {
		return Made{}, errors.Join(err, own.setVersions(ctx, toStage, staged))
	}
	made.Branch, _ = own.line(ctx, "", "symbolic-ref", "--quiet", "--short", "HEAD")
	made.Untracked = untracked
	return made, nil
}

// toCommit gives the versions in which the commit differs from HEAD, and the untracked files that it leaves out.
func (k *work) toCommit(ctx context.Context, committed versions) (changed versions, untracked []string, err error) {
	results, changed := k.carry(ctx, committed), versions{}
	var undone []string
	for _, path := range k.paths {
		result, head := results[path], committed[path]
		switch {
		case result.version == head && !result.entangled:
		case k.isUndone(ctx, path, head, result):
			undone = append(undone, path)
		case result.entangled && !head.exists() && !committed[result.origin].exists():
			untracked = append(untracked, path)
		case result.entangled:
			return nil, nil, k.refuse(path, errEntangled)
		default:
			changed[path] = result.version
		}
	}
	for _, path := range undone {
		if origin := results[path].origin; !changed[origin].exists() {
			delete(changed, origin) // or a rename would become a deletion
		}
	}
	switch {
	case k.failure != nil:
		return nil, nil, k.failure
	case len(changed) == 0 && len(untracked) > 0:
		return nil, nil, k.refuse(untracked[0], errEntangled)
	case len(changed) == 0:
		return nil, nil, ErrNothingToCommit
	}
	return changed, untracked, k.tellOnce(undone)
}

// tellOnce refuses only the first time. A stash wants the refusal, but discarded work stays in the history for good.
func (k *work) tellOnce(undone []string) error {
	file := filepath.Join(k.gitDir, toldFile)
	var marks strings.Builder
	for _, path := range undone {
		steps := k.byPath[path]
		fmt.Fprintln(&marks, path, steps[len(steps)-1].next)
	}
	if len(undone) == 0 {
		_ = os.Remove(file)
		return nil
	} else if told, _ := os.ReadFile(file); string(told) == marks.String() {
		return nil
	} else if err := os.WriteFile(file, []byte(marks.String()), 0o600); err != nil {
		return err
	}
	names := strings.Join(undone[:min(len(undone), 5)], ", ")
	if len(undone) > 5 {
		names += ", …"
	}
	return locale.Errorf("the team's change to %s is no longer there, as after an undo, a move, a stash or a switch of branch; bring it back first, or commit again to leave it out", names)
}

// toStage gives what the index needs for the paths that the commit changes.
func (k *work) toStage(ctx context.Context, committed, staged, toCommit versions) (versions, error) {
	results, changed := k.carry(ctx, staged), versions{}
	moved := map[string]bool{}
	for _, result := range results {
		moved[result.origin] = true
	}
	for _, path := range slices.Sorted(maps.Keys(toCommit)) {
		result, index := results[path], staged[path]
		isTeams := func(s *step) bool { return s.next == index }
		switch {
		case result.entangled:
			return nil, k.refuse(path, errEntangled)
		case !result.exists() && index.exists() && index != committed[path] && !moved[path] && !slices.ContainsFunc(k.byPath[path], isTeams):
			// That content exists nowhere else.
			return nil, k.refuse(path, locale.Errorf("the team deleted it, and you have staged changes to it; commit or unstage those first"))
		case result.version != index:
			changed[path] = result.version
		}
	}
	return changed, k.failure
}

func (k *work) refuse(path string, reason error) error {
	if k.failure != nil {
		return k.failure
	}
	return fmt.Errorf("%s: %w", path, reason)
}

// writeCommit moves no branch.
func (r repository) writeCommit(ctx context.Context, head, message string) (string, error) {
	tree, err := r.line(ctx, "", "write-tree")
	if err != nil {
		return "", err
	}
	commit := []string{"commit-tree", tree}
	if r.setting(ctx, "commit.gpgSign", "false") {
		commit = append(commit, "-S")
	}
	if head != "" {
		commit = append(commit, "-p", head)
	}
	return r.line(ctx, message+"\n", commit...)
}
