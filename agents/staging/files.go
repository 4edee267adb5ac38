package staging

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/tool"
	"teamtui/exec/patch"
	"teamtui/exec/workspace"
)

// roleFiles is a view as its role meets it: secrets are masked, and what the role has read is remembered. It is a tool.Files.
type roleFiles struct {
	view
	mask   func(text string) string
	reveal func(text, existing string) (string, error)
	// known is what the role took files to hold before this reply, and read is what it has been given since.
	known, read map[string]string
	// polished holds the files that the role wrote and has not seen since they were formatted.
	polished map[string]engine.Polished
	// merged says that a file was staged with changes that the role has not seen.
	merged bool
	// memory is nil where a human wrote the files, who may replace any.
	memory *memory
	// outputs are those of the role's commands, by the name under which it can read them.
	outputs map[string]string
	// leftFile reads a file that those commands left behind, up to a limit.
	leftFile func(path string, limit int) (file []byte, found bool, err error)
	// pictures counts those that this reply has asked for.
	pictures int
}

// List includes the role's staged files, and leaves out those that it must not see yet.
func (f *roleFiles) List(written string) ([]string, error) {
	folder, err := f.workspace.Resolve(cmp.Or(written, "."))
	if err != nil {
		return nil, err
	}
	layered := f.layered()
	paths := slices.AppendSeq(f.workspace.Files(), maps.Keys(layered))
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool {
		version, isLayered := layered[path]
		isInFolder := folder == "." || path == folder || strings.HasPrefix(path, folder+"/")
		return isLayered && !version.Exists || !isInFolder
	}), nil
}

func (f *roleFiles) Read(path string) (tool.File, error) {
	if output, isOutput := f.outputs[path]; isOutput {
		return tool.File{Path: path, Text: f.masked(strings.TrimSpace(output)), Exists: true}, nil
	}
	change, exists, err := f.current(path)
	if err != nil {
		return f.decoded(path, err)
	} else if !exists {
		return tool.File{Path: change.Path}, nil
	}
	if _, isLayered := f.layered()[change.Path]; !isLayered && change.After == change.Before {
		f.read[change.Path] = change.After
	}
	return tool.File{Path: change.Path, Text: f.masked(change.After), Exists: true}, nil
}

// decoded reads a file of the workspace that is in another encoding than UTF-8, or else gives the refusal back.
func (f *roleFiles) decoded(written string, refusal error) (tool.File, error) {
	path, _ := f.workspace.Resolve(written)
	text, encoding, err := f.workspace.ReadDecoded(written)
	if _, isLayered := f.layered()[path]; isLayered || err != nil || encoding == "" {
		return tool.File{}, refusal
	}
	return tool.File{Path: path, Text: f.masked(text), Exists: true, Encoding: encoding}, nil
}

func (f *roleFiles) Search(pattern *regexp.Regexp, paths []string, limit int) []tool.Match {
	var matches []workspace.Match
	var onDisk []string
	layered := f.layered()
	for _, path := range paths {
		if !layered[path].Exists {
			onDisk = append(onDisk, path)
		} else if version, err := f.inline(path, layered[path]); err == nil {
			matches = append(matches, workspace.MatchesIn(pattern, path, version.Text, limit)...)
		}
	}
	matches = append(matches, f.workspace.Search(pattern, onDisk, limit)...)
	slices.SortStableFunc(matches, func(a, b workspace.Match) int { return strings.Compare(a.Path, b.Path) })
	return f.maskedMatches(matches[:min(len(matches), limit)])
}

func (f *roleFiles) maskedMatches(matches []workspace.Match) (masked []tool.Match) {
	var lines []string
	for i, match := range matches {
		if i == 0 || match.Path != matches[i-1].Path {
			file, _, err := f.current(match.Path)
			text := f.masked(file.After)
			if err != nil {
				other, _ := f.decoded(match.Path, err)
				text = other.Text
			}
			lines = strings.Split(strings.TrimSuffix(strings.TrimPrefix(text, patch.ByteOrderMark), "\n"), "\n")
		}
		if match.Line <= len(lines) { // unless the human has just shortened it
			masked = append(masked, tool.Match{Path: match.Path, Line: match.Line, Lines: lines})
		}
	}
	return masked
}

// masked takes a whole file, since a secret that is cut first may no longer be known for one.
func (f *roleFiles) masked(content string) string {
	if f.mask == nil {
		return content
	}
	return f.mask(content)
}

func (f *roleFiles) revealed(text string, file patch.Change) (string, error) {
	if f.reveal == nil {
		return text, nil
	}
	text, err := f.reveal(text, file.Before+"\n"+file.After)
	if err != nil {
		return "", fmt.Errorf("%s: %w", file.Path, err)
	}
	return text, nil
}

// believed is what the role takes files to hold, including those that it has just read.
func (f *roleFiles) believed() map[string]string {
	if f.known != nil {
		maps.Copy(f.known, f.read)
	}
	return f.known
}
