package agents

import (
	"context"
	"sync"
)

// watchers are the channels that Watch has given out and not yet closed.
type watchers struct {
	mutex  sync.Mutex
	open   map[chan struct{}]bool
	closed bool
}

// Watch signals once at the start, and then whenever the state, a live reply, a terminal or Err changes.
// Signals merge, so a slow watcher holds nothing up, but one always follows the last change.
// The channel closes when ctx ends or the runner closes.
func (r *Runner) Watch(ctx context.Context) <-chan struct{} {
	changes := r.watchers.add()
	context.AfterFunc(ctx, func() { r.watchers.remove(changes) })
	return changes
}

func (w *watchers) add() chan struct{} {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	changes := make(chan struct{}, 1)
	changes <- struct{}{}
	if w.closed {
		close(changes)
		return changes
	}
	if w.open == nil {
		w.open = map[chan struct{}]bool{}
	}
	w.open[changes] = true
	return changes
}

func (w *watchers) remove(changes chan struct{}) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.open[changes] {
		delete(w.open, changes)
		close(changes)
	}
}

func (w *watchers) notify() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for changes := range w.open {
		select {
		case changes <- struct{}{}:
		default: // the signal that waits there covers this change too
		}
	}
}

func (w *watchers) close() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for changes := range w.open {
		close(changes)
	}
	w.open, w.closed = nil, true
}
