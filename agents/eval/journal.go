package eval

import (
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"

	"teamtui/exec/patch"
	"teamtui/internal/atomicfile"
)

// journal is the file that holds one attempt's result until its eval has finished.
type journal string

// journalOf names the file after all that the result depends on. A local server may come back on another port.
func (e *Eval) journalOf(task Task, entrant Entrant) journal {
	s := e.Settings
	address, _ := url.Parse(s.Endpoint.BaseURL) // the settings have checked it
	key, _ := json.Marshal([]any{
		task, entrant, address.Hostname(), s.Endpoint.Model, s.Endpoint.MaxTokens, s.Endpoint.ReasoningEffort, s.Endpoint.NoTools,
		s.RoleModels, s.RoleEfforts, s.Prompts, s.Sandbox, s.SandboxImage, e.MaxTokens, e.Network,
	})
	return journal(filepath.Join(s.Dirs.Data, "evals", patch.HashBytes(key)+".json"))
}

// read gives nil for a file that is missing, or that a crash cut short.
func (j journal) read() *Result {
	var result Result
	if data, err := os.ReadFile(string(j)); err != nil || json.Unmarshal(data, &result) != nil {
		return nil
	}
	return &result
}

func (j journal) write(result Result) error {
	data, err := json.Marshal(result)
	if err != nil {
		return err
	}
	return atomicfile.Write(string(j), data, atomicfile.Options{})
}

// forget also takes the folder away, unless another eval has results in it.
func (j journal) forget() {
	_ = os.Remove(string(j))
	_ = os.Remove(filepath.Dir(string(j)))
}
