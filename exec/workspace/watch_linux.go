package workspace

import (
	"encoding/binary"
	"errors"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

const (
	watchedEvents = unix.IN_MODIFY | unix.IN_CLOSE_WRITE | unix.IN_ATTRIB | unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVE |
		unix.IN_DELETE_SELF | unix.IN_MOVE_SELF | unix.IN_ONLYDIR | unix.IN_DONT_FOLLOW
	// The user's editor needs watches too, and they come from one allowance.
	shareOfAllowance = 4
)

// watcher tells which folders have changed. The kernel queues an event before the call that
// caused it returns, so reading the queue on demand misses nothing, as a goroutine could.
type watcher struct {
	fd      int
	mounts  int // readable out of band once something has been mounted, which sends no event
	room    int
	adding  sync.Mutex
	watches map[int32]*watch
	buffer  []byte
}

// newWatcher is nil where the system has none to spare.
func newWatcher() *watcher {
	fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err != nil {
		return nil
	}
	mounts, err := unix.Open("/proc/self/mounts", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		unix.Close(fd)
		return nil
	}
	text, _ := os.ReadFile("/proc/sys/fs/inotify/max_user_watches")
	allowance, _ := strconv.Atoi(strings.TrimSpace(string(text))) // unknown is none
	w := &watcher{fd: fd, mounts: mounts, room: allowance / shareOfAllowance, watches: map[int32]*watch{}, buffer: make([]byte, 64<<10)}
	runtime.AddCleanup(w, func(fds [2]int) { unix.Close(fds[0]); unix.Close(fds[1]) }, [2]int{fd, mounts})
	return w
}

// add returns a folder's watch and its events so far, or nil.
func (w *watcher) add(dir string) (*watch, int) {
	w.adding.Lock()
	defer w.adding.Unlock()
	if len(w.watches) >= w.room {
		return nil, 0
	}
	id, err := unix.InotifyAddWatch(w.fd, dir, watchedEvents)
	if err != nil {
		return nil, 0
	}
	known := w.watches[int32(id)]
	if known == nil {
		known = &watch{}
		w.watches[int32(id)] = known
	}
	return known, known.events
}

// drain counts the queued events.
func (w *watcher) drain() {
	if n, _ := unix.Poll([]unix.PollFd{{Fd: int32(w.mounts), Events: unix.POLLPRI}}, 0); n != 0 {
		w.doubtAll()
	}
	for {
		n, err := unix.Read(w.fd, w.buffer)
		if err != nil {
			if !errors.Is(err, unix.EAGAIN) {
				w.doubtAll()
			}
			return
		}
		for events := w.buffer[:n]; len(events) > 0; {
			id, mask, nameSize := int32(binary.NativeEndian.Uint32(events)), binary.NativeEndian.Uint32(events[4:]), binary.NativeEndian.Uint32(events[12:])
			events = events[unix.SizeofInotifyEvent+nameSize:]
			if mask&unix.IN_Q_OVERFLOW != 0 {
				w.doubtAll()
			} else if known := w.watches[id]; known != nil {
				known.events++
			}
			if mask&unix.IN_IGNORED != 0 {
				delete(w.watches, id)
			}
		}
	}
}

func (w *watcher) doubtAll() {
	for _, known := range w.watches {
		known.events++
	}
}
