package git

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"teamtui/exec/workspace"
	"teamtui/internal/locale"
)

const (
	plainMode      = "100644"
	executableMode = "100755"
)

var errEntangled = locale.Errorf("the team's change cannot be told apart from your uncommitted work on it; commit that file yourself")

// carry works out what the changes make of the index's files, which may differ
// from those that the team saw. It returns the versions to set, and those that undo that.
func (r repository) carry(ctx context.Context, changes []workspace.Change) (set, undo map[string]version, err error) {
	versions, err := r.versions(ctx)
	if err != nil {
		return nil, nil, err
	}
	nexts, errs := make([]version, len(changes)), make([]error, len(changes))
	var workers errgroup.Group
	workers.SetLimit(2 * runtime.GOMAXPROCS(0)) // each file takes a git process or two
	for i, change := range changes {
		workers.Go(func() error {
			nexts[i], errs[i] = r.carried(ctx, versions, change, changes)
			return nil
		})
	}
	_ = workers.Wait()
	set, undo = map[string]version{}, map[string]version{}
	for i, change := range changes {
		if errs[i] != nil {
			return nil, nil, fmt.Errorf("%s: %w", change.Path, errs[i])
		}
		if old, next := versions[change.Path], nexts[i]; next != old {
			removal := version{"0", cmp.Or(old.blob, next.blob)}
			set[change.Path], undo[change.Path] = cmp.Or(next, removal), cmp.Or(old, removal)
		}
	}
	return set, undo, nil
}

func (r repository) carried(ctx context.Context, versions map[string]version, change workspace.Change, all []workspace.Change) (version, error) {
	old := versions[change.Path]
	source := slices.IndexFunc(all, func(other workspace.Change) bool { return other.Deleted && other.Path == change.From })
	switch {
	case change.Deleted:
		return version{}, r.checkDeletion(ctx, old, change, all)
	case change.Created && source >= 0 && old == version{}:
		change.Before = all[source].Before
		return r.edited(ctx, versions[change.From], change)
	case change.Created && source >= 0 && versions[change.From] != version{}:
		return old, errEntangled
	case change.Created && source >= 0:
		return old, nil // renamed already
	case change.Created:
		return r.created(ctx, old, change)
	}
	return r.edited(ctx, old, change)
}

// checkDeletion refuses to drop staged content that exists nowhere else.
func (r repository) checkDeletion(ctx context.Context, old version, change workspace.Change, all []workspace.Change) error {
	renamed := slices.ContainsFunc(all, func(other workspace.Change) bool { return other.From == change.Path })
	if r.index != "" || renamed || old == (version{}) {
		return nil
	}
	if committed, _ := r.line(ctx, "", "rev-parse", "--quiet", "--verify", "HEAD:"+change.Path); committed == old.blob {
		return nil
	}
	return locale.Errorf("the team deleted it, and you have staged changes to it; commit or unstage those first")
}

func (r repository) created(ctx context.Context, old version, change workspace.Change) (version, error) {
	blob, err := r.store(ctx, "--path="+change.Path, change.After)
	if err != nil || blob == old.blob {
		return old, err
	}
	if old.blob != "" {
		// An empty one is what git add --intent-to-add leaves.
		if content, err := r.read(ctx, old.blob); err != nil || content != "" {
			return old, cmp.Or(err, errEntangled)
		}
	}
	if info, err := os.Lstat(filepath.Join(r.top, change.Path)); err == nil && info.Mode()&0o100 != 0 && r.setting(ctx, "core.fileMode", "true") {
		return version{executableMode, blob}, nil
	}
	return version{plainMode, blob}, nil
}

func (r repository) edited(ctx context.Context, old version, change workspace.Change) (version, error) {
	if change.Before == change.After && change.From == "" {
		return old, nil
	}
	if old.mode != plainMode && old.mode != executableMode {
		return old, errEntangled
	}
	if before, err := r.store(ctx, "--path="+change.Path, change.Before); err == nil && before == old.blob { // the usual case
		blob, err := r.store(ctx, "--path="+change.Path, change.After)
		return version{old.mode, blob}, err
	}
	current, err := r.read(ctx, old.blob)
	if err != nil {
		return old, err
	}
	texts := []string{change.Before, change.After}
	// As with git add, line ends are not converted in a file that was committed with CRLF.
	if !workspace.IsText(current) || !strings.Contains(current, "\r\n") {
		for i, text := range texts {
			if texts[i], err = r.converted(ctx, change.Path, text); err != nil {
				return old, err
			}
		}
	}
	result, ok := texts[1], current == texts[0] || current == texts[1]
	if !ok && workspace.IsText(current) {
		result, ok = workspace.Merge(texts[0], current, texts[1])
	}
	if !ok {
		return old, errEntangled
	}
	blob, err := r.store(ctx, "--no-filters", result)
	return version{old.mode, blob}, err
}

// converted is text as git stores it at that path.
func (r repository) converted(ctx context.Context, path, text string) (string, error) {
	blob, err := r.store(ctx, "--path="+path, text)
	if err != nil {
		return "", err
	}
	return r.read(ctx, blob)
}

// store remembers, since the commit and the index mostly need the same.
func (r repository) store(ctx context.Context, conversion, text string) (blob string, err error) {
	key := [2]string{conversion, text}
	if known, ok := r.stored.Load(key); ok {
		return known.(string), nil
	}
	if blob, err = r.line(ctx, text, "hash-object", "-w", "--stdin", conversion); err == nil {
		r.stored.Store(key, blob)
	}
	return blob, err
}

func (r repository) read(ctx context.Context, blob string) (string, error) {
	return r.run(ctx, "", "cat-file", "blob", blob)
}
