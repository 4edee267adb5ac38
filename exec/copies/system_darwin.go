package copies

import (
	"os"

	"golang.org/x/sys/unix"
)

// clone makes a new file that shares the blocks of source, where the disk can.
func clone(source, folder *os.File, name string) error {
	return unix.Fclonefileat(int(source.Fd()), int(folder.Fd()), name, 0)
}

func isOpaque(int) bool { return false }
