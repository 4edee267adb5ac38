package patchtext

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"teamtui/exec/patch"
	"teamtui/internal/lazy"
)

// Models miscount, so a unified diff's numbers only choose between places that fit.

const noFile = "/dev/null"

var (
	diffHeader = lazy.Regexp(`^(?:diff --git |index [0-9a-f]+|(?:new|deleted) file mode |(?:old|new) mode |(?:dis)?similarity index |(?:rename|copy) (?:from|to) |Binary files |GIT binary patch|--- |\+\+\+ )`)
	hunkRange  = lazy.Regexp(`^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@`)
)

// IsDiffHeader reports whether a line can stand above the hunks of a unified diff.
func IsDiffHeader(line string) bool { return diffHeader().MatchString(line) }

func namesFile(lines []string, i int) bool {
	return i+2 < len(lines) && strings.HasPrefix(lines[i], "--- ") && strings.HasPrefix(lines[i+1], "+++ ") && strings.HasPrefix(lines[i+2], "@@")
}

// DiffLength counts the lines of the unified diff with which some lines start. The first always counts.
// After an empty line, a dash may start a list in prose, so there the hunk's own count decides.
func DiffLength(lines []string) int {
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
			return length
		case line[0] == ' ' || line[0] == '-':
			owed--
		}
		length = i + 1
	}
	return length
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
	} else if from != noFile && to != noFile && strings.HasPrefix(from, to) { // such as x.py.orig
		from = to
	}
	f.from, f.to = from, to
}

func (f *diffFile) add(line string) error {
	switch last := len(f.Hunks) - 1; {
	case strings.HasPrefix(line, "@@"), last >= 0 && (line == "..." || line == "…"):
		hunk := Hunk{IsUnanchored: true}
		if m := hunkRange().FindStringSubmatch(line); m != nil {
			hunk.Line = number(m[1])
			if number(m[2]) == 0 { // it then names the line before
				hunk.Line++
			}
		}
		f.Hunks = append(f.Hunks, hunk)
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

// placeByLine gives the index at which a unified diff's hunk starts.
func (h Hunk) placeByLine(lines, old []string, skipped int) (int, error) {
	wanted := max(h.Line-1-skipped, 0)
	if len(old) == 0 && h.Line > 0 {
		return min(wanted, len(lines)), nil
	} else if len(old) == 0 {
		return len(lines), nil
	}
	first := find(lines, old)
	if first < 0 {
		return 0, &MissError{h.Old()}
	}
	fitsAt := func(at int) bool {
		return at+len(old) <= len(lines) && strings.Join(lines[at:at+len(old)], "") == strings.Join(lines[first:first+len(old)], "")
	}
	if h.Line > 0 && fitsAt(wanted) {
		return wanted, nil
	}
	if next := find(lines[first+1:], old); next >= 0 && fitsAt(first+1+next) {
		return 0, fmt.Errorf("the lines %.200q are in the file more than once; give more of the lines around them", h.Old())
	}
	return first, nil
}

// IsMade reports whether a file's content already has the hunk's change.
func (h Hunk) IsMade(content string) bool {
	content = strings.ReplaceAll(strings.TrimPrefix(content, patch.ByteOrderMark), "\r\n", "\n") + "\n"
	holds := func(text, lines string) bool { return strings.Contains("\n"+text, "\n"+lines) }
	// Where lines are only added, the old ones are still there.
	return holds(content, h.New()) && (!holds(content, h.Old()) || holds(h.New(), h.Old()))
}
