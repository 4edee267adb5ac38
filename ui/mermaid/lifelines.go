package mermaid

import (
	"image"
	"slices"

	"teamtui/ui/mermaid/canvas"
)

const (
	leastGap       = 5  // between lifelines: room for a message to oneself
	widestMessage  = 56 // on one line
	narrowestLabel = 24 // Where lifelines leave less, a label runs over them rather than wrap.
	tallSequence   = 24 // rows, beyond which the participants are named again at the end
)

// lifelines draws a sequence from the top down. Each message has rows of its own, with its label just above its arrow.
type lifelines struct {
	*sequence
	picture canvas.Canvas
	names   [][]string // of the participants, wrapped
	tiers   int        // 2 if their boxes stand at two heights, to save width
	columns []int
	width   int

	y      int   // the next row
	active []int // each participant's activations
	depth  int   // the open frames
}

func (q *sequence) draw(width int) (*canvas.Canvas, error) {
	if len(q.participants) == 0 {
		return nil, isEmpty()
	}
	for _, way := range []struct{ wrap, tiers int }{{24, 1}, {14, 1}, {24, 2}, {14, 2}, {8, 2}} {
		l := &lifelines{sequence: q, tiers: way.tiers, active: make([]int, len(q.participants))}
		for _, who := range q.participants {
			l.names = append(l.names, canvas.Wrap(who.label, way.wrap))
		}
		if l.placeColumns(width) {
			l.paint()
			return &l.picture, nil
		}
	}
	return nil, tooWide(width)
}

func (l *lifelines) boxWidth(i int) int { return canvas.Width(l.names[i]...) + 4 }

// placeColumns gives labels as much room between lifelines as the width allows.
func (l *lifelines) placeColumns(width int) bool {
	needs := make([]int, len(l.steps))
	for i, s := range l.steps {
		needs[i] = canvas.Width(canvas.Wrap(s.text, widestMessage)...)
	}
	for room := widestMessage; room >= 0; room -= 2 {
		if l.width = l.spaceColumns(needs, room); l.width <= width {
			break
		}
	}
	if l.width > width || width-2*l.inset(l.deepest) < narrowest-4 {
		return false
	}
	for i, s := range l.steps {
		left := l.columns[min(s.from, s.to)]
		if s.kind != message && s.kind != note {
			left = l.deepest
		}
		l.width = max(l.width, min(left+needs[i]+leastGap+1+l.inset(l.deepest), width))
	}
	return true
}

// inset is the room that frames take at each side.
func (l *lifelines) inset(depth int) int { return depth + min(depth, 1) }

// spaceColumns leaves each message the room that it needs, up to a limit, and returns the width.
func (l *lifelines) spaceColumns(needs []int, limit int) (width int) {
	leftOf := func(i int) int { return l.boxWidth(i) / 2 }
	rightOf := func(i int) int { return l.boxWidth(i) - leftOf(i) }
	l.columns = make([]int, len(l.names))
	for i := range l.columns {
		x := max(leftOf(i), l.inset(l.deepest)+2)
		if i > 0 {
			x = max(x, l.columns[i-1]+leastGap)
		}
		if i >= l.tiers {
			x = max(x, l.columns[i-l.tiers]+rightOf(i-l.tiers)+1+leftOf(i))
		}
		if i > 0 && l.tiers > 1 { // The lifelines of the outer boxes pass between the inner ones.
			x = max(x, l.columns[i-1]+[]int{rightOf(i - 1), leftOf(i) + 1}[i%2])
		}
		for n, s := range l.steps {
			if s.kind == message && s.from != s.to && max(s.from, s.to) == i {
				x = max(x, l.columns[min(s.from, s.to)]+min(needs[n], limit)+3)
			} else if s.kind == message && s.from == i-1 && s.to == i-1 {
				x = max(x, l.columns[i-1]+min(needs[n]+3, limit)+3)
			}
		}
		l.columns[i], width = x, max(width, x+rightOf(i), x+leastGap-1+l.inset(l.deepest))
	}
	return width
}

func (l *lifelines) paint() {
	l.paintNames(canvas.Down)
	for _, s := range l.steps {
		switch s.kind {
		case message:
			l.paintMessage(s)
		case note:
			l.paintNote(s)
		case activate:
			l.active[s.from]++
		case deactivate:
			l.active[s.from] = max(l.active[s.from]-1, 0)
		default:
			l.paintFrame(s)
		}
	}
	if l.y > tallSequence {
		l.paintNames(canvas.Up)
	} else {
		l.addRow()
	}
	l.picture.Trim()
}

// addRow starts a row with its lifelines and the sides of its frames.
func (l *lifelines) addRow() (y int) {
	for i, x := range l.columns {
		l.picture.Set(image.Pt(x, l.y), []string{"│", "┃"}[min(l.active[i], 1)], canvas.FrameLine)
	}
	for depth := range l.depth {
		l.picture.Set(image.Pt(depth, l.y), "║", canvas.FrameLine)
		l.picture.Set(image.Pt(l.width-1-depth, l.y), "║", canvas.FrameLine)
	}
	l.y++
	return l.y - 1
}

// paintNames draws the participants' boxes, whose lifelines lead toward the messages.
func (l *lifelines) paintNames(toward image.Point) {
	height := 3
	for _, name := range l.names {
		height = max(height, len(name)+2)
	}
	top := l.y
	l.y += height * l.tiers
	for i, x := range l.columns {
		tier := i % l.tiers
		if toward == canvas.Up {
			tier = l.tiers - 1 - tier
		}
		box := image.Rect(0, 0, l.boxWidth(i), height).Add(image.Pt(x-l.boxWidth(i)/2, top+tier*height))
		l.paintBox(box, l.participants[i].outline, canvas.BoxLine, l.names[i], canvas.Title)
		p := image.Pt(x, box.Min.Y)
		if toward == canvas.Down {
			p.Y = box.Max.Y - 1
		}
		l.picture.Join(p, toward)
		for p = p.Add(toward); p.Y >= top && p.Y < l.y; p = p.Add(toward) {
			l.picture.Set(p, "│", canvas.FrameLine)
		}
	}
}

func (l *lifelines) paintBox(box image.Rectangle, outline canvas.Outline, lineInk canvas.Ink, lines []string, textInk canvas.Ink) {
	l.picture.Box(box, outline, lineInk)
	for i, line := range lines {
		l.picture.Write(box.Min.Add(image.Pt((box.Dx()-canvas.Width(line))/2, 1+i)), line, textInk)
	}
}

// inside returns the columns that the open frames leave free.
func (l *lifelines) inside() (left, right int) { return l.inset(l.depth), l.width - l.inset(l.depth) }

// writeOver writes text, and clears a lifeline that would touch it.
func (l *lifelines) writeOver(p image.Point, text string, ink canvas.Ink) {
	for _, x := range []int{p.X - 1, p.X + canvas.Width(text)} {
		if slices.Contains(l.columns, x) {
			l.picture.Set(image.Pt(x, p.Y), " ", ink)
		}
	}
	l.picture.Write(p, text, ink)
}

func (l *lifelines) paintMessage(s step) {
	from, to := l.columns[s.from], l.columns[s.to]
	left, right := l.inside()
	start, room := min(from, to)+2, max(from, to)-min(from, to)-3
	if room < narrowestLabel {
		room = right - left
	}
	lines := canvas.Wrap(s.text, min(room, widestMessage))
	isBeside := from == to && len(lines) <= 2 && from+leastGap+canvas.Width(lines...) <= right
	if !isBeside {
		start = min(start, right-canvas.Width(lines...))
		for _, line := range lines {
			l.writeOver(image.Pt(start, l.addRow()), line, canvas.Text)
		}
	}
	if s.activates {
		l.active[s.to]++
	}
	y := l.addRow()
	points := []image.Point{{from, y}, {to, y}}
	if from == to {
		points = []image.Point{{from, y}, {from + 3, y}, {from + 3, l.addRow()}, {from, y + 1}}
	}
	l.picture.Link(points, s.stroke, s.first, s.last)
	if isBeside {
		for i, line := range lines {
			l.writeOver(image.Pt(from+leastGap, y+i), line, canvas.Text)
		}
	}
}

// paintNote hangs a box on the lifelines that the note is about. It may cover others, which do not join it.
func (l *lifelines) paintNote(s step) {
	from, to := l.columns[s.from], l.columns[s.to]
	left, right := l.inside()
	lines := canvas.Wrap(s.text, min(right-left-4, widestMessage))
	width := max(canvas.Width(lines...)+4, to-from+5)
	x := (from+to)/2 - width/2
	switch s.side {
	case "right of":
		x = from - 2
	case "left of":
		x = to + 3 - width
	}
	box := image.Rect(0, 0, width, len(lines)+2).Add(image.Pt(max(min(x, right-width), left), l.y))
	for range box.Dy() {
		l.addRow()
	}
	l.paintBox(box, canvas.Round, canvas.NoteLine, lines, canvas.Text)
	for _, x := range slices.Compact([]int{from, to}) {
		l.picture.Join(image.Pt(x, box.Min.Y), canvas.Up)
		l.picture.Join(image.Pt(x, box.Max.Y-1), canvas.Down)
	}
}

// paintFrame draws the top, a divider or the bottom of a frame, which is as wide as the drawing.
func (l *lifelines) paintFrame(s step) {
	glyphs := map[stepKind][3]string{frameStart: {"╔", "═", "╗"}, frameDivider: {"╟", "╌", "╢"}, frameEnd: {"╚", "═", "╝"}}[s.kind]
	if s.kind == frameStart {
		l.depth++
	}
	y, left, right := l.addRow(), l.depth-1, l.width-l.depth
	for x := left; x < right; x++ {
		if !slices.Contains(l.columns, x) {
			l.picture.Set(image.Pt(x, y), glyphs[1], canvas.FrameLine)
		}
	}
	l.picture.Set(image.Pt(left, y), glyphs[0], canvas.FrameLine)
	l.picture.Set(image.Pt(right, y), glyphs[2], canvas.FrameLine)
	for i, line := range canvas.Wrap(s.text, right-left-3) {
		if i > 0 {
			y = l.addRow()
		}
		l.picture.Write(image.Pt(left+1, y), " "+line+" ", canvas.Label)
	}
	if s.kind == frameEnd {
		l.depth--
	}
}
