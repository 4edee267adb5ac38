package agents

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"teamtui/agents/orders"
	"teamtui/agents/record"
	"teamtui/exec/git"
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

// CanCommit reports whether there is accepted work, in a git repository, that is not committed yet.
func (r *Runner) CanCommit() bool {
	delivery := r.State().Delivery
	return delivery.To != 0 && delivery.Commit == "" && git.IsRepository(r.workspace.Dir())
}

// Commit commits just the team's changes of every accepted job that is not committed yet. With no message it uses the requests' first lines.
func (r *Runner) Commit(ctx context.Context, message string) error {
	state := r.State()
	switch {
	case state.Delivery.To == 0:
		return errors.New("no accepted work has changed a file yet; only accepted work is committed")
	case state.Delivery.Commit != "":
		return fmt.Errorf("this work is committed already, as %s", state.Delivery.Commit)
	}
	subject := r.secrets.Mask(state.Delivery.Subject)
	made, err := git.Commit(ctx, r.workspace, cmp.Or(message, subject), state.Delivered())
	if err != nil {
		return err
	}
	return r.Send(orders.Committed(made))
}
