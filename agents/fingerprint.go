package agents

import (
	"sync"
	"time"

	"teamtui/agents/engine"
	"teamtui/exec/workspace"
)

// One check follows another within this time, and both can share the fingerprint between them.
const fingerprintShelfLife = 250 * time.Millisecond

// fingerprints tells which files the workspace holds.
type fingerprints struct {
	workspace *workspace.Workspace

	mu      sync.Mutex
	latest  string
	actions int // how many writes of the team's it has seen
	taken   time.Time
}

func (f *fingerprints) now(state *engine.State) string {
	fingerprint := f.workspace.Fingerprint(state.Covered(), func(path string) bool { return state.Unwatched[path] })
	f.mu.Lock()
	defer f.mu.Unlock()
	f.latest, f.actions, f.taken = fingerprint, len(state.Actions), time.Now()
	return fingerprint
}

// beforeCheck may miss an edit of the last moment. The fingerprint after the check then differs, and the check runs again.
func (f *fingerprints) beforeCheck(state *engine.State) string {
	f.mu.Lock()
	latest, isRecent := f.latest, f.actions == len(state.Actions) && time.Since(f.taken) < fingerprintShelfLife
	f.mu.Unlock()
	if isRecent {
		return latest
	}
	return f.now(state)
}
