package agents

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/orders"
	"teamtui/exec/patch"
	"teamtui/exec/secret"
	"teamtui/exec/workspace"
	"teamtui/internal/settings"
	"teamtui/session"
)

const maxGistBytes = 2 << 10

// Sessions is the store that the settings name.
func Sessions(dirs settings.Dirs) session.Store {
	return session.Store{Dir: filepath.Join(dirs.Data, "sessions")}
}

// ownFolder is where one workspace keeps something of its own.
func ownFolder(parent, kind, workspaceDir string) string {
	return filepath.Join(parent, kind, patch.Hash(workspaceDir)[:16])
}

func checkpointFolder(dirs settings.Dirs, workspaceDir string) string {
	return ownFolder(dirs.Data, "checkpoints", workspaceDir)
}

// fold gives the state at a record of the log or, with 0, at its end.
func fold(log *session.Log, tip int) (*engine.State, error) {
	state := &engine.State{}
	decode := func(record session.Record) (engine.Event, error) { return engine.Decode(record.Type, record.Data) }
	return state, session.Replay(log, tip, decode, func(event engine.Event) { engine.Apply(state, event) })
}

func appendTo(log *session.Log, state *engine.State, events []engine.Event) error {
	records := make([]session.Record, len(events))
	for i, event := range events {
		name, data, err := engine.Encode(event)
		if err != nil {
			return err
		}
		records[i] = session.Record{Type: name, Data: data}
	}
	return log.Append(records, session.About{Title: state.Title, Status: string(state.Status()), Gist: gistOf(state)})
}

// gistOf is what a search of sessions looks through: the human's latest words, and the files written.
func gistOf(state *engine.State) string {
	var said strings.Builder
	for _, entry := range slices.Backward(state.Entries) {
		if said.Len() > maxGistBytes {
			break
		} else if entry.Kind == engine.HumanEntry {
			said.WriteString(wholeWords(entry.Text, maxGistBytes/4) + " ")
		}
	}
	return said.String() + wholeWords(strings.Join(state.Watched(), " "), maxGistBytes/4)
}

// wholeWords never cuts inside a word of ASCII, since half a pasted key would escape being masked.
func wholeWords(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return strings.ToValidUTF8(strings.TrimRightFunc(text[:size], func(r rune) bool { return r > ' ' && r <= '~' }), "")
}

// Stored returns a session's state without setting anything going.
func Stored(dirs settings.Dirs, summary session.Summary) (*engine.State, error) {
	log, err := Sessions(dirs).Open(summary.ID, summary.Workspace)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	return fold(log, 0)
}

// ForExport is Stored with what masks the state's text.
func ForExport(dirs settings.Dirs, summary session.Summary) (*engine.State, *secret.Vault, error) {
	log, err := openKnowingSecrets(dirs, summary)
	if err != nil {
		return nil, nil, err
	}
	defer log.Close()
	state, err := fold(log, 0)
	return state, log.Secrets(), err
}

// openKnowingSecrets also learns the workspace's secrets of today, which a log of format 1 may hold unmasked.
func openKnowingSecrets(dirs settings.Dirs, summary session.Summary) (*session.Log, error) {
	log, err := Sessions(dirs).Open(summary.ID, summary.Workspace)
	if err != nil {
		return nil, err
	}
	s, _ := settings.Load(summary.Workspace, "") // it has the keys even if something else is wrong
	log.Secrets().AddKeys(s.Secrets)
	if _, err := os.Stat(summary.Workspace); err == nil { // opening a workspace that is gone would make it anew
		if w, err := workspace.Open(summary.Workspace, dirs.Config, dirs.Data, dirs.Cache); err == nil {
			learn(log.Secrets(), w)
		}
	}
	return log, nil
}

// Rename gives a session that is not open another title.
func Rename(dirs settings.Dirs, summary session.Summary, title string) error {
	log, err := openKnowingSecrets(dirs, summary)
	if err != nil {
		return err
	}
	defer log.Close()
	state, err := fold(log, 0)
	if err != nil {
		return err
	}
	state, events, err := engine.Step(state, orders.Rename{Title: title})
	if err != nil {
		return err
	}
	return appendTo(log, state, events)
}
