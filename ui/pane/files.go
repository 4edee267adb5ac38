package pane

import (
	"cmp"
	"slices"

	"teamtui/exec/patch"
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
	isProse bool           // it holds the gate's text, which is not shown twice
	tag     string         // "" until it is drawn
	section scroll.Section // its diff, which is compared only when it comes into view
	diff    scroll.View    // of this file alone
}

func changedFiles(look *paint.Look, changes []patch.Change, leftOut []string, notes ...diffview.Note) []*changedFile {
	var files []*changedFile
	for _, file := range diffview.JoinRenames(changes) {
		f := &changedFile{File: file, leftOut: slices.Contains(leftOut, file.Path)}
		f.section = scroll.Lazy(func() scroll.Section { return diffview.New(look.Theme, []diffview.File{f.File}, notes...) })
		f.diff.Add(f.section)
		files = append(files, f)
	}
	return files
}

func leftOutOf(files []*changedFile) (paths []string) {
	for _, file := range files {
		if file.leftOut {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// marks gives the sign before a file's name and the tag after it.
func (f *changedFile) marks(look *paint.Look) (sign, tag string) {
	if f.leftOut {
		return look.Danger.Of("✗ "), (paint.Bold + look.Danger).Of(locale.T("left out"))
	}
	if f.tag == "" {
		f.tag = diffview.Summary(look.Theme, f.File)
	}
	switch {
	case f.Created:
		return look.Added.Of("+ "), f.tag
	case f.Deleted:
		return look.Removed.Of("− "), paint.Join(" ", look.Removed.Of(locale.T("deleted")), f.tag)
	case f.From != "":
		return look.Accent.Of("→ "), cmp.Or(f.tag, look.Muted.Of(locale.T("renamed")))
	}
	return look.Warning.Of("~ "), f.tag
}

// drawFiles is the diff view: the list of files, and the diff of the chosen one.
func drawFiles(look *paint.Look, files []*changedFile, menu *scroll.Menu, width, height int) paint.Box {
	list := func(width, height int) []string {
		return menu.Lines(look, height, func(i int) string {
			sign, tag := files[i].marks(look)
			path := visible.Line(files[i].Path)
			tag = look.Cut(tag, max(width-look.Width(path)-5, width/2)) // the diff's header has all of it
			name := look.CutStart(path, width-look.Width(tag)-5)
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
