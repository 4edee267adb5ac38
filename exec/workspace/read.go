package workspace

import (
	"errors"
	"io"
	"slices"

	"golang.org/x/sys/unix"
)

func readSmall(path string) []byte { return readInto(nil, path) }

// readInto reuses buffer, and gives nothing for a link, a huge file, or a pipe, whose reading would never end.
func readInto(buffer []byte, path string) []byte {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return buffer[:0]
	}
	defer unix.Close(fd)
	var stat unix.Stat_t
	if unix.Fstat(fd, &stat) != nil || stat.Mode&unix.S_IFMT != unix.S_IFREG || stat.Size > MaxFileSize {
		return buffer[:0]
	}
	buffer = slices.Grow(buffer[:0], int(stat.Size))[:stat.Size]
	n, _ := io.ReadFull(descriptor(fd), buffer)
	return buffer[:n]
}

// descriptor reads without the several system calls that setting up an os.File costs.
type descriptor int

func (d descriptor) Read(buffer []byte) (int, error) {
	n, err := unix.Read(int(d), buffer)
	if n <= 0 {
		return 0, errors.Join(io.EOF, err)
	}
	return n, nil
}
