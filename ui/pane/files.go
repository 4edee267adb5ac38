package pane

import (
	"fmt"
	"slices"

	"teamtui/exec/workspace"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/diffview"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

const (
	// From this width on, the list of files stands beside the diff and not above it.
	sideBySide = 110
	listWidth  = 40
	listLines  = 5
)

// changedFile is a file at a gate.
type changedFile struct {
	diffview.File
	leftOut bool
	counts  string      // of lines; "" until it is drawn
	diff    scroll.View // of this file alone
}

func changedFiles(look *paint.Look, changes []workspace.Change, leftOut []string) []*changedFile {
	halves := make([]diffview.File, len(changes))
	for i, change := range changes {
		halves[i] = diffview.File{Path: change.Path, Before: change.Before, After: change.After, Created: change.Created, Deleted: change.Deleted, From: change.From}
	}
	var files []*changedFile
	for _, file := range diffview.JoinRenames(halves) {
		f := &changedFile{File: file, leftOut: slices.Contains(leftOut, file.Path)}
		f.diff.Add(diffOf(look, file))
		files = append(files, f)
	}
	return files
}

func keptFiles(files []*changedFile) (kept []diffview.File) {
	for _, file := range files {
		if !file.leftOut {
			kept = append(kept, file.File)
		}
	}
	return kept
}

func diffOf(look *paint.Look, files ...diffview.File) scroll.Section {
	return scroll.Lazy(func() scroll.Section { return diffview.New(look.Theme, files) })
}

// marks gives the sign before a file's name and the tag after it.
func (f *changedFile) marks(look *paint.Look) (sign, tag string) {
	if f.leftOut {
		return look.Danger.Of("✗ "), (paint.Bold + look.Danger).Of(locale.T("left out"))
	}
	if f.counts == "" {
		added, removed := diffview.Stat(f.File)
		plus, minus := look.Added.Of(fmt.Sprintf("+%d", added)), look.Removed.Of(fmt.Sprintf("−%d", removed))
		switch {
		case f.Created:
			f.counts = plus
		case f.Deleted:
			f.counts = look.Removed.Of(locale.T("deleted")) + " " + minus
		case f.From != "" && added+removed == 0:
			f.counts = look.Muted.Of(locale.T("renamed"))
		default:
			f.counts = plus + " " + minus
		}
	}
	switch {
	case f.Created:
		return look.Added.Of("+ "), f.counts
	case f.Deleted:
		return look.Removed.Of("− "), f.counts
	case f.From != "":
		return look.Accent.Of("→ "), f.counts
	}
	return look.Warning.Of("~ "), f.counts
}

// drawFiles is the diff view: the list of files, and the diff of the chosen one.
func drawFiles(look *paint.Look, files []*changedFile, menu *scroll.Menu, width, height int) paint.Box {
	list := func(width, height int) []string {
		return menu.Lines(look, height, func(i int) string {
			sign, tag := files[i].marks(look)
			name := look.CutStart(visible.Line(files[i].Path), width-look.Width(tag)-5)
			if i == menu.Selected {
				name = paint.Bold.Of(name)
			}
			return look.Spread(sign+name, tag, width-2)
		})
	}
	diff := &files[menu.Selected].diff
	if width < sideBySide {
		return windowBelow(look, append(list(width, max(min(listLines, height/3), 1)), ""), diff, width, height)
	}
	box := window(look, diff, width-listWidth-3, height)
	left, right := slices.Concat(list(listWidth, height), make([]string, height)), slices.Concat(box.Lines, make([]string, height))
	box.Lines = make([]string, height)
	for y := range box.Lines {
		box.Lines[y] = look.Fit(left[y], listWidth) + look.Border.Of(columnRule) + right[y]
	}
	return box
}
