package settings

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"teamtui/internal/locale"
)

// trust is what the user has accepted for one workspace. Each workspace has
// its own file, so that two running copies of teamtui do not undo each other.
type trust struct {
	// Workspace is for the human who reads the file.
	Workspace    string   `json:"workspace"`
	Addresses    []string `json:"addresses,omitempty"`
	AllowExposed bool     `json:"allow_exposed,omitempty"`
	Grants       []string `json:"grants,omitempty"`
	// MCPServers holds the fingerprint of each approved server, by its file and name.
	MCPServers map[string]string `json:"mcp_servers,omitempty"`
}

// ConfirmAddress remembers that this workspace may use the address in its .env.
func (s Settings) ConfirmAddress() error {
	return s.updateTrust(func(t *trust) {
		if !slices.Contains(t.Addresses, s.Endpoint.BaseURL) {
			t.Addresses = append(t.Addresses, s.Endpoint.BaseURL)
		}
	})
}

// AcceptExposed makes later loads for this workspace set AllowExposed.
func (s Settings) AcceptExposed() error {
	return s.updateTrust(func(t *trust) { t.AllowExposed = true })
}

func (s Settings) trustFile() string {
	workspace := s.Workspace
	if target, err := filepath.EvalSymlinks(workspace); err == nil {
		workspace = target
	}
	sum := sha256.Sum256([]byte(workspace))
	return filepath.Join(s.Dirs.Config, "workspaces", fmt.Sprintf("%x.json", sum[:16]))
}

func (s Settings) readTrust() (trust, error) {
	t := trust{Workspace: s.Workspace}
	err := readOwn(s.trustFile(), &t)
	return t, err
}

// updating keeps roles that are granted things at once from undoing each other.
var updating sync.Mutex

func (s Settings) updateTrust(change func(*trust)) error {
	updating.Lock()
	defer updating.Unlock()
	t, err := s.readTrust()
	if err != nil {
		return err
	}
	change(&t)
	if err := writeOwn(s.trustFile(), t); err != nil {
		return locale.Errorf("remember the choice for this workspace: %w", err)
	}
	return nil
}
