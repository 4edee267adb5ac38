package client

import (
	"sync"

	"teamtui/agents/model"
)

// reporter passes progress on, one call at a time.
type reporter struct {
	mu       sync.Mutex
	progress func(model.Progress)
	// streamed and waiting describe what the caller now shows.
	streamed, waiting bool
}

func (r *reporter) send(p model.Progress) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if p.Restart {
		p.Restart, r.streamed = r.streamed, false
	}
	if r.progress == nil || p == (model.Progress{}) && !r.waiting {
		return
	}
	r.streamed = r.streamed || p.Text != "" || p.Reasoning != ""
	r.waiting = p.Waiting != ""
	r.progress(p)
}

// restart reports p in place of all that came before.
func (r *reporter) restart(p model.Progress) {
	p.Restart = true
	r.send(p)
}

// flowing clears a report of waiting, when what arrived had nothing to show.
func (r *reporter) flowing() { r.send(model.Progress{}) }
