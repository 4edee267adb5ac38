package copies

import (
	"errors"
	"fmt"

	"golang.org/x/sys/unix"
)

// roomToWork is the least free space with which a command starts, and roomLeft the
// least with which its files are trusted. On a full disk they may be cut short.
const (
	roomToWork = 8 << 20
	roomLeft   = 256 << 10
)

// needRoom fails as a write would, if the folder's disk has less free space than this.
func needRoom(folder string, bytes int64) error {
	var disk unix.Statfs_t
	if unix.Statfs(folder, &disk) == nil && disk.Blocks > 0 && int64(disk.Bavail)*int64(disk.Bsize) < bytes { //nolint:unconvert // macOS has a narrower Bsize
		return unix.ENOSPC
	}
	return nil
}

func isFull(err error) bool { return errors.Is(err, unix.ENOSPC) || errors.Is(err, unix.EDQUOT) }

func (s *Store) explain(err error) error {
	if isFull(err) {
		return fmt.Errorf("a copy of the workspace does not fit in %s (%w); your files are as they were, so free some space and try again", s.config.Dir, unix.ENOSPC)
	}
	return err
}
