// Package diffview draws file changes as a coloured unified diff. Every change
// can be seen, even one of only spaces or line ends: lines wrap and are never
// cut, and no escape from a file reaches the terminal. Only the chunks that are
// asked for are coloured and laid out.
package diffview

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"teamtui/exec/patch"
	"teamtui/themes"
	"teamtui/ui/markdown/styled"
)

const (
	contextLines = 3
	chunkRows    = 32
)

// File is one file before and after a change. A rename is one File, as JoinRenames makes it.
type File = patch.Change

// JoinRenames makes one file of the two halves of each rename, so that it is compared with the old file.
func JoinRenames(files []File) []File {
	deleted := map[string]File{}
	for _, f := range files {
		if f.Deleted {
			deleted[f.Path] = f
		}
	}
	joined, moved := slices.Clone(files), map[string]bool{}
	for i, f := range joined {
		if old, found := deleted[f.From]; found && f.Created && old.Old().IsLink() == f.New().IsLink() {
			joined[i].Before, joined[i].BeforeBlob, joined[i].BeforeMode = old.Before, old.BeforeBlob, old.BeforeMode
			joined[i].Created, moved[f.From] = false, true
		} else {
			joined[i].From = ""
		}
	}
	return slices.DeleteFunc(joined, func(f File) bool { return moved[f.Path] })
}

// View is a diff, as a list of chunks that render independently. It belongs to
// one goroutine.
type View struct{ chunks []chunk }

type chunk struct {
	draw  func(width int) []styled.Line
	width int // of lines; 0 until drawn
	lines []string

	file  *fileDiff
	rows  []row // none in a header or a gap
	words string
}

// New returns a view of the changes to files.
func New(theme *themes.Theme, files []File, notes ...Note) *View {
	v := &View{}
	for i, f := range files {
		d := newFileDiff(styled.For(theme), withLinesOnly(f))
		d.place(notes)
		v.add(func(width int) []styled.Line {
			if i == 0 {
				return d.header(f, width)
			}
			return append([]styled.Line{nil}, d.header(f, width)...)
		})
		for n, hunk := range d.hunks() {
			if n > 0 {
				v.add(d.gap)
			}
			for rows := range slices.Chunk(hunk, chunkRows) {
				v.chunks = append(v.chunks, chunk{file: d, rows: rows, draw: func(width int) []styled.Line { return d.drawRows(rows, width) }})
			}
		}
	}
	return v
}

func (v *View) add(draw func(width int) []styled.Line) {
	v.chunks = append(v.chunks, chunk{draw: draw})
}

// Chunks returns the number of chunks.
func (v *View) Chunks() int { return len(v.chunks) }

// Chunk returns the lines of chunk i, each at most width cells wide and with
// its styles closed. The caller must not change them.
func (v *View) Chunk(i, width int) []string {
	c := &v.chunks[i]
	if width = max(width, 1); c.width != width {
		c.width, c.lines = width, styled.Render(c.draw(width))
	}
	return c.lines
}

// Words returns the text of chunk i, for a search. It colours no code.
func (v *View) Words(i, width int) string {
	c := &v.chunks[i]
	if c.rows == nil {
		return ansi.Strip(strings.Join(v.Chunk(i, width), "\n"))
	}
	if c.words == "" {
		c.words = c.file.words(c.rows, width)
	}
	return c.words
}
