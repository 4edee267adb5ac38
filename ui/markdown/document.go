// Package markdown draws a model's reply for a terminal.
package markdown

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"teamtui/internal/visible"
	"teamtui/themes"
)

// Document is a text, as a list of chunks that render independently.
type Document struct {
	theme *themes.Theme
	text  string
}

// New returns an empty document.
func New(theme *themes.Theme) *Document { return &Document{theme: theme} }

// SetText replaces the text.
func (d *Document) SetText(text string) { d.text = text }

// Chunks returns the number of chunks.
func (d *Document) Chunks() int { return min(1, len(d.text)) }

// Chunk returns the lines of chunk i.
func (d *Document) Chunk(_, width int) []string { return Plain(d.text, width) }

// Plain returns text verbatim, made visible and wrapped.
func Plain(text string, width int) []string {
	return strings.Split(ansi.Hardwrap(strings.ReplaceAll(visible.Text(text), "\t", "    "), width, true), "\n")
}
