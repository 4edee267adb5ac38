package scroll

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// pieceSize is about how many bytes of a Text are drawn at a time.
const pieceSize = 2048

// Gap is an empty line.
var Gap Section = gap{}

type gap struct{}

func (gap) Words(int, int) string   { return "" }
func (gap) Chunks() int             { return 1 }
func (gap) Chunk(int, int) []string { return []string{""} }

// Nothing takes no line.
var Nothing Section = nothing{}

type nothing struct{}

func (nothing) Chunks() int             { return 0 }
func (nothing) Chunk(int, int) []string { return nil }

// Block returns a section of one chunk, which is drawn again only for a new width.
func Block(draw func(width int) []string) Section { return &block{draw: draw} }

type block struct {
	draw  func(width int) []string
	width int
	lines []string
}

func (b *block) Chunks() int { return 1 }

func (b *block) Chunk(_, width int) []string {
	if b.width != width {
		b.width, b.lines = width, b.draw(width)
	}
	return b.lines
}

// BlockOf is Block for a drawing of one text, which may hold colours. It is searched without being drawn.
func BlockOf(text string, draw func(text string, width int) []string) Section {
	return &wordedBlock{block: block{draw: func(width int) []string { return draw(text, width) }}, text: text}
}

type wordedBlock struct {
	block
	text     string
	stripped bool
}

func (b *wordedBlock) Words(int, int) string {
	if !b.stripped && strings.IndexByte(b.text, ansi.ESC) >= 0 {
		b.text = ansi.Strip(b.text)
	}
	b.stripped = true
	return b.text
}

// Text is a section for a text of any length whose lines draw independently.
type Text struct {
	draw   func(text string, width int) []string
	text   string
	pieces []Section
	rest   int // where the last piece starts
}

// NewText returns a section that draws text, some whole lines at a time.
func NewText(text string, draw func(text string, width int) []string) *Text {
	t := &Text{draw: draw}
	t.SetText(text)
	return t
}

// SetText replaces the text. If it has only grown, the finished pieces keep their lines.
func (t *Text) SetText(text string) {
	if text == t.text {
		return
	}
	if t.text == "" || !strings.HasPrefix(text, t.text) {
		t.pieces, t.rest = nil, 0
	} else {
		t.pieces = t.pieces[:len(t.pieces)-1]
	}
	t.text = text
	for {
		piece := text[t.rest:]
		if len(piece) > pieceSize {
			if end := strings.IndexByte(piece[pieceSize:], '\n'); end >= 0 {
				piece = piece[:pieceSize+end+1]
			}
		}
		t.pieces = append(t.pieces, BlockOf(piece, t.draw))
		if t.rest+len(piece) == len(text) {
			return
		}
		t.rest += len(piece)
	}
}

// Chunks returns the number of pieces.
func (t *Text) Chunks() int { return len(t.pieces) }

// Chunk returns the lines of a piece.
func (t *Text) Chunk(i, width int) []string { return t.pieces[i].Chunk(0, width) }

// Words returns the text of a piece.
func (t *Text) Words(i, width int) string { return WordsOf(t.pieces[i], 0, width) }

// Lazy returns a section that is built when it first comes into view.
func Lazy(build func() Section) Section { return &lazy{build: build} }

type lazy struct {
	build func() Section
	Section
}

func (l *lazy) Chunks() int {
	if l.Section == nil {
		l.Section = l.build()
	}
	return l.Section.Chunks()
}

func (l *lazy) Words(i, width int) string { return WordsOf(l.Section, i, width) }
