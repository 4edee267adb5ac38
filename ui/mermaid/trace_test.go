package mermaid

import (
	"fmt"
	"image"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"teamtui/ui/mermaid/canvas"
)

// reader follows a drawing's lines as an eye would. It knows nothing of the layout.
type reader struct {
	*rapid.T
	Drawing
	outlines map[string]image.Rectangle // of the boxes N1… and the frames G1…
}

var (
	steps     = []image.Point{canvas.Up, canvas.Down, canvas.Left, canvas.Right}
	nodeLabel = regexp.MustCompile(`[NG]\d+`)
	linkLabel = regexp.MustCompile(`e\d+`)
	allHeads  = map[string]canvas.Head{">": canvas.Arrow, "|>": canvas.HollowArrow, "*": canvas.FilledLozenge, "o": canvas.Circle, "x": canvas.Cross}
)

func read(t *rapid.T, d Drawing) reader {
	r := reader{t, d, map[string]image.Rectangle{}}
	for _, p := range r.cells() {
		glyph := d.At(p).Glyph
		if glyph != "N" && glyph != "G" {
			continue
		}
		name := nodeLabel.FindString(r.textFrom(p))
		if _, twice := r.outlines[name]; twice {
			r.fail("%s is there twice", name)
		}
		if glyph == "N" {
			p = r.seek(p, canvas.Left, "│├┤")
			p = r.seek(p, canvas.Up, "┌")
			r.outlines[name] = image.Rectangle{p, image.Pt(r.seek(p, canvas.Right, "┐").X+1, r.seek(p, canvas.Down, "└").Y+1)}
		} else {
			p = r.seek(p, canvas.Left, "╔")
			r.outlines[name] = image.Rectangle{p, image.Pt(r.seek(p, canvas.Right, "╗").X+1, r.seek(p, canvas.Down, "╚").Y+1)}
		}
	}
	return r
}

func (r reader) fail(format string, args ...any) {
	r.Fatalf("%s in:\n%s", fmt.Sprintf(format, args...), textOfDrawing(r.Drawing))
}

func (r reader) cells() (all []image.Point) {
	size := r.Size()
	for i := range size.X * size.Y {
		all = append(all, image.Pt(i%size.X, i/size.X))
	}
	return all
}

func (r reader) is(p image.Point, glyphs string) bool {
	return r.At(p).Glyph != "" && strings.Contains(glyphs, r.At(p).Glyph)
}

func (r reader) seek(p, step image.Point, glyphs string) image.Point {
	for bounds := (image.Rectangle{Max: r.Size()}); !r.is(p, glyphs); p = p.Add(step) {
		if !p.In(bounds) {
			r.fail("an outline lacks %s", glyphs)
		}
	}
	return p
}

// textFrom reads to the right, for as long as the ink stays the same.
func (r reader) textFrom(p image.Point) (text string) {
	for ink := r.At(p).Ink; r.At(p).Ink == ink && r.At(p) != (canvas.Cell{}); p.X++ {
		text += r.At(p).Glyph
	}
	return text
}

// endAt describes the end of a link that has its last cell at p and faces step, or gives "".
func (r reader) endAt(p, step image.Point) string {
	way, end := slices.Index(steps, step), p.Add(step)
	head, isEnd := "", r.is(end, []string{"┬╤", "┴╧", "├╟", "┤╢"}[way])
	for written, glyphs := range allHeads {
		if r.is(p, string([]rune(glyphs)[way])) {
			head, isEnd = written, true
		}
	}
	for name, outline := range r.outlines {
		onSide := []bool{end.Y == outline.Max.Y-1, end.Y == outline.Min.Y, end.X == outline.Max.X-1, end.X == outline.Min.X}[way]
		if isEnd && r.At(p).Ink == canvas.LinkLine && end.In(outline) && onSide && r.leadsAway(p, step) {
			count := ""
			if beside := p.Add(canvas.Right); step.X == 0 && r.At(beside).Ink == canvas.Label {
				count = r.textFrom(beside)
			}
			return name + head + count
		}
	}
	return ""
}

// leadsAway tells which way a head faces when its glyph does not.
func (r reader) leadsAway(p, step image.Point) bool {
	ink := r.At(p.Sub(step)).Ink
	return ink == canvas.LinkLine || ink == canvas.Label || !r.is(p, "○×◆")
}

// follow goes from one end of a link to the other, and describes it.
func (r reader) follow(p, step image.Point) (label, stroke, end string) {
	for range 10_000 {
		switch cell := r.At(p); {
		case cell.Ink == canvas.Label:
			start := p
			for r.At(start.Add(canvas.Left)).Ink == canvas.Label {
				start.X--
			}
			label = linkLabel.FindString(r.textFrom(start))
		case cell.Ink != canvas.LinkLine || step.X == 0 && r.is(p, "─╌━"):
			r.fail("a link is broken at %v", p)
		case r.is(p, "╭╮╰╯┏┓┗┛"):
			arms := []image.Point{{1, 1}, {-1, 1}, {1, -1}, {-1, -1}}[slices.Index([]rune("╭╮╰╯┏┓┗┛"), []rune(cell.Glyph)[0])%4]
			if step = arms.Add(step); !slices.Contains(steps, step) {
				r.fail("a link runs into a corner at %v", p)
			}
		case step.X == 0 && r.is(p, "│╎┃") || step.Y == 0 && r.is(p, "─╌━") && stroke == "":
			stroke = map[string]string{"│": "-", "─": "-", "╎": ".", "╌": ".", "┃": "=", "━": "="}[cell.Glyph]
		}
		if end = r.endAt(p, step); end != "" {
			return label, stroke, end
		}
		p = p.Add(step)
	}
	r.fail("a link has no end")
	return "", "", ""
}

// links describes each link twice, once from each end.
func (r reader) links() (all []string) {
	for _, p := range r.cells() {
		for _, step := range steps {
			if r.At(p).Ink != canvas.LinkLine {
				break
			} else if start := r.endAt(p, step); start != "" {
				label, stroke, end := r.follow(p, step.Mul(-1))
				all = append(all, strings.Join([]string{start, stroke, label, end}, " "))
			}
		}
	}
	slices.Sort(all)
	return all
}

// example is a random diagram, and what its drawing must say.
type example struct {
	lines, links []string
	parents      map[string]string
}

func (e *example) expect(from, stroke, label, to string) {
	e.links = append(e.links, strings.Join([]string{from, stroke, label, to}, " "), strings.Join([]string{to, stroke, label, from}, " "))
}

func (e *example) check(t *rapid.T) {
	source, width := strings.Join(e.lines, "\n"), rapid.IntRange(40, 160).Draw(t, "width")
	t.Log(source)
	d, err := Draw(source, width)
	if err != nil {
		if !strings.Contains(err.Error(), "columns") && !strings.Contains(err.Error(), "subgraph") {
			t.Fatal(err)
		}
		t.Skip(err)
	}
	checkFits(t, d, width)
	r := read(t, d)
	slices.Sort(e.links)
	if diff := cmp.Diff(e.links, r.links()); diff != "" {
		r.fail("the links differ:\n%s", diff)
	}
	for name := range e.parents {
		for other := range e.parents {
			holds := false
			for around := e.parents[name]; around != ""; around = e.parents[around] {
				holds = holds || around == other
			}
			if inner := r.outlines[name]; inner.Empty() || name != other && holds != inner.In(r.outlines[other]) {
				r.fail("%s is missing, or on the wrong side of %s", name, other)
			}
		}
	}
}

func someWords(t *rapid.T) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{" 中文标签", " word", " a_long_name", "<br>row"}), 0, 3).Draw(t, "words"), "")
}

func (e *example) addNodes(t *rapid.T, parent string, depth int) (names []string) {
	for range rapid.IntRange(1, 5-depth).Draw(t, "nodes") {
		name := fmt.Sprint("N", len(e.parents))
		if depth < 2 && rapid.IntRange(0, 4).Draw(t, "kind") == 4 {
			name = fmt.Sprint("G", len(e.parents))
			e.parents[name], e.lines = parent, append(e.lines, fmt.Sprintf("subgraph %s [%[1]s%s]", name, someWords(t)))
			names = append(names, e.addNodes(t, name, depth+1)...)
			e.lines = append(e.lines, "end")
			if !rapid.Bool().Draw(t, "linked") {
				continue
			}
		} else {
			e.parents[name], e.lines = parent, append(e.lines, fmt.Sprintf("%s[%[1]s%s]", name, someWords(t)))
		}
		names = append(names, name)
	}
	return names
}

func TestEveryLinkOfAFlowchartCanBeFollowed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e := &example{lines: []string{"graph " + rapid.SampledFrom([]string{"TD", "BT", "LR", "RL"}).Draw(t, "direction")}, parents: map[string]string{}}
		name := rapid.SampledFrom(e.addNodes(t, "", 0))
		for i := range rapid.IntRange(0, 14).Draw(t, "links") {
			from, to := name.Draw(t, "from"), name.Draw(t, "to")
			kind := rapid.SampledFrom([][4]string{
				{"-->", "", "-", ">"}, {"---", "", "-", ""}, {"-.->", "", ".", ">"}, {"<==>", ">", "=", ">"}, {"--x", "", "-", "x"}, {"o-.-o", "o", ".", "o"},
			}).Draw(t, "link")
			label, written := fmt.Sprint("e", i), ""
			switch rapid.IntRange(0, 3).Draw(t, "label") {
			case 1:
				written = "|" + label + "是|"
			case 2:
				written = "|" + label + "<br>" + label + " more|"
			default:
				label = ""
			}
			e.lines = append(e.lines, from+" "+kind[0]+written+" "+to)
			e.expect(from+kind[1], kind[2], label, to+kind[3])
		}
		e.check(t)
	})
}

func TestEveryRelationOfAClassCanBeFollowed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e := &example{lines: []string{"classDiagram"}, parents: map[string]string{}}
		var names []string
		for i := range rapid.IntRange(1, 9).Draw(t, "classes") {
			name := fmt.Sprint("N", i)
			names, e.parents[name] = append(names, name), ""
			e.lines = append(e.lines, "class "+name+" {", someWords(t), "+run("+someWords(t)+")", "}")
		}
		name, count := rapid.SampledFrom(names), rapid.SampledFrom([]string{"", "1", "0..*", "多"})
		for i := range rapid.IntRange(0, 12).Draw(t, "relations") {
			from, to, near, far, label := name.Draw(t, "from"), name.Draw(t, "to"), count.Draw(t, "near"), count.Draw(t, "far"), fmt.Sprint("e", i)
			kind := rapid.SampledFrom([][4]string{{"-->", "", "-", ">"}, {"<|..", "|>", ".", ""}, {"*-->", "*", "-", ">"}, {"--", "", "-", ""}}).Draw(t, "relation")
			e.lines = append(e.lines, fmt.Sprintf("%s %q %s %q %s : %s", from, near, kind[0], far, to, label))
			e.expect(from+kind[1]+near, kind[2], label, to+kind[3]+far)
		}
		e.check(t)
	})
}

func TestEveryMessageJoinsItsLifelinesInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines, count, open := []string{"sequenceDiagram"}, rapid.IntRange(1, 9).Draw(t, "participants"), 0
		for i := range count {
			lines = append(lines, fmt.Sprintf("participant N%d as N%[1]d%s", i, someWords(t)))
		}
		var want []string
		for i := range rapid.IntRange(1, 12).Draw(t, "steps") {
			from, to := rapid.IntRange(0, count-1).Draw(t, "from"), rapid.IntRange(0, count-1).Draw(t, "to")
			switch kind := rapid.IntRange(0, 6).Draw(t, "kind"); {
			case kind == 4:
				lines = append(lines, fmt.Sprintf("Note over N%d,N%d: 注%s", from, to, someWords(t)))
			case kind == 5 && open < 3:
				lines, open = append(lines, "alt "+someWords(t)), open+1
			case kind == 6 && open > 0:
				lines, open = append(lines, "else 否则", "end"), open-1
			default:
				lines = append(lines, fmt.Sprintf("N%d->>%sN%d: e%d%s", from, []string{"", "+"}[kind%2], to, i, someWords(t)))
				want = append(want, fmt.Sprintf("N%d e%d N%d", from, i, to))
			}
		}
		source, width := strings.Join(lines, "\n")+strings.Repeat("\nend", open), rapid.IntRange(30, 160).Draw(t, "width")
		d, err := Draw(source, width)
		if err != nil {
			t.Skip(err)
		}
		checkFits(t, d, width)
		checkAllWordsShown(t, d, source)
		if got := (reader{T: t, Drawing: d}).messages(); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q in:\n%s", got, want, textOfDrawing(d))
		}
	})
}

// messages describes each arrow by the names above its ends, and the last label before it.
func (r reader) messages() (all []string) {
	names := map[int]string{}
	label := ""
	for _, p := range r.cells() {
		switch cell := r.At(p); {
		case cell.Glyph == "N" && cell.Ink == canvas.Title && all == nil && label == "":
			corner := r.seek(r.seek(p, canvas.Left, "│"), canvas.Down, "└")
			if foot := r.seek(corner, canvas.Right, "┬┘"); r.is(foot, "┬") {
				names[foot.X] = nodeLabel.FindString(r.textFrom(p))
			}
		case cell.Glyph == "e" && cell.Ink == canvas.Text && linkLabel.MatchString(r.textFrom(p)):
			label = linkLabel.FindString(r.textFrom(p))
		case cell.Glyph == "►":
			all = append(all, names[r.seek(p, canvas.Left, "├┠").X]+" "+label+" "+names[p.X+1])
		case cell.Glyph == "◄":
			tail := r.seek(p, canvas.Right, "┤┨╯")
			if r.is(tail, "╯") {
				tail = r.seek(tail.Add(canvas.Up), canvas.Left, "├┠")
			}
			all = append(all, names[tail.X]+" "+label+" "+names[p.X-1])
		}
	}
	return all
}
