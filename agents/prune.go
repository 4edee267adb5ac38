package agents

import (
	"errors"
	"fmt"
	"os"

	"teamtui/exec/checkpoint"
	"teamtui/exec/copies"
	"teamtui/internal/settings"
	"teamtui/session"
)

// Delete removes a session, and the checkpoints that no other needs.
func Delete(dirs settings.Dirs, summary session.Summary) error {
	if err := Sessions(dirs).Delete(summary.ID); err != nil {
		return err
	}
	if err := errors.Join(os.RemoveAll(containerFile(dirs, summary.ID)), copies.RemoveSession(copiesFolder(dirs, summary.Origin), summary.ID)); err != nil {
		return err
	}
	err := checkpoint.WantPrune(checkpointFolder(dirs, summary.Origin))
	if err == nil {
		err = prune(dirs, summary.Origin)
	}
	if err != nil {
		return fmt.Errorf("the session is deleted, but its checkpoints are not: %w", err)
	}
	return nil
}

// prune leaves the work to the workspace's last open session, since only that knows which checkpoints it has.
func prune(dirs settings.Dirs, origin string) error {
	err := checkpoint.Prune(checkpointFolder(dirs, origin), func(see func([]byte)) error { return Sessions(dirs).EachRecord(origin, see) })
	if errors.Is(err, session.ErrLocked) {
		return nil
	}
	return err
}
