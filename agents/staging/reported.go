package staging

import (
	"maps"
	"slices"
	"strings"

	"teamtui/agents/brief"
	"teamtui/agents/patchtext"
	"teamtui/agents/reply"
)

// A reply that ends a turn often shows what its tools have changed. That is a report, and not more work.

// stagePatches applies a reply's patches, and returns its prose without them. Those that are reports stay in it.
func (s *stager) stagePatches(read reply.Reply) string {
	prose := read.Prose
	for _, p := range read.Patches {
		parts := slices.DeleteFunc(slices.Clone(p.Files), s.isMade)
		if len(parts) == 0 {
			continue
		}
		err := s.files.Patch(parts)
		if err == nil {
			prose = strings.TrimSpace(strings.Replace(prose, p.Text, "", 1))
		} else if slices.ContainsFunc(parts, func(part patchtext.File) bool { return !s.isRetold(part) }) {
			s.note(err)
		}
	}
	return prose
}

// isMade reports whether the files are already as one part of a patch would leave them.
func (s *stager) isMade(part patchtext.File) bool {
	file, exists, err := s.files.current(part.Path)
	if part.MoveTo != "" && !exists {
		file, exists, err = s.files.current(part.MoveTo)
	} else if part.MoveTo != "" {
		return false
	}
	content := s.files.masked(file.After)
	switch {
	case err != nil:
		return false
	case part.Action == patchtext.Delete:
		return file.Deleted
	case part.Action == patchtext.Add:
		return exists && content == part.Content
	}
	return exists && !slices.ContainsFunc(part.Hunks, func(hunk patchtext.Hunk) bool { return !hunk.IsMade(content) })
}

// isRetold reports whether a part that does not apply is a loose account of a change in the draft.
func (s *stager) isRetold(part patchtext.File) bool {
	file, _, err := s.files.current(part.Path)
	if err != nil || part.Action != patchtext.Update || indexOf(*s.files.draft, file.Path) < 0 {
		return false
	}
	before, after := lineSet(s.files.masked(file.Before)), lineSet(s.files.masked(file.After))
	showsChange := false
	for _, hunk := range part.Hunks {
		for _, line := range hunk.Lines {
			text := strings.TrimSpace(line[1:])
			if line[0] == '+' && text != "" && !after[text] {
				return false
			}
			showsChange = showsChange || line[0] != ' ' && before[text] != after[text]
		}
	}
	return showsChange
}

// strayProblems names the blocks that may be files without a path. One that mostly quotes a file which the role knows is none.
func (s *stager) strayProblems(strays []string) (problems []string) {
	if len(strays) == 0 {
		return nil
	}
	texts := slices.Collect(maps.Values(s.Known))
	for _, change := range *s.files.draft {
		texts = append(texts, change.Before, change.After)
	}
	known := lineSet(texts...)
	for _, body := range strays {
		lines, quoted := lineSet(body), 0
		for line := range lines {
			if known[line] {
				quoted++
			}
		}
		if 2*quoted <= len(lines) && len(problems) < maxStrays {
			first, _, _ := strings.Cut(strings.TrimSpace(body), "\n")
			problems = append(problems, brief.BlockNamesNoFile(first))
		}
	}
	return problems
}

const maxStrays = 5

func lineSet(texts ...string) map[string]bool {
	lines := map[string]bool{}
	for _, text := range texts {
		for line := range strings.Lines(text) {
			if line = strings.TrimSpace(line); line != "" {
				lines[line] = true
			}
		}
	}
	return lines
}
