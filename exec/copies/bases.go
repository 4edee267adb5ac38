package copies

import (
	"io"
	"os"
	"sync"
	"time"

	"teamtui/exec/patch"
	"teamtui/exec/workspace"
)

// When the human and a command both change a file, neither has what it held before.
// Within these limits that is kept in memory, so that the two changes can be merged.
const (
	maxBases     = 6000
	maxBaseSize  = 1 << 20
	maxBaseTotal = 64 << 20
)

// base is a file or folder of the workspace as a visit found it.
type base struct {
	item
	version patch.Version // nothing, if the content is not kept
	settled bool          // a later write would have changed its stamp
}

// baseCache spares reading the files that have not changed since the last visit.
type baseCache struct {
	sync.Mutex
	last map[string]base
}

// record returns the entries that are not ignored, or nil if they are too many. The result is never changed.
func (c *baseCache) record(actual *os.Root, all names) map[string]base {
	var paths []string
	files := 0
	for _, entry := range all {
		if entry.Ignored || entry.Closed {
			continue
		}
		if paths = append(paths, entry.Path); !entry.Mode.IsDir() {
			files++
		}
		if files > maxBases {
			return nil
		}
	}
	c.Lock()
	defer c.Unlock()
	now, room := make(map[string]base, len(paths)), int64(maxBaseTotal)
	settled := time.Now().Add(-clockTick).UnixNano()
	for i, it := range itemsOf(actual.Name(), paths) {
		path := paths[i]
		b := c.last[path]
		if !b.settled || b.Stamp != it.Stamp {
			b = readBase(actual, path, it, min(maxBaseSize, room))
			b.settled = b.Touched < settled
		}
		room -= int64(len(b.version.Text))
		now[path] = b
	}
	c.last = now
	return now
}

// readBase tries again if the human saves the file just then.
func readBase(root *os.Root, path string, it item, room int64) base {
	for tries := 1; ; tries++ {
		b := base{item: it}
		if !it.isFile() || it.Size > room {
			return b
		}
		b.version = readText(root, path, it)
		if it = itemOf(root.Name(), path); it.same(b.item) {
			return b
		} else if tries == 5 {
			return base{item: it}
		}
	}
}

func readText(root *os.Root, path string, it item) patch.Version {
	file, err := workspace.OpenContent(root, path, it.isLink())
	if err != nil {
		return patch.Version{}
	}
	defer file.Close()
	data := make([]byte, it.Size)
	if _, err := io.ReadFull(file, data); err != nil || !workspace.IsText(string(data)) {
		return patch.Version{}
	}
	return patch.Version{Exists: true, Text: string(data), Mode: it.Mode}
}

func itemsOf(top string, paths []string) []item {
	items := make([]item, len(paths))
	workspace.InParallel(len(paths), func() func(int) bool {
		return func(i int) bool {
			items[i] = itemOf(top, paths[i])
			return true
		}
	})
	return items
}
