package setup

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"
)

// A wait is work in the background. The form has one at most, and takes no key but Esc meanwhile.
type wait struct {
	// label says what is awaited, and escape what Esc does.
	label, escape string
	since         time.Time
	cancel        context.CancelFunc
	// finishes says that the work still has a result after Esc.
	finishes bool
	start    tea.Cmd
}

type (
	ticked struct{ *wait }
	ended  struct {
		*wait
		then func()
	}
)

// await runs work, which must not touch the form. What it returns runs on the screen's goroutine.
func (f *Form) await(label, escape string, work func(context.Context) (then func())) {
	ctx, cancel := context.WithCancel(f.ctx)
	w := &wait{label: label, escape: escape, since: time.Now(), cancel: cancel}
	w.start = func() tea.Msg { return ended{w, work(ctx)} }
	f.waiting = w
}

func (f *Form) stopWaiting() {
	if f.waiting.cancel(); !f.waiting.finishes {
		f.waiting = nil
	}
}

func (w *wait) tick() tea.Cmd {
	return tea.Tick(time.Second-time.Since(w.since)%time.Second, func(time.Time) tea.Msg { return ticked{w} })
}

// Follow takes in the form's own messages. It returns the work to start, and whether the form is finished.
func (f *Form) Follow(msg tea.Msg) (work tea.Cmd, finished bool) {
	switch msg := msg.(type) {
	case ticked:
		if msg.wait == f.waiting {
			work = msg.tick()
		}
	case ended:
		if msg.cancel(); msg.wait == f.waiting {
			f.waiting = nil
			msg.then()
		}
	}
	if w := f.waiting; w != nil && w.start != nil {
		work, w.start = tea.Batch(w.start, w.tick()), nil
	}
	return work, f.finished
}
