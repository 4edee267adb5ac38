package staging

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"teamtui/agents/brief"
	"teamtui/exec/patch"
	"teamtui/exec/secret"
	"teamtui/exec/workspace"
	"teamtui/internal/phrase"
)

const maxInstructionBytes = 32 << 10

// instructionFiles hold what a project asks of agents, for their folder and all beneath it.
var instructionFiles = []string{"AGENTS.md", "CLAUDE.md"}

type readFile func(path string) (content string, found bool)

// projectInstructions are those from the top of the repository down to the workspace.
func projectInstructions(w *workspace.Workspace) []string {
	all := instructionsIn(w, ".", Reader(w))
	top, _ := workspace.Repository(w.Dir())
	for dir, up := w.Dir(), ".."; top != "" && dir != top; up += "/.." {
		dir = filepath.Dir(dir)
		all = append(instructionsIn(w, up, func(file string) (string, bool) { return readAbove(top, filepath.Join(w.Dir(), file)) }), all...)
	}
	return all
}

// readAbove follows a link only to other markdown in the repository, so that a cloned project cannot have a secret sent.
func readAbove(top, file string) (string, bool) {
	file = workspace.RealPath(file)
	info, err := os.Stat(file)
	isMarkdown := strings.EqualFold(filepath.Ext(file), ".md") && !secret.IsFile(file)
	if err != nil || !isMarkdown || !workspace.Within(file, top) || !info.Mode().IsRegular() || info.Size() > workspace.MaxFileSize {
		return "", false
	}
	content, err := os.ReadFile(file)
	return strings.ToValidUTF8(string(content), "\uFFFD"), err == nil
}

// nestedInstructions are those of the folders between the workspace and some files, outermost first.
// A dependency's are for its own authors, and are left out.
func nestedInstructions(w *workspace.Workspace, files []string, read readFile) (all []string) {
	folders := map[string]bool{}
	for _, file := range files {
		folder := ""
		for name := range strings.SplitSeq(workspace.ParentOf(file), "/") {
			if name == "" || workspace.IsDependency(name) {
				break
			}
			folder = path.Join(folder, name)
			folders[folder] = true
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		all = append(all, instructionsIn(w, folder, read)...)
	}
	return all
}

// instructionsIn quotes a folder's files of instructions. One that only repeats or imports the other is left out.
func instructionsIn(w *workspace.Workspace, folder string, read readFile) (quoted []string) {
	entries, _ := os.ReadDir(filepath.Join(w.Dir(), folder)) // and not the workspace's list, since they may be ignored
	known := []string{""}
	for _, name := range instructionFiles {
		i := slices.IndexFunc(entries, func(entry os.DirEntry) bool { return strings.EqualFold(entry.Name(), name) })
		if i < 0 {
			continue
		}
		file := path.Join(folder, entries[i].Name())
		content, _ := read(file)
		content = strings.TrimSpace(strings.TrimPrefix(content, patch.ByteOrderMark))
		if !slices.Contains(known, content) {
			quoted = append(quoted, brief.Instructions(file, phrase.Truncate(content, maxInstructionBytes)))
		}
		known = append(known, content, "@"+entries[i].Name())
	}
	return quoted
}

// findInstructions notes those for the files that the role has read or changed, or names in a command.
func (s *stager) findInstructions() {
	w, touched := s.files.workspace, slices.AppendSeq(s.result.Draft.Paths(), maps.Keys(s.result.Read))
	for word := range strings.FieldsFuncSeq(s.result.Run.Script, func(r rune) bool { return strings.ContainsRune(" \t\n'\";|&<>()", r) }) {
		if strings.Contains(word, "/") && filepath.IsLocal(word) {
			touched = append(touched, path.Clean(word))
		}
	}
	s.result.Instructions = nestedInstructions(w, touched, LayerReader(w, s.Beneath))
}
