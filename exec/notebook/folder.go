package notebook

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"syscall"

	"teamtui/internal/atomicfile"
)

// maxRead bounds what is read of a file to see whose it is.
const maxRead = 256 << 20

type folder struct{ *os.Root }

func openFolder(dir string) (folder, error) {
	root, err := os.OpenRoot(dir)
	return folder{root}, err
}

// read returns nothing but a plain file, since a cell can leave a link or a pipe under any name.
func (f folder) read(name string) []byte {
	info, err := f.Lstat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxRead {
		return nil
	}
	file, err := f.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	defer file.Close()
	content, _ := io.ReadAll(io.LimitReader(file, maxRead)) // a part is recognised as nobody's
	return content
}

// choose returns the name among stem, stem-2, stem-3… that holds an own file, or else the first free one.
func (f folder) choose(stem, extension string, isOwn func([]byte) bool) string {
	const gap = 20 // how far past deleted files an own one is looked for
	var free []string
	for n := 1; len(free) < gap; n++ {
		name := stem + extension
		if n > 1 {
			name = fmt.Sprintf("%s-%d%s", stem, n, extension)
		}
		if _, err := f.Lstat(name); err != nil {
			free = append(free, name)
		} else if isOwn(f.read(name)) {
			return name
		}
	}
	return free[0]
}

func (f folder) write(name string, content []byte) error {
	if bytes.Equal(f.read(name), content) {
		return nil
	}
	return atomicfile.WriteIn(f.Root, name, content, atomicfile.Options{Mode: 0o666, KeepMode: true, Sync: true})
}
