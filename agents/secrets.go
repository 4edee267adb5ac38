package agents

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"teamtui/agents/brief"
	"teamtui/agents/model"
	"teamtui/exec/secret"
	"teamtui/exec/workspace"
)

// Secrets masks the session's text for whoever prints or stores some. It first learns from the files that changed.
func (r *Runner) Secrets() *secret.Vault {
	r.learnSecrets()
	return r.secrets
}

// learnSecrets reads the private files that changed since its last call, so that their values are masked.
func (r *Runner) learnSecrets() { learn(r.secrets, r.workspace) }

func learn(vault *secret.Vault, w *workspace.Workspace) {
	entries := w.Private()
	paths := make([]string, len(entries))
	for i, entry := range entries {
		paths[i] = entry.Path
	}
	vault.LearnFiles(w.Dir(), append(paths, privateAround(w.Dir())...))
}

// privateAround lists what commands see beside the workspace: git's settings, and the dot and secret files above it in its repository.
func privateAround(dir string) (paths []string) {
	top, gitDirs := workspace.Repository(dir)
	for _, gitDir := range gitDirs {
		paths = append(paths, filepath.Join(gitDir, "config"), filepath.Join(gitDir, "config.worktree"))
	}
	for top != "" && dir != top && workspace.Within(dir, top) {
		dir = filepath.Dir(dir)
		files, _ := os.ReadDir(dir) // what cannot be listed here cannot be read by a command either
		for _, file := range files {
			if strings.HasPrefix(file.Name(), ".") || secret.IsFile(file.Name()) {
				paths = append(paths, filepath.Join(dir, file.Name()))
			}
		}
	}
	return paths
}

// masked is a request as a model may see it. Signed reasoning stays whole: it goes back only to the host that wrote it.
func masked(vault *secret.Vault, request model.Request) model.Request {
	request.Messages, request.Tools = slices.Clone(request.Messages), slices.Clone(request.Tools)
	var texts []*string
	for i := range request.Tools {
		texts = append(texts, &request.Tools[i].Description)
	}
	for i := range request.Messages {
		message := &request.Messages[i]
		texts = append(texts, &message.Content, &message.Reasoning)
		message.Thoughts, message.ToolCalls = slices.Clone(message.Thoughts), slices.Clone(message.ToolCalls)
		for j := range message.Thoughts {
			texts = append(texts, &message.Thoughts[j].Text)
		}
		for j := range message.ToolCalls {
			if arguments := &message.ToolCalls[j].Arguments; json.Valid([]byte(*arguments)) {
				*arguments = string(vault.MaskJSON([]byte(*arguments)))
			} else {
				texts = append(texts, arguments)
			}
		}
	}
	vault.MaskAll(texts...)
	// Always after the first mask, so that a conversation still only grows at its end.
	if i := slices.IndexFunc(request.Messages, func(m model.Message) bool { return m.Role != model.Assistant && secret.HasMask(m.Content) }); i >= 0 {
		request.Messages[i].Content += "\n\n" + brief.AboutMasks
	}
	return request
}
