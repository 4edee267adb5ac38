package copies

import (
	"cmp"
	"os"

	"golang.org/x/sys/unix"
)

// clone makes a new file that shares the blocks of source, where the disk can.
func clone(source, folder *os.File, name string) error {
	fd, err := unix.Openat(int(folder.Fd()), name, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL|unix.O_CLOEXEC, 0o600)
	if err != nil {
		return err
	}
	if err = cmp.Or(unix.IoctlFileClone(fd, int(source.Fd())), unix.Close(fd)); err != nil {
		_ = unix.Unlinkat(int(folder.Fd()), name, 0) // it is empty
	}
	return err
}

// isOpaque reports a folder of an upper layer that was removed and made again.
func isOpaque(folder int) bool {
	var value [1]byte
	_, err := unix.Fgetxattr(folder, "user.overlay.opaque", value[:])
	return err == nil && value[0] == 'y'
}
