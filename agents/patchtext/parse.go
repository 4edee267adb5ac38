// Package patchtext reads and applies the patches that OpenAI's models are trained to write, which start
// with "*** Begin Patch" and place a change by the lines around it. It does no I/O, and its errors address a model.
package patchtext

import (
	"errors"
	"fmt"
	"strings"

	"teamtui/internal/lazy"
)

// The lines between which a patch stands.
const (
	Begin = "*** Begin Patch"
	End   = "*** End Patch"
)

// Action is what a patch does to a file.
type Action string

// The actions, as a patch names them.
const (
	Add    Action = "add"
	Delete Action = "delete"
	Update Action = "update"
)

// File is one file's part of a patch.
type File struct {
	Action  Action
	Path    string
	Content string // of an added file
	MoveTo  string // where an updated file goes, if it moves
	Hunks   []Hunk
}

// Hunk changes one stretch of a file.
type Hunk struct {
	Anchors []string // lines that come before it, outermost first
	Lines   []string // each starts with a space, a minus or a plus, and has no line end
	AtEnd   bool     // the stretch ends the file

	// IsUnanchored marks a hunk of a unified diff. It must fit in one place only, as must one that has a Line and no anchor.
	IsUnanchored bool
	Line         int // chooses between places that fit, if it is not 0
}

var (
	header      = lazy.Regexp(`(?i)^\*\*\* (?:(add|delete|update) file|(move) to):\s*(\S.*?)\s*$`)
	lineNumbers = lazy.Regexp(`^-\d+(?:,\d+)? \+\d+(?:,\d+)? @@`)
)

// Parse reads every patch in a text. What stands around them, such as a fence or a here-document, is left out.
func Parse(text string) ([]File, error) {
	var files []File
	isInside := false
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	for line := range strings.SplitSeq(text, "\n") {
		var err error
		switch bare := strings.TrimRight(line, " \t"); {
		case !isInside:
			isInside = strings.EqualFold(strings.TrimSpace(line), Begin)
		case strings.EqualFold(bare, End):
			isInside = false
		default:
			files, err = withLine(files, line)
		}
		if err != nil {
			return nil, err
		}
	}
	if isInside {
		return nil, errors.New("the patch lacks its last line, `" + End + "`, so it may be cut off")
	} else if len(files) == 0 {
		return nil, errors.New("a patch starts with `" + Begin + "`, and then has `*** Update File: PATH`, `*** Add File: PATH` or `*** Delete File: PATH`")
	}
	for i := range files {
		if err := files[i].finish(); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func withLine(files []File, line string) ([]File, error) {
	match := header().FindStringSubmatch(line)
	if match != nil && match[1] != "" {
		return append(files, File{Action: Action(strings.ToLower(match[1])), Path: match[3]}), nil
	}
	if len(files) == 0 || files[len(files)-1].Action == Delete {
		if strings.TrimSpace(line) == "" {
			return files, nil
		}
		return nil, fmt.Errorf("the patch's line %.80q is under no `*** Update File:` or `*** Add File:`", line)
	}
	file := &files[len(files)-1]
	switch {
	case line == "" || line[0] == '+':
		file.addLine(line)
	case file.Action == Add:
		return nil, fmt.Errorf("each line of the new file %s must start with +, and %.80q does not", file.Path, line)
	case match != nil:
		file.MoveTo = match[3]
	case strings.HasPrefix(line, "@@"):
		file.addAnchor(line)
	case strings.EqualFold(strings.TrimSpace(line), "*** End of File") && len(file.Hunks) > 0:
		file.Hunks[len(file.Hunks)-1].AtEnd = true
	case line[0] == ' ' || line[0] == '-':
		file.addLine(line)
	default:
		return nil, fmt.Errorf("each line of a change to %s must start with a space, - or +, and %.80q does not", file.Path, line)
	}
	return files, nil
}

func (f *File) addLine(line string) {
	if len(f.Hunks) == 0 {
		f.Hunks = []Hunk{{}}
	}
	if hunk := &f.Hunks[len(f.Hunks)-1]; line != "" || len(hunk.Lines) > 0 {
		hunk.Lines = append(hunk.Lines, line)
	}
}

func (f *File) addAnchor(line string) {
	if len(f.Hunks) == 0 || len(f.Hunks[len(f.Hunks)-1].Lines) > 0 {
		f.Hunks = append(f.Hunks, Hunk{})
	}
	hunk := &f.Hunks[len(f.Hunks)-1]
	hunk.Line = max(hunk.Line, firstLine(line))
	anchor := lineNumbers().ReplaceAllString(strings.TrimSpace(line[2:]), "")
	if anchor = strings.TrimSpace(strings.TrimSuffix(anchor, "@@")); anchor != "" {
		hunk.Anchors = append(hunk.Anchors, anchor)
	}
}

// finish settles the empty lines. At a hunk's end they only part it from the next, and elsewhere they have lost their mark.
func (f *File) finish() error {
	var hunks []Hunk
	for _, hunk := range f.Hunks {
		for len(hunk.Lines) > 0 && hunk.Lines[len(hunk.Lines)-1] == "" {
			hunk.Lines = hunk.Lines[:len(hunk.Lines)-1]
		}
		for i, line := range hunk.Lines {
			if line == "" {
				hunk.Lines[i] = " "
			}
		}
		if len(hunk.Lines) > 0 {
			hunks = append(hunks, hunk)
		}
	}
	f.Hunks = hunks
	if f.Action == Add && len(hunks) > 0 {
		f.Content, f.Hunks = hunks[0].New(), nil
	}
	if f.Action == Update && len(hunks) == 0 && f.MoveTo == "" {
		return fmt.Errorf("the patch names %s, and has no change for it", f.Path)
	}
	return nil
}

// Old is the stretch as it was.
func (h Hunk) Old() string { return h.without('+') }

// New is the stretch as it will be.
func (h Hunk) New() string { return h.without('-') }

func (h Hunk) without(mark byte) string {
	var text strings.Builder
	for _, line := range h.Lines {
		if line[0] != mark {
			text.WriteString(line[1:] + "\n")
		}
	}
	return text.String()
}
