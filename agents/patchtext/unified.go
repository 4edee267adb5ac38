package patchtext

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"teamtui/internal/lazy"
)

const noFile = "/dev/null"

var (
	diffHeader = lazy.Regexp(`^(?:diff --git |index [0-9a-f]+|(?:new|deleted) file mode |(?:old|new) mode |(?:dis)?similarity index |(?:rename|copy) (?:from|to) |Binary files |GIT binary patch|--- |\+\+\+ )`)
	hunkRange  = lazy.Regexp(`^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@`)
	// changeLine is a line that only a diff has, unlike an item of a list or a rule.
	changeLine = lazy.Regexp(`^(?:@@|[+-](?:[^ -]|  ))`)
	// remark follows a path, as in "x.py (fixed)".
	remark = lazy.Regexp(`\s*[(（][^()/]*[)）]$`)
)

// IsDiffHeader reports whether a line can stand above the hunks of a unified diff.
func IsDiffHeader(line string) bool { return diffHeader().MatchString(line) }

func namesFile(lines []string, i int) bool {
	return i+2 < len(lines) && strings.HasPrefix(lines[i], "--- ") && strings.HasPrefix(lines[i+1], "+++ ") && strings.HasPrefix(lines[i+2], "@@")
}

// DiffLength counts the lines of the unified diff with which some lines start. The first always counts.
// After an empty line, a dash may start a list in prose, so there the hunk's own count decides.
// The error says that the diff goes on after them, beyond a line that has lost its mark.
func DiffLength(lines []string) (int, error) {
	length, owed := 1, 0
	for i := 1; i < len(lines); i++ {
		line := strings.TrimSuffix(lines[i], "\r")
		switch {
		case line == "":
			owed--
			continue
		case strings.HasPrefix(line, "@@"):
			owed = len(lines)
			if m := hunkRange().FindStringSubmatch(line); m != nil {
				owed = number(m[2])
			}
		case IsDiffHeader(line):
		case !strings.ContainsAny(line[:1], ` +-\`), i > length && owed <= 0 && line[0] != '+':
			if goesOn(lines[i:], owed) {
				return length, fmt.Errorf("each line of a hunk must start with a space, - or +, and %.80q does not", line)
			}
			return length, nil
		case line[0] == ' ' || line[0] == '-':
			owed--
		}
		length = i + 1
	}
	return length, nil
}

// goesOn reports whether a change is among the lines that a hunk still owes, or directly after them.
func goesOn(lines []string, owed int) bool {
	for i, line := range lines {
		if owed <= 0 || i > owed || IsDiffHeader(line) || strings.HasPrefix(line, "```") || strings.HasPrefix(line, "*** ") {
			break
		} else if changeLine().MatchString(line) {
			return true
		}
	}
	return false
}

// firstLine gives the number of the line at which a hunk starts by its @@ line, or 0.
func firstLine(line string) int {
	m := hunkRange().FindStringSubmatch(line)
	if m == nil {
		return 0
	} else if number(m[2]) == 0 { // it then names the line before
		return number(m[1]) + 1
	}
	return number(m[1])
}

func number(digits string) int {
	n, _ := strconv.Atoi(cmp.Or(digits, "1"))
	return n
}

// diffFile is one file of a unified diff.
type diffFile struct {
	File
	from, to   string
	isNamed    bool // by its --- and +++ lines
	isMoved    bool // by git's header
	lacksFinal bool // line end, in its new text
}

// ParseDiff reads a unified diff, as git or diff -u writes it.
func ParseDiff(text string) ([]File, error) {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	var parts []*diffFile
	var part *diffFile
	for i := 0; i < len(lines); i++ {
		line := lines[i]
		if strings.HasPrefix(line, "diff --git ") || namesFile(lines, i) && (part == nil || part.isNamed) {
			part = &diffFile{}
			parts = append(parts, part)
		}
		switch {
		case part == nil:
		case namesFile(lines, i):
			part.name(diffPath(line[4:]), diffPath(lines[i+1][4:]))
			part.isNamed = true
			i++
		default:
			if err := part.add(line); err != nil {
				return nil, err
			}
		}
	}
	var files []File
	for _, part := range parts {
		if err := part.complete(); err != nil {
			return nil, err
		}
		files = append(files, part.File)
	}
	if files == nil {
		return nil, errors.New("a diff starts with the lines `--- a/PATH` and `+++ b/PATH`")
	}
	return files, nil
}

// diffPath drops the date that follows a path, and git's quotes.
func diffPath(written string) string {
	written, _, _ = strings.Cut(written, "\t")
	written = strings.TrimSpace(written)
	if unquoted, err := strconv.Unquote(written); err == nil {
		return unquoted
	}
	return written
}

// name drops a/ and b/ only where both sides agree, since a project may have such a folder.
func (f *diffFile) name(from, to string) {
	if (from == noFile || strings.HasPrefix(from, "a/")) && (to == noFile || strings.HasPrefix(to, "b/")) {
		from, to = strings.TrimPrefix(from, "a/"), strings.TrimPrefix(to, "b/")
	}
	if !f.isMoved && from != to && from != noFile && to != noFile {
		from, to = remark().ReplaceAllString(from, ""), remark().ReplaceAllString(to, "")
		if strings.HasPrefix(from, to) { // such as x.py.orig
			from = to
		}
	}
	f.from, f.to = from, to
}

func (f *diffFile) add(line string) error {
	switch last := len(f.Hunks) - 1; {
	case strings.HasPrefix(line, "@@"), last >= 0 && (line == "..." || line == "…"):
		f.Hunks = append(f.Hunks, Hunk{IsUnanchored: true, Line: firstLine(line)})
	case last < 0:
		return f.addHeader(line)
	case strings.HasPrefix(line, `\`):
		before := f.Hunks[last].Lines
		f.lacksFinal = len(before) > 0 && strings.HasPrefix(before[len(before)-1], "+")
	case line == "" || strings.ContainsAny(line[:1], " +-"):
		f.addLine(line)
	default: // it has lost its space
		f.addLine(" " + line)
	}
	return nil
}

// addHeader notes the names of a file that has no hunks, being empty or only renamed.
func (f *diffFile) addHeader(line string) error {
	switch {
	case strings.HasPrefix(line, "diff --git a/"):
		f.from, f.to, _ = strings.Cut(strings.TrimPrefix(line, "diff --git a/"), " b/")
		f.isMoved = f.from != f.to
	case strings.HasPrefix(line, "rename from "):
		f.isMoved = true
	case strings.HasPrefix(line, "new file mode "):
		f.from = noFile
	case strings.HasPrefix(line, "deleted file mode "):
		f.to = noFile
	case strings.HasPrefix(line, "new mode "), strings.HasPrefix(line, "copy from "), strings.HasPrefix(line, "Binary files "), line == "GIT binary patch":
		return fmt.Errorf("a diff can only change, add, delete and rename text files, so use a command for %.80q", line)
	}
	return nil
}

func (f *diffFile) complete() error {
	switch {
	case f.from == "" || f.to == "" || f.from == noFile && f.to == noFile:
		return errors.New("a part of the diff lacks the lines `--- a/PATH` and `+++ b/PATH`")
	case f.from == noFile:
		f.Action, f.Path = Add, f.to
	case f.to == noFile:
		f.Action, f.Path, f.Hunks = Delete, f.from, nil
	case f.from != f.to && !f.isMoved:
		return fmt.Errorf("the diff names both %s and %s; give the same path twice or, to move the file, start with `diff --git a/OLD b/NEW`", f.from, f.to)
	case f.from != f.to:
		f.Action, f.Path, f.MoveTo = Update, f.from, f.to
	default:
		f.Action, f.Path = Update, f.from
	}
	if f.Action == Add && len(f.Hunks) > 1 {
		return fmt.Errorf("the new file %s must come whole, in one hunk", f.Path)
	}
	err := f.finish()
	if f.lacksFinal {
		f.Content = strings.TrimSuffix(f.Content, "\n")
	}
	return err
}
