package pane

import (
	"fmt"
	"image"
	"os"
	"slices"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"

	"teamtui/exec/picture"
	"teamtui/internal/locale"
	"teamtui/ui/canvas"
	"teamtui/ui/paint"
	terminal "teamtui/ui/window"
)

// Older paintings are dropped past this many pixels, which is more than a screen has.
const mostPixels = 16 << 20

// Gallery keeps the pictures of all panes, each at the size at which it was last in sight.
// Drawing only reserves a picture's room; the caller paints it by running Jobs.
type Gallery struct {
	Zoomed bool

	look    *paint.Look
	frames  []*frame // by ID
	wanted  []*frame
	painted []*frame // the oldest first
	// support is what pictures are painted for. It is what the terminal offers, unless that would go wrong.
	support, offered tea.ImageSupportMsg

	asked, colourless bool
	measured, resized bool
	isOldKitty        bool
}

// frame is one picture in one pane.
type frame struct {
	picture.Picture
	id int

	size     image.Point // in cells
	painting painting
	busy     bool
}

// painting is a picture at one size, for one terminal.
type painting struct {
	size    image.Point
	support tea.ImageSupportMsg
	lines   []string
	pixels  image.Image // nil if the lines are the picture
}

// NewGallery returns one that paints in half-blocks until Adapt learns better.
func NewGallery(look *paint.Look) *Gallery {
	blocks := tea.ImageSupportMsg{Protocol: tea.ImageProtocolHalfBlocks, CellWidth: 1, CellHeight: 2}
	return &Gallery{look: look, support: blocks, offered: blocks}
}

// Ask has the terminal say how it draws pictures, once there is one to draw.
func (g *Gallery) Ask() tea.Cmd {
	resized := g.resized
	if g.resized = false; g.asked && resized { // perhaps with its font
		return terminal.MeasureCell
	} else if g.asked || len(g.wanted) == 0 {
		return nil
	}
	g.asked = true
	if os.Getenv("TERM_PROGRAM") == "Apple_Terminal" { // it draws none, and would print the question
		return nil
	}
	return tea.Sequence(terminal.MeasureCell, tea.RequestImageSupport)
}

// Adapt takes in what the terminal says of itself, and passes over any other message.
func (g *Gallery) Adapt(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.ColorProfileMsg:
		g.colourless = msg.Profile < colorprofile.ANSI
	case tea.ImageSupportMsg:
		g.offered = msg
	case tea.TerminalVersionMsg:
		var minor int
		_, err := fmt.Sscanf(msg.Name, "kitty(0.%d", &minor)
		g.isOldKitty = err == nil && minor < 28
	case tea.WindowSizeMsg:
		g.resized = true
	case uv.CellSizeEvent:
		g.measured = g.measured || msg.Height > 0
	case uv.PixelSizeEvent:
		g.measured = g.measured || msg.Height > 0
	}
	// Sixel at a guessed size spills over text, and an old kitty draws a box for each cell of a picture.
	if g.support = g.offered; g.offered.Protocol == tea.ImageProtocolSixel && !g.measured || g.isOldKitty {
		g.support.Protocol = tea.ImageProtocolHalfBlocks
	}
}

func (g *Gallery) isSharp() bool {
	return !g.colourless && g.support.Protocol != tea.ImageProtocolHalfBlocks
}

// Job paints a picture off the screen's goroutine. What it returns runs on it, and shows the result.
type Job func() (show func())

// Jobs hands out the pictures that were drawn as blanks.
func (g *Gallery) Jobs() (jobs []Job) {
	for _, f := range g.wanted {
		size, support := f.size, g.support
		jobs = append(jobs, func() func() {
			painting := paintPicture(f.Picture, size, support)
			return func() { g.keep(f, painting) }
		})
	}
	g.wanted = nil
	return jobs
}

func paintPicture(p picture.Picture, size image.Point, support tea.ImageSupportMsg) painting {
	done := painting{size: size, support: support}
	pixels, err := p.Pixels()
	switch {
	case err != nil:
		done.lines = paint.Plain.Wrap(locale.Explain(err), size.X)
	case support.Protocol == tea.ImageProtocolHalfBlocks:
		done.lines = canvas.HalfBlocks(picture.Scaled(pixels, pixels.Bounds().Size()), size)
	default: // Bubble Tea would scale it while it draws a frame, and less finely
		done.lines, done.pixels = blanks(size), picture.Scaled(pixels, image.Pt(size.X*support.CellWidth, size.Y*support.CellHeight))
	}
	return done
}

func blanks(size image.Point) []string { return slices.Repeat([]string{paint.Spaces(size.X)}, size.Y) }

func (g *Gallery) keep(f *frame, done painting) {
	f.busy, f.painting = false, done
	g.painted = append(slices.DeleteFunc(g.painted, func(other *frame) bool { return other == f }), f)
	pixels := 0
	for i, kept := range slices.Backward(g.painted) {
		if pixels > mostPixels {
			kept.painting, g.painted = painting{}, slices.Delete(g.painted, i, i+1)
		}
		const blockCost = 10 // a cell's colours take as much memory as so many pixels
		size, cell := kept.painting.size, kept.painting.support
		pixels += size.X * size.Y * max(cell.CellWidth*cell.CellHeight, blockCost)
	}
}

func (g *Gallery) newFrame(p picture.Picture) *frame {
	g.frames = append(g.frames, &frame{Picture: p, id: len(g.frames)})
	return g.frames[len(g.frames)-1]
}

func (g *Gallery) isPainted(f *frame) bool {
	return f.painting.size == f.size && f.painting.support == g.support
}

// draw gives a picture's lines, as large as fits in room.
func (g *Gallery) draw(f *frame, room image.Point) []string {
	if g.colourless {
		return canvas.Marked(f.id, []string{g.look.Cut(locale.F("[a picture of %d×%d]", f.Width, f.Height), room.X)})
	}
	f.size = canvas.Fit(image.Pt(f.Width, f.Height), image.Pt(g.support.CellWidth, g.support.CellHeight), room)
	if g.isPainted(f) {
		return canvas.Marked(f.id, f.painting.lines)
	}
	if !f.busy {
		f.busy, g.wanted = true, append(g.wanted, f)
	}
	return canvas.Marked(f.id, blanks(f.size))
}

// Sighted is a picture, or a part of one, on the screen.
type Sighted struct {
	picture.Picture
	Area image.Rectangle
}

// Find readies lines for the screen, on which the first is row top. It returns the pictures in them, and those that the terminal is to draw.
func (g *Gallery) Find(lines []string, top int) (sighted []Sighted, images []tea.Image) {
	if len(g.frames) == 0 {
		return nil, nil
	}
	for _, place := range canvas.Find(lines, top, g.look.Width) {
		f := g.frames[place.ID]
		sighted = append(sighted, Sighted{f.Picture, place.Sight})
		if g.isSharp() && g.isPainted(f) && f.painting.pixels != nil {
			images = append(images, tea.Image{
				Image: f.painting.pixels, Fit: tea.FitStretch, Clip: &place.Sight,
				X: place.Corner.X, Y: place.Corner.Y, Width: f.size.X, Height: f.size.Y,
			})
		}
	}
	return sighted, images
}
