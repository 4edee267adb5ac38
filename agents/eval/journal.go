package eval

import (
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"

	"teamtui/exec/patch"
	"teamtui/internal/atomicfile"
	"teamtui/internal/settings"
)

// Journal is the file that holds one attempt's result until its eval has finished.
type Journal[R any] string

// JournalOf names the file after all that the result depends on. A local server may come back on another port.
func JournalOf[R any](s settings.Settings, task, entrant any, maxTokens int, network bool) Journal[R] {
	address, _ := url.Parse(s.Endpoint.BaseURL) // the settings have checked it
	key, _ := json.Marshal([]any{
		task, entrant, address.Hostname(), s.Endpoint.Model, s.Endpoint.MaxTokens, s.Endpoint.ReasoningEffort, s.Endpoint.NoTools,
		s.RoleModels, s.RoleEfforts, s.Prompts, s.Sandbox, s.SandboxImage, maxTokens, network,
	})
	return Journal[R](filepath.Join(s.Dirs.Data, "evals", patch.HashBytes(key)+".json"))
}

// Read gives nil for a file that is missing, or that a crash cut short.
func (j Journal[R]) Read() *R {
	var result R
	if data, err := os.ReadFile(string(j)); err != nil || json.Unmarshal(data, &result) != nil {
		return nil
	}
	return &result
}

// Write replaces the file whole.
func (j Journal[R]) Write(result R) error {
	data, err := json.Marshal(result)
	if err != nil {
		return err
	}
	return atomicfile.Write(string(j), data, atomicfile.Options{})
}

// Forget also takes the folder away, unless another eval has results in it.
func (j Journal[R]) Forget() {
	_ = os.Remove(string(j))
	_ = os.Remove(filepath.Dir(string(j)))
}
