package field

import (
	"slices"
	"strings"
	"unicode/utf8"

	"teamtui/internal/locale"
	"teamtui/ui/paint"
)

// A paste beyond either size is folded.
const (
	mostPastedLines = 5
	mostPastedBytes = 1000
)

// fold is a paste for which a chip stands in the field's text. The caret is never inside a chip.
type fold struct {
	start, end int
	text       string
}

// Piece is a stretch of a field's text.
type Piece struct {
	Text   string `json:"text"`
	Folded bool   `json:"folded,omitempty"`
}

// Content is a field's text with its folds.
type Content []Piece

func (c Content) String() string {
	var text strings.Builder
	for _, piece := range c {
		text.WriteString(piece.Text)
	}
	return text.String()
}

// Content returns what SetContent brings back.
func (f *Field) Content() Content {
	var content Content
	at := 0
	for _, paste := range f.folds {
		content = append(content, Piece{Text: f.text[at:paste.start]}, Piece{paste.text, true})
		at = paste.end
	}
	return slices.DeleteFunc(append(content, Piece{Text: f.text[at:]}), func(p Piece) bool { return p.Text == "" })
}

// SetContent is SetText with folds.
func (f *Field) SetContent(content Content) {
	f.SetText("")
	for _, piece := range content {
		if piece.Folded {
			f.insertFolded(piece.Text)
		} else {
			f.Insert(piece.Text)
		}
	}
}

// Shown returns the text with a chip in place of each folded paste.
func (f *Field) Shown() string { return f.text }

// PasteFolded is Paste, but shows a big paste as one chip.
func (f *Field) PasteFolded(text string) {
	lines := pasted(text)
	switch {
	case CountLines(lines) <= mostPastedLines && len(text) <= mostPastedBytes:
		f.Insert(lines)
	case strings.Contains(text, "\n"): // this terminal leaves line ends alone, so any CR is the text's own
		f.insertFolded(text)
	default:
		f.insertFolded(lines)
	}
}

// CountLines counts the last line whether or not it is ended.
func CountLines(text string) int { return strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1 }

func (f *Field) insertFolded(text string) {
	chip := locale.F("[pasted %d lines]", CountLines(text))
	if CountLines(text) == 1 {
		chip = locale.F("[pasted %d characters]", utf8.RuneCountInString(text))
	}
	start := f.caret
	f.Insert(chip)
	f.folds = append(f.folds, fold{start, f.caret, text})
	slices.SortFunc(f.folds, func(a, b fold) int { return a.start - b.start })
}

// HasFolds reports whether there is anything to unfold.
func (f *Field) HasFolds() bool { return len(f.folds) > 0 }

// Unfold puts the paste nearest to the caret in place of its chip.
func (f *Field) Unfold() {
	distance := func(paste fold) int { return max(paste.start-f.caret, f.caret-paste.end) }
	nearest := slices.MinFunc(f.folds, func(a, b fold) int { return distance(a) - distance(b) })
	f.replace(nearest.start, nearest.end, nearest.text)
}

// outsideFolds moves an offset within a chip to the chip's end, or else to its start.
func (f *Field) outsideFolds(offset int, toEnd bool) int {
	for _, paste := range f.folds {
		if inside := paste.start < offset && offset < paste.end; inside && toEnd {
			return paste.end
		} else if inside {
			return paste.start
		}
	}
	return offset
}

// shiftFolds follows the replacement of a stretch, which holds only whole chips, by n bytes.
func (f *Field) shiftFolds(from, to, n int) {
	f.folds = slices.DeleteFunc(f.folds, func(paste fold) bool { return from <= paste.start && paste.end <= to })
	for i := range f.folds {
		if paste := &f.folds[i]; paste.start >= to {
			paste.start, paste.end = paste.start+n-(to-from), paste.end+n-(to-from)
		}
	}
}

// inkAt sets a chip off from typed text that reads the same.
func (f *Field) inkAt(offset int) paint.Ink {
	if slices.ContainsFunc(f.folds, func(paste fold) bool { return paste.start <= offset && offset < paste.end }) {
		return paint.Reversed + f.look.Accent
	}
	return paint.Plain
}
