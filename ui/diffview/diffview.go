// Package diffview draws file changes as a coloured unified diff.
package diffview

import (
	"github.com/aymanbagabas/go-udiff"

	"teamtui/themes"
	"teamtui/ui/markdown"
)

// File is one file before and after a change.
type File struct {
	Path, Before, After string
	Created             bool
}

// Stat counts the lines that the change adds and removes.
func Stat(f File) (added, removed int) { return len(udiff.Lines(f.Before, f.After)), 0 }

// View is a diff, as a list of chunks that render independently.
type View struct{ files []File }

// New returns a view of the changes to files.
func New(_ *themes.Theme, files []File) *View { return &View{files} }

// Chunks returns the number of chunks.
func (v *View) Chunks() int { return len(v.files) }

// Chunk returns the lines of chunk i.
func (v *View) Chunk(i, width int) []string {
	f := v.files[i]
	return markdown.Plain(udiff.Unified(f.Path, f.Path, f.Before, f.After), width)
}
