package layered

import (
	"cmp"
	"slices"

	"teamtui/ui/mermaid/canvas"
)

// A jog is where a segment runs across, on a track between two layers.
type jog struct {
	from, to int
	track    int // from 1
	along    int
}

// placeAlong stacks the layers. Between two of them lie the ends of frames, the tracks, and the starts of frames.
func (l *layout) placeAlong() {
	stride := 3 - l.pitch() // of lines that run across
	along := 0
	for _, y := range l.layers {
		along += l.framesAt(l.root, y.level, upper, stride)
		if y.level%levels == boxLevel || l.sideways {
			along += stride // for heads
		}
		y.top = along
		for _, g := range l.groups {
			if g.first == y.level {
				g.ends[upper] = along - stride - g.ends[upper] - 1
			}
			if g.first == y.level && g.crowded && l.sideways {
				y.depth = max(y.depth, canvas.Width(g.title)+titleMargin)
			}
		}
		along += y.depth + l.leadAfter(y)
		frames := l.framesAt(l.root, y.level, lower, stride)
		for _, g := range l.groups {
			if g.last == y.level {
				g.ends[lower] += along
			}
		}
		along += frames
		tracks := 0
		for _, j := range l.layTracks(y) {
			j.along, tracks = along+(j.track-1)*stride, max(tracks, j.track)
		}
		if tracks > 0 {
			along += (tracks-1)*stride + 1
		}
	}
}

// leadAfter leaves room for a head, and for one straight cell, which shows the link's stroke.
func (l *layout) leadAfter(y *layer) int {
	switch {
	case slices.ContainsFunc(y.segments, func(s *segment) bool { return s.from.end.Head != "" }):
		return 2
	case y.level%levels == labelLevel && !l.sideways:
		return 0
	}
	return 1
}

// framesAt returns the room for the frames within g that start or end at a level.
// It leaves in each one's ends how far out that lies, beyond those that it holds.
func (l *layout) framesAt(g *group, level, side, stride int) (room int) {
	for _, child := range g.children {
		inner := l.framesAt(child, level, side, stride)
		if side == upper && child.first == level || side == lower && child.last == level {
			child.ends[side] = inner
			inner += stride
			if child.linked[side] {
				inner += 1 + side // as for a box: a head, and beneath it also a straight cell
			}
		}
		room = max(room, inner)
	}
	return room
}

// layTracks gives each segment that is not straight a track, which it shares with none that it overlaps.
func (l *layout) layTracks(y *layer) (laid []*jog) {
	var jogs []*jog
	leaving := map[int]*jog{} // by the column that it comes down
	taken := map[int]bool{}
	for _, g := range l.groups {
		taken[g.left.at], taken[g.right.at] = true, true
	}
	for _, s := range y.segments {
		from, to := s.from.at(), s.to.at()
		taken[from], taken[to], s.jogs = true, true, nil
		if from != to {
			s.jogs = []*jog{{from: from, to: to}}
			leaving[from] = s.jogs[0]
		}
	}
	for _, s := range y.segments {
		if s.jogs != nil && waitsForItself(s.jogs[0], leaving) {
			first := s.jogs[0]
			free := freeNear((first.from+first.to)/2, taken)
			s.jogs = append(s.jogs, &jog{from: free, to: first.to})
			first.to, taken[free] = free, true
		}
		jogs = append(jogs, s.jogs...)
	}
	// Of two that go the same way, the one that starts further that way turns first, and they do not cross.
	headStart := func(j *jog) int { return j.from * cmp.Compare(j.from, j.to) }
	slices.SortStableFunc(jogs, func(a, b *jog) int { return headStart(a) - headStart(b) })
	var lay func(j *jog)
	lay = func(j *jog) {
		if j == nil || j.track > 0 {
			return
		}
		lay(leaving[j.to]) // A column must be left before another link enters it.
		j.track = 1
		for _, other := range laid {
			if min(j.from, j.to) <= max(other.from, other.to)+1 && min(other.from, other.to) <= max(j.from, j.to)+1 {
				j.track = max(j.track, other.track+1)
			}
		}
		laid = append(laid, j)
	}
	for _, j := range jogs {
		lay(j)
	}
	return laid
}

// waitsForItself reports whether j is one of some jogs that trade columns. One of them must go by way of a free one.
func waitsForItself(j *jog, leaving map[int]*jog) bool {
	next := leaving[j.to]
	for next != nil && next != j {
		next = leaving[next.to]
	}
	return next == j
}

func freeNear(column int, taken map[int]bool) int {
	for distance := 0; ; distance++ {
		for _, free := range []int{column - distance, column + distance} {
			if free >= 0 && !taken[free] {
				return free
			}
		}
	}
}
