package agents

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"teamtui/agents/orders"
	"teamtui/agents/record"
	"teamtui/exec/patch"
)

// SaveDocument writes an approved document into the workspace, by default as docs/STEP.md.
// It replaces only an earlier version of the same document.
func (r *Runner) SaveDocument(step, path string) error {
	state := r.State()
	document, err := orders.Document(state, step)
	if err != nil {
		return err
	}
	if path, err = r.workspace.Resolve(cmp.Or(path, "docs/"+step+".md")); err != nil {
		return err
	}
	change := patch.Change{Path: path, After: document.Prose + "\n"}
	change.Before, err = r.workspace.Read(path)
	if change.Created = errors.Is(err, fs.ErrNotExist); err != nil && !change.Created {
		return err
	}
	if !change.Created && !slices.ContainsFunc(state.Handoffs, func(h record.Handoff) bool { return h.Step == step && h.Prose+"\n" == change.Before }) {
		return fmt.Errorf("%s exists and holds something else; name another path", path)
	}
	if err := r.workspace.Apply([]patch.Change{change}); err != nil {
		return err
	}
	return r.Send(orders.SavedDocument{Path: path})
}
