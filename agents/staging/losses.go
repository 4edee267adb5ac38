package staging

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"teamtui/agents/brief"
	"teamtui/agents/reply"
	"teamtui/exec/patch"
	"teamtui/internal/lazy"
)

// This file refuses what would lose a file's content by mistake. Each refusal says how to do the same on purpose.

var (
	stringLiteral = lazy.Regexp(`"(?:[^"\\]|\\.)*"|\B'(?:[^'\\]|\\.)*'|` + "`[^`]*`")
	definition    = lazy.Regexp(`(?m)^[ \t]*(?:(?:export|default|async|pub(?:\(\w+\))?|public|private|protected|static|final|abstract) +)*` +
		`(?:def|class|func(?: *\([^)\n]*\))?|function\*?|fn|fun|struct|enum|interface|trait|type) +([\pL_$][\pL\d_$]*)`)
	word = lazy.Regexp(`[\pL\d_$]+`)
)

// faultIn looks at text that a tool call gives in place of old.
func faultIn(path, old, text string) error {
	if remark := reply.Elided(path, old, text); remark != "" {
		return errors.New(brief.CodeIsLeftOut(path, remark))
	}
	isOneLine := !strings.Contains(text, "\n")
	if isOneLine && strings.Count(text, `\n`) > 1 && escapedLineEnds(text) > escapedLineEnds(old) {
		return errors.New(brief.LineEndsAreEscaped(path))
	}
	return nil
}

func escapedLineEnds(text string) int {
	if !strings.Contains(text, `\n`) {
		return 0
	}
	return strings.Count(stringLiteral().ReplaceAllString(text, ""), `\n`)
}

// lossIn says why a file that exists cannot be replaced by this content, if it cannot.
func (f *roleFiles) lossIn(file patch.Change, content string) error {
	if f.memory == nil || f.memory.unguarded[file.Path] {
		return nil
	}
	if isNumbered(file.After, content) {
		return errors.New(brief.LinesAreNumbered(file.Path))
	}
	if line := f.firstUnseenLoss(file, content); line > 0 && f.memory.canRead {
		return errors.New(brief.FileIsUnread(file.Path, line))
	} else if line > 0 {
		return errors.New(brief.FileIsUnshown(file.Path, f.masked(file.After)))
	}
	return fragment(file.Path, file.After, content)
}

// firstUnseenLoss gives the number of the first line that content drops and that the role has not seen, or 0.
// Lines that came with its draft do not count, nor the formatter's version of its own.
func (f *roleFiles) firstUnseenLoss(file patch.Change, content string) int {
	kept, original := setOf(textLines(content)), setOf(textLines(file.Before))
	text := f.asWritten(file, func(string) bool { return true })
	masked := strings.Split(f.masked(text), "\n")
	for i, line := range strings.Split(text, "\n") {
		line = bare(line)
		isLost := line != "" && !kept[line] && (original[line] || file.From != "")
		if isLost && !f.memory.hasSeen(file.Path, line) && (i >= len(masked) || !f.memory.hasSeen(file.Path, bare(masked[i]))) {
			return i + 1
		}
	}
	return 0
}

// fragment refuses content that is only a part of the file, judging by the lines and the definitions that it lacks.
func fragment(path, old, content string) error {
	const manyLines, manyDefinitions = 15, 3
	had, has := len(textLines(old)), len(textLines(content))
	if has >= had {
		return nil
	}
	gone, added := definitionsMissing(old, content), definitionsMissing(content, old)
	isHalved := 2*has <= had && (len(gone) > 0 || had-has >= manyLines)
	if isHalved || len(gone)-len(added) >= manyDefinitions {
		return errors.New(brief.FileIsFragment(path, had, has, gone))
	}
	return nil
}

// definitionsMissing lists the functions and types that one text defines, and that another neither defines nor imports.
func definitionsMissing(of, from string) (names []string) {
	present := map[string]bool{}
	for _, match := range definition().FindAllStringSubmatch(from, -1) {
		present[match[1]] = true
	}
	for line := range strings.Lines(from) {
		if words := word().FindAllString(line, -1); slices.Contains(words, "import") || slices.Contains(words, "use") {
			maps.Copy(present, setOf(words))
		}
	}
	for _, match := range definition().FindAllStringSubmatch(of, -1) {
		if name := match[1]; !present[name] {
			present[name], names = true, append(names, name)
		}
	}
	return names
}

// misplaced refuses a new file that is a changed copy of one that the role knows, whose path ends in the new one's.
func (f *roleFiles) misplaced(written string, file patch.Change) error {
	if f.memory == nil || !file.Created || strings.HasPrefix(written, "./") {
		return nil
	}
	lines, believed := setOf(textLines(file.After)), f.believed()
	for _, path := range slices.Sorted(maps.Keys(believed)) {
		if !strings.HasSuffix(path, "/"+file.Path) {
			continue
		}
		other, exists, _ := f.current(path)
		theirs := textLines(other.After)
		shared := slices.DeleteFunc(slices.Clone(theirs), func(line string) bool { return !lines[line] })
		if exists && len(shared) > 0 && 2*len(shared) >= len(theirs) {
			return errors.New(brief.FolderIsLeftOut(file.Path, path))
		}
	}
	return nil
}
