package client

import (
	"fmt"
	"sync"
	"time"

	"teamtui/agents/model"
)

// A watchdog reports a silent server, and in the end gives up on it. Keep-alives do not feed it.
type watchdog struct {
	limits
	report      *reporter
	warn, abort *time.Timer

	mu      sync.Mutex
	stopped bool
}

func (c *link) watch(report *reporter, giveUp func()) *watchdog {
	w := &watchdog{limits: c.limits, report: report}
	w.abort = time.AfterFunc(w.silence, giveUp)
	w.warn = time.AfterFunc(w.notice, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if !w.stopped {
			report.send(model.Progress{Waiting: fmt.Sprintf("%s is quiet; waiting up to %s", c.endpoint.Host(), span(w.silence))})
		}
	})
	return w
}

func (w *watchdog) feed(finished bool) {
	w.warn.Reset(w.notice)
	if finished {
		w.abort.Reset(w.trailer)
	} else {
		w.abort.Reset(w.silence)
	}
	w.report.flowing()
}

func (w *watchdog) stop() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.stopped = true
	w.warn.Stop()
	w.abort.Stop()
}
