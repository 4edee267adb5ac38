package app

import (
	"cmp"
	"errors"
	"io/fs"
	"os"

	"teamtui/agents"
	"teamtui/agents/engine"
	"teamtui/exec/patch"
	"teamtui/exec/secret"
	"teamtui/exec/workspace"
	"teamtui/internal/locale"
	"teamtui/internal/settings"
	"teamtui/session"
)

// Last stands for the latest session wherever an id is asked for: that of the workspace, or else of all.
const Last = "last"

// Catalogue is the user's stored sessions. Nothing in it sets any work going.
type Catalogue struct {
	dirs  settings.Dirs
	store session.Store
}

// CatalogueOf returns the sessions that are stored in the user's folders.
func CatalogueOf(dirs settings.Dirs) Catalogue { return Catalogue{dirs, agents.Sessions(dirs)} }

// List returns every session, the latest first.
func (c Catalogue) List() ([]session.Summary, error) { return c.store.List() }

// Find takes an id, the start of one, or Last as seen from a folder.
func (c Catalogue) Find(name, here string) (session.Summary, error) {
	if name == Last {
		return c.store.Last(workspace.RealPath(here))
	}
	return c.store.Find(name)
}

// Locate finds a session and the workspace in which it goes on. dir may differ from the stored one only if that is gone.
func (c Catalogue) Locate(name, dir string) (session.Summary, error) {
	here := workspace.RealPath(cmp.Or(dir, "."))
	summary, err := c.Find(name, here)
	if err != nil {
		return summary, err
	}
	_, statErr := os.Stat(summary.Workspace)
	missing := errors.Is(statErr, fs.ErrNotExist)
	switch {
	case summary.Workspace == "": // damaged, as opening it will say
		summary.Workspace = here
	case missing && dir == "":
		return summary, locale.Errorf("the workspace of session %s, %s, is gone; if it has moved, name its place with -C", summary.ID, summary.Workspace)
	case missing:
		summary.Workspace = here
	case dir != "" && here != summary.Workspace:
		return summary, locale.Errorf("session %s works in %s, not in %s; leave out -C", summary.ID, summary.Workspace, here)
	}
	return summary, nil
}

// State returns a session's state as it was stored.
func (c Catalogue) State(summary session.Summary) (*engine.State, error) {
	return agents.Stored(c.dirs, summary)
}

// ForExport is State with what masks the state's text.
func (c Catalogue) ForExport(summary session.Summary) (*engine.State, *secret.Vault, error) {
	return agents.ForExport(c.dirs, summary)
}

// Rename gives a session another title.
func (c Catalogue) Rename(summary session.Summary, title string) error {
	return agents.Rename(c.dirs, summary, title)
}

// Delete removes a session, and the checkpoints that no other needs.
func (c Catalogue) Delete(summary session.Summary) error { return agents.Delete(c.dirs, summary) }

// Rewind takes a session that Locate has found to a point of its timeline, files included.
func (c Catalogue) Rewind(s settings.Settings, summary session.Summary, point int) (patch.Plan, error) {
	w, err := workspace.Open(summary.Workspace, c.dirs.Config, c.dirs.Data, c.dirs.Cache)
	if err != nil {
		return patch.Plan{}, err
	}
	return agents.Rewind(s, w, summary.ID, point)
}
