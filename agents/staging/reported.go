package staging

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"teamtui/agents/brief"
	"teamtui/agents/leak"
	"teamtui/agents/model"
	"teamtui/agents/patchtext"
	"teamtui/agents/reply"
	"teamtui/internal/lazy"
)

// A patch in a reply's text may be work. It may also report what tools have changed, or quote what the role has read.

// stagePatches applies a reply's patches, and returns its prose without them. Those that are not applied stay in it.
func (s *stager) stagePatches(read reply.Reply) string {
	if s.ByHuman {
		return read.Prose
	}
	prose, byTools := read.Prose, s.changedByTools()
	for _, p := range read.Patches {
		parts := slices.DeleteFunc(slices.Clone(p.Files), func(part patchtext.File) bool { return s.isMade(part) || s.isRetold(part) })
		if len(parts) == 0 {
			continue
		}
		if why, isShown := s.whyOnlyShown(p, parts); isShown {
			s.tellOnce(why)
		} else if path := s.firstAmong(parts, byTools); path != "" {
			s.result.Problems = append(s.result.Problems, brief.PatchMayReport(path))
		} else if err := s.files.Patch(parts); err != nil {
			s.note(err)
		} else {
			prose = strings.TrimSpace(strings.Replace(prose, p.Text, "", 1))
		}
	}
	return prose
}

// changedByTools gives the draft's paths, unless the role works by text alone.
func (s *stager) changedByTools() []string {
	if !slices.ContainsFunc(s.Messages, func(message model.Message) bool { return len(message.ToolCalls) > 0 }) {
		return nil
	}
	return s.result.Draft.Paths()
}

func (s *stager) firstAmong(parts []patchtext.File, paths []string) string {
	for _, part := range parts {
		if path, _ := s.files.workspace.Resolve(part.Path); slices.Contains(paths, path) {
			return path
		}
	}
	return ""
}

// whyOnlyShown reports whether a patch may be there only to be read. why is for the role, and is "" where there is no doubt.
func (s *stager) whyOnlyShown(p reply.Patch, parts []patchtext.File) (why string, isShown bool) {
	switch isQuoted := s.isQuoted(p, parts); {
	case isQuoted && s.Question:
		return "", true
	case isQuoted:
		return brief.PatchRepeats, true
	case s.Question:
		return brief.PatchAnswers, true
	}
	return brief.PatchIsPresent, slices.ContainsFunc(parts, s.isPresent)
}

// tellOnce lets a role stand by a patch that it only shows, by giving it again.
func (s *stager) tellOnce(problem string) {
	for _, message := range slices.Backward(s.Messages) {
		if message.Role == model.User {
			if strings.Contains(message.Content, problem) {
				return
			}
			break
		}
	}
	if problem != "" && !slices.Contains(s.result.Problems, problem) {
		s.result.Problems = append(s.result.Problems, problem)
	}
}

// isQuoted reports whether a patch, or all that it does to one file, is in what the role was shown. Its own patches do not count.
func (s *stager) isQuoted(p reply.Patch, parts []patchtext.File) bool {
	shown := slices.Clone(s.Messages)
	for i, message := range shown {
		shown[i].Content = ""
		if message.Role != model.Assistant {
			shown[i].Content = s.files.masked(message.Content)
		}
	}
	repeats := leak.Quotable(shown)
	isNew := func(hunk patchtext.Hunk) bool { return !repeats(strings.Join(hunk.Lines, "\n")) }
	return repeats(fenceLine().ReplaceAllString(p.Text, "")) || slices.ContainsFunc(parts, func(part patchtext.File) bool {
		return len(part.Hunks) > 0 && !slices.ContainsFunc(part.Hunks, isNew)
	})
}

var fenceLine = lazy.Regexp("(?m)^(?:```|~~~).*")

// isMade reports whether the draft has plainly done what one part of a patch says.
func (s *stager) isMade(part patchtext.File) bool {
	file, exists, err := s.files.current(part.Path)
	before := file.Before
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
	return exists && indexOf(*s.files.draft, file.Path) >= 0 && patchtext.AreMade(part.Hunks, s.files.masked(before), content)
}

// isPresent reports whether a file is as a part would leave it, though not by this draft.
func (s *stager) isPresent(part patchtext.File) bool {
	file, _, err := s.files.current(part.Path)
	return err == nil && part.MoveTo == "" && len(part.Hunks) > 0 && patchtext.AreMade(part.Hunks, "", s.files.masked(file.After))
}

// isRetold reports whether a part does not fit its file, and is a loose account of a change in the draft.
func (s *stager) isRetold(part patchtext.File) bool {
	file, _, err := s.files.current(part.Path)
	if err != nil || part.Action != patchtext.Update || part.MoveTo != "" || indexOf(*s.files.draft, file.Path) < 0 {
		return false
	}
	_, err = patchtext.Apply(s.files.masked(file.After), part.Hunks)
	if _, misses := errors.AsType[*patchtext.MissError](err); !misses {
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
