// Package git commits the team's changes.
package git

import (
	"context"
	"errors"

	"teamtui/exec/workspace"
)

// Commit commits the changes on top of HEAD.
func Commit(context.Context, string, string, []workspace.Change) (hash string, err error) {
	return "", errors.ErrUnsupported
}

// IsRepository reports whether dir is in a git repository.
func IsRepository(string) bool { return false }
