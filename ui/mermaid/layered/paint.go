package layered

import (
	"cmp"
	"image"
	"slices"

	"teamtui/ui/mermaid/canvas"
)

// paint also returns the groups whose titles found no room.
func (l *layout) paint() (picture *canvas.Canvas, untitled []*group) {
	picture = &canvas.Canvas{}
	for _, g := range l.groups {
		picture.Box(l.frameOf(g), canvas.Double, canvas.FrameLine)
	}
	for _, it := range l.boxOf {
		l.paintBox(picture, it)
	}
	for _, r := range l.routes {
		l.paintRoute(picture, r)
	}
	for _, y := range l.layers {
		for _, it := range y.items {
			if it.kind != box {
				l.paintLabel(picture, it)
			}
		}
	}
	for _, g := range l.groups {
		if g.title != "" && !paintTitle(picture, l.frameOf(g), " "+g.title+" ") {
			untitled = append(untitled, g)
		}
	}
	return picture, untitled
}

func (l *layout) frameOf(g *group) image.Rectangle {
	return image.Rectangle{l.point(g.left.at, g.ends[upper]), l.point(g.right.at+1, g.ends[lower]+1)}
}

func (l *layout) paintBox(picture *canvas.Canvas, it *item) {
	r := image.Rectangle{l.point(it.at, it.layer.top), l.point(it.at+it.size, it.layer.top+it.depth)}
	lineInk, labelInk := canvas.BoxLine, canvas.Text
	if it.node.IsNote {
		lineInk = canvas.NoteLine
	} else if it.node.Sections != nil {
		labelInk = canvas.Title
	}
	picture.Box(r, cmp.Or(it.node.Outline, canvas.Square), lineInk)
	it.content.paint(picture, r, labelInk)
}

// endAt returns where a port lies on its box's outline or its group's frame, or where its loop turns.
func (l *layout) endAt(p *port, side int) image.Point {
	switch it := p.item; {
	case it.kind == anchor:
		return l.point(p.at(), it.group.ends[side])
	case it.kind == loop && l.sideways:
		return l.point(p.at(), it.layer.top+it.depth/2)
	case side == lower:
		return l.point(p.at(), it.layer.top+it.depth-1)
	}
	return l.point(p.at(), p.item.layer.top)
}

func (l *layout) pointsOf(segments ...*segment) []image.Point {
	points := []image.Point{l.endAt(segments[0].from, lower)}
	for _, s := range segments {
		for _, j := range s.jogs {
			points = append(points, l.point(j.from, j.along), l.point(j.to, j.along))
		}
	}
	return append(points, l.endAt(segments[len(segments)-1].to, upper))
}

func (l *layout) paintRoute(picture *canvas.Canvas, r *route) {
	points, beforeEnd := l.pointsOf(r.segments...), canvas.Up
	if r.From.Node == r.To.Node {
		back := l.pointsOf(r.segments[1])
		slices.Reverse(back)
		points, beforeEnd = append(l.pointsOf(r.segments[0]), back...), canvas.Down
	}
	picture.Link(points, r.Stroke, r.From.Head, r.To.Head)
	picture.Write(points[0].Add(canvas.Down).Add(canvas.Right), r.From.Count, canvas.Label)
	picture.Write(points[len(points)-1].Add(beforeEnd).Add(canvas.Right), r.To.Count, canvas.Label)
}

// paintLabel writes over the middle of a link.
func (l *layout) paintLabel(picture *canvas.Canvas, it *item) {
	for i, line := range it.content.label {
		middle := image.Pt(it.middle(), it.layer.top+i)
		if l.sideways {
			middle = image.Pt(it.layer.top+it.depth/2, it.at+i)
			if it.kind == loop {
				middle.Y++
			} else {
				line = " " + line + " "
			}
		}
		picture.Write(middle.Sub(image.Pt(canvas.Width(line)/2, 0)), line, canvas.Label)
	}
}

// paintTitle writes on the first stretch of a frame's top that no link crosses, if one is long enough.
func paintTitle(picture *canvas.Canvas, frame image.Rectangle, title string) bool {
	free, width := 0, canvas.Width(title)
	for p := frame.Min; p.X < frame.Max.X; p.X++ {
		if free++; picture.At(p).Glyph != "═" {
			free = 0
		} else if free == width {
			picture.Write(p.Sub(image.Pt(width-1, 0)), title, canvas.Title)
			return true
		}
	}
	return false
}
