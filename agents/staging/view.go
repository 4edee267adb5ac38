package staging

import (
	"errors"
	"io/fs"
	"slices"

	"teamtui/agents/brief"
	"teamtui/exec/patch"
	"teamtui/exec/workspace"
)

// view is the files of a role's copy: its draft, over what lies beneath that, over the workspace.
type view struct {
	workspace *workspace.Workspace
	draft     *[]patch.Change
	beneath   []patch.Change
	left      func(path string) (text string, found bool, err error)
}

// LayerReader is Reader for a copy with this layer.
func LayerReader(w *workspace.Workspace, layer []patch.Change) func(path string) (string, bool) {
	v := view{workspace: w, draft: &layer}
	return func(path string) (string, bool) {
		change, exists, err := v.current(path)
		return change.After, exists && err == nil
	}
}

func indexOf(changes []patch.Change, path string) int {
	return slices.IndexFunc(changes, func(change patch.Change) bool { return change.Path == path })
}

// layered gives what each path holds that is not as the workspace has it.
func (v view) layered() map[string]patch.Version {
	versions := map[string]patch.Version{}
	for _, change := range slices.Concat(v.beneath, *v.draft) {
		versions[change.Path] = change.New()
	}
	return versions
}

// current returns a text file as a change that is in the draft, or that could go there.
func (v view) current(written string) (change patch.Change, exists bool, err error) {
	path, err := v.workspace.Resolve(written)
	if err != nil {
		return change, false, err
	}
	if i := indexOf(*v.draft, path); i >= 0 {
		change, err = v.asText((*v.draft)[i])
		return change, !change.Deleted, err
	}
	if change, err = v.beneathDraft(path); err != nil || v.left == nil {
		return change, !change.Created, err
	}
	text, isLeft, err := v.left(path)
	if isLeft {
		change.After = text
	}
	return change, isLeft || !change.Created, err
}

func (v view) beneathDraft(path string) (change patch.Change, err error) {
	found := patch.Version{Exists: true}
	if i := indexOf(v.beneath, path); i >= 0 {
		found, err = v.inline(path, v.beneath[i].New())
	} else if found.Text, err = v.workspace.Read(path); errors.Is(err, fs.ErrNotExist) {
		found, err = patch.Version{}, nil
	}
	return patch.Change{Path: path, Before: found.Text, After: found.Text, Created: !found.Exists}, err
}

// asText fetches the content of a change that a command made, if that is text.
func (v view) asText(change patch.Change) (patch.Change, error) {
	next, err := v.inline(change.Path, change.New())
	change.After, change.AfterBlob = next.Text, next.Blob
	if old, err := v.inline(change.Path, change.Old()); err == nil {
		change.Before, change.BeforeBlob = old.Text, old.Blob
	}
	return change, err
}

func (v view) inline(path string, version patch.Version) (patch.Version, error) {
	if version.IsLink() {
		return version, errors.New(brief.FileIsLink(path, version.Text))
	} else if version.Blob == "" {
		return version, nil
	}
	text, isText := v.workspace.Text(version)
	if !isText {
		return version, errors.New(brief.FileIsNotText(path, workspace.MaxFileSize>>20))
	}
	return patch.Version{Exists: true, Text: text, Mode: version.Mode}, nil
}
