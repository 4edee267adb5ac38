// Package history keeps what the human has sent from the input, in one file for each workspace that
// only they can read. The file is bounded, several screens may add to it at once, and text that
// seems to hold a secret is never written.
package history

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"teamtui/exec/secret"
	"teamtui/exec/workspace"
	"teamtui/internal/lazy"
	"teamtui/internal/settings"
	"teamtui/ui/field"
)

const (
	longestEntry = 64 << 10
	largestFile  = 1 << 20 // past it, the older half goes
)

// secretForms are a value given to a name such as TOKEN, a password in an address, a private key and the keys of common services.
var secretForms = lazy.Regexp(`(?i:(?:key|token|secret|passw(?:or)?d)["']?(?:=|\s*[:=]\s*["'])[^\s$]{4}|` +
	`(?:key|token|secret|passw(?:or)?d|bearer|basic)(?:\s+is|\s*[:=])?\s+(?:[\w.+/-]*\d[\w.+/-]{5}|[\w.+/-]{5,}\d))|://[^/\s:]+:[^/\s@]+@|PRIVATE KEY-----|` +
	`\b(?:sk-|sk_|gsk_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|hf_|AKIA|AIza|eyJ)[\w-]{16}`)

// File is a workspace's history.
type File struct {
	path string
}

// Of returns the history of the settings' workspace, which need not exist yet.
func Of(s settings.Settings) File {
	sum := sha256.Sum256([]byte(workspace.RealPath(s.Workspace)))
	return File{filepath.Join(s.Dirs.Data, "history", fmt.Sprintf("%x.jsonl", sum[:16]))}
}

// Read returns the entries, the oldest first. It passes over a damaged line.
func (f File) Read() ([]field.Content, error) {
	data, err := os.ReadFile(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var entries []field.Content
	for line := range bytes.Lines(data) {
		if entry := (field.Content{}); json.Unmarshal(line, &entry) == nil && len(entry) > 0 {
			entries = append(entries, entry)
		}
	}
	return entries, err
}

// Add keeps an entry, unless it is very long, seems to hold a secret or, as in a shell, begins with a space.
func (f File) Add(entry field.Content, secrets *secret.Vault) error {
	line, err := json.Marshal(entry)
	if err != nil || len(entry) == 0 || len(line) > longestEntry || !entry[0].Folded && strings.HasPrefix(entry[0].Text, " ") {
		return err
	}
	if text := entry.String(); secrets.Mask(text) != text || secretForms().MatchString(text) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(f.path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(f.path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(appendWithin(file, line), file.Close())
}

// appendWithin starts a line, rather than ending one, so that a write that was cut short spoils no other.
func appendWithin(file *os.File, line []byte) error {
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX); err != nil {
		return err
	}
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	var newer []byte
	if size+int64(len(line)) >= largestFile {
		newer = make([]byte, largestFile/2)
		if _, err := file.ReadAt(newer, size-largestFile/2); err != nil {
			return err
		}
		if err := file.Truncate(0); err != nil {
			return err
		}
		_, newer, _ = bytes.Cut(newer, []byte("\n"))
	}
	_, err = file.Write(slices.Concat(newer, []byte("\n"), line))
	return err
}
