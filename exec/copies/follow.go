package copies

import (
	"cmp"
	"context"
	"io"
	"os"
	"slices"

	"teamtui/exec/patch"
	"teamtui/exec/workspace"
)

// follow brings a whole copy in step while commands run in it. It touches only
// the paths that the workspace has changed, or that were a change and are no more.
func (a *area) follow(layer []patch.Change) error {
	earlier := map[*tree]listing{}
	for _, t := range a.trees() {
		earlier[t] = t.source
	}
	secrets := a.secrets
	a.look()
	if err := a.listSources(); err != nil {
		return err
	}
	left := len(a.memory.Left)
	for t, before := range earlier {
		due := differing(before, t.source)
		if t == a.files {
			a.reviseDue(due, layer, secrets)
		}
		if err := t.takeOver(due); err != nil {
			for t, before := range earlier {
				t.source = before // so that the next try does the rest
			}
			return err
		}
	}
	if err := cmp.Or(a.lay(layer, nil), a.blankSecrets()); err != nil || len(layer) == 0 && len(a.memory.Left) == left {
		return err
	}
	return a.memory.save()
}

func (a *area) reviseDue(due map[string]bool, layer []patch.Change, earlierSecrets []string) {
	for _, path := range earlierSecrets {
		if !a.isSecret(path) {
			due[path] = true // its stand-in must go
		}
	}
	for path := range a.known {
		due[path] = true
	}
	for path := range due {
		delete(a.memory.Left, path)
	}
	for _, change := range layer {
		delete(due, change.Path)
	}
}

func differing(before, now listing) map[string]bool {
	paths := map[string]bool{}
	for path, it := range now {
		if !it.same(before[path]) {
			paths[path] = true
		}
	}
	for path := range before {
		if !now[path].exists() {
			paths[path] = true
		}
	}
	return paths
}

// takeOver makes these paths hold what the source has.
func (t *tree) takeOver(due map[string]bool) error {
	missing := listing{}
	for _, path := range slices.Backward(sortedPaths(due)) {
		have, want := t.seen[path], t.source[path]
		var err error
		switch {
		case want.isFolder():
			err = t.makeFolder(path)
		case have.isFolder() && !want.exists():
			if t.root.Remove(path) == nil { // unless a command left something in it
				delete(t.seen, path)
			}
		case !want.exists():
			err = t.hide(path)
		case have.isFile() && have.Mode == want.Mode && hashOf(t.root, path, have) == hashOf(t.actual, path, want):
			// Writing it would wake watchers for nothing.
		case have.exists() && have.Mode.IsRegular() && want.Mode.IsRegular() && want.Kind == plain && t.overwrite(path, want) == nil:
		default:
			missing[path], err = want, t.makeRoom(path)
		}
		if err != nil {
			return err
		}
	}
	return t.bring(context.Background(), missing)
}

// overwrite keeps the file itself, since a watcher may hold on to that rather than to its name.
func (t *tree) overwrite(path string, want item) error {
	if !itemOf(t.dir(), path).Mode.IsRegular() || !itemOf(t.actual.Name(), path).Mode.IsRegular() {
		return os.ErrInvalid
	}
	source, err := workspace.OpenContent(t.actual, path, false)
	if err != nil {
		return err
	}
	defer source.Close()
	file, err := t.root.OpenFile(path, os.O_RDWR|os.O_TRUNC, 0)
	if err != nil {
		return err
	}
	defer t.note(path, plain)
	_, err = io.Copy(file, source)
	return cmp.Or(err, file.Chmod(want.Mode), file.Close())
}
