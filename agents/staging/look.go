package staging

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"teamtui/exec/patch"
	"teamtui/exec/workspace"
)

// Limits on what one tool call returns.
const (
	maxReadBytes  = 48 << 10
	maxListBytes  = 8 << 10
	maxMatches    = 100
	maxMatchBytes = 240
)

// filesUnder lists files as the role sees them: with its staged ones, and without those it must not see yet.
func (s *stager) filesUnder(written string) ([]string, error) {
	folder, err := s.workspace.Resolve(cmp.Or(written, "."))
	if err != nil {
		return nil, err
	}
	layered := s.layered()
	files := slices.AppendSeq(s.workspace.Files(), maps.Keys(layered))
	slices.Sort(files)
	return slices.DeleteFunc(slices.Compact(files), func(path string) bool {
		version, isLayered := layered[path]
		return isLayered && !version.Exists || folder != "." && path != folder && !strings.HasPrefix(path, folder+"/")
	}), nil
}

func (s *stager) listFiles(a arguments) (string, error) {
	files, err := s.filesUnder(a.Path)
	return cmp.Or(fileMap(files, maxListBytes), "There are no files."), err
}

func (s *stager) readFile(a arguments) (string, error) {
	change, exists, err := s.current(a.Path)
	if err != nil {
		return "", err
	} else if !exists {
		return "", fmt.Errorf("%s does not exist; list_files shows what does", change.Path)
	}
	if _, isLayered := s.layered()[change.Path]; !isLayered && change.After == change.Before {
		s.result.Read[change.Path] = change.After
	}
	first, _ := a.Line.Int64()
	var text strings.Builder
	number := int64(0)
	for line := range strings.Lines(s.masked(change.After)) {
		if number++; number < first {
			continue
		}
		if text.Len() > 0 && text.Len()+len(line) > maxReadBytes {
			fmt.Fprintf(&text, "[The file goes on; read it again with line=%d.]", number)
			break
		}
		text.WriteString(shortened(line, maxReadBytes))
	}
	return cmp.Or(text.String(), fmt.Sprintf("[The file has %d lines.]", number)), nil
}

func shortened(line string, size int) string {
	if len(line) <= size {
		return line
	}
	return strings.ToValidUTF8(line[:size], "") + "…\n"
}

func (s *stager) search(a arguments) (string, error) {
	pattern, err := regexp.Compile(a.Pattern)
	if err != nil || a.Pattern == "" {
		return "", fmt.Errorf("pattern must be a regular expression in RE2 syntax, and %q is not", a.Pattern)
	}
	files, err := s.filesUnder(a.Path)
	if err != nil {
		return "", err
	}
	var matches []workspace.Match
	layered := s.layered()
	onDisk := slices.DeleteFunc(files, func(path string) bool {
		if !layered[path].Exists {
			return false
		}
		if version, err := s.inline(path, layered[path]); err == nil {
			matches = append(matches, workspace.MatchesIn(pattern, path, version.Text, maxMatches+1)...)
		}
		return true
	})
	matches = append(matches, s.workspace.Search(pattern, onDisk, maxMatches+1)...)
	slices.SortStableFunc(matches, func(a, b workspace.Match) int { return strings.Compare(a.Path, b.Path) })
	var lines, shown []string
	for i, match := range matches[:min(len(matches), maxMatches)] {
		if i == 0 || match.Path != matches[i-1].Path {
			file, _, _ := s.current(match.Path)
			shown = strings.Split(s.masked(strings.TrimPrefix(file.After, patch.ByteOrderMark)), "\n")
		}
		if match.Line <= len(shown) { // unless the human has just shortened it
			match.Text = shown[match.Line-1]
		}
		lines = append(lines, fmt.Sprintf("%s:%d: %s", match.Path, match.Line, strings.TrimSpace(shortened(match.Text, maxMatchBytes))))
	}
	if len(matches) > maxMatches {
		lines = append(lines, "[There are more; narrow the pattern or the path.]")
	}
	return cmp.Or(strings.Join(lines, "\n"), "Nothing matches."), nil
}
