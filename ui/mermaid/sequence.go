package mermaid

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"teamtui/internal/lazy"
	"teamtui/ui/mermaid/canvas"
)

var (
	plainName      = lazy.Regexp(`^ *[^-<>,;+( ](?:[^<>,;+(]|\([^)<>])*$`)
	arrowInMessage = lazy.Regexp(`<<--?>>|--?(?:>>|[>x)]|\|\\|\|/|\\\\|//)|(?:/\||\\\||//|\\\\)--?`)
	declared       = lazy.Regexp(`(?i)^(create +)?(participant|actor) +([^<>:,;@]+?)(@\{.*\})?(?: +as +(.*))?$`)
	noteLine       = lazy.Regexp(`(?i)^note +(over|left of|right of) +([^:,]+?)(?: *, *([^:,]+?))? *:(.*)$`)
	nextStatement  = lazy.Regexp(`^ *(?:$|(?i:end|else|loop|alt|opt|par|and|note|participant|actor|(?:de)?activate)\b|[^:;]*-[>x)][^:;]*:)`)
	endsInEntity   = lazy.Regexp(`[#&]\w+$`)
)

const longestEntity = 16

type stepKind int

const (
	message stepKind = iota
	note
	activate
	deactivate
	frameStart
	frameDivider
	frameEnd
)

// A step is one thing that happens in a sequence. Participants are given by their index.
type step struct {
	kind     stepKind
	text     string
	from, to int

	stroke      canvas.Stroke
	first, last canvas.Head
	activates   bool   // the message's receiver
	side        string // of a note
}

type participant struct {
	name, label string
	outline     canvas.Outline
}

type sequence struct {
	participants []*participant
	steps        []step
	deepest      int // of its frames
}

// block is a loop, an alt or the like, which has not ended yet.
type block struct {
	keyword, title string
	members        []string // of a box
}

type sequenceParser struct {
	*source
	*sequence
	open             []*block
	depth            int // the open blocks that have frames
	messages         int
	numbered         bool
	number, increase int    // for the next message
	afterMessage     []step // what the next message ends
}

func parseSequence(s *source) (*sequence, error) {
	p := &sequenceParser{source: s, sequence: &sequence{}, number: 1, increase: 1}
	for s.skipBlank() {
		if match := s.take(description); match != nil {
			s.leaveUndrawn(match[0])
		} else if !p.readStatement(p.takeStatement()) {
			return nil, s.notUnderstood()
		} else if len(p.participants) > mostNodes || p.messages > mostLinks {
			return nil, tooLarge()
		}
	}
	if len(p.open) > 0 {
		return nil, neverClosed()
	}
	p.steps = append(p.steps, p.afterMessage...)
	return p.sequence, nil
}

// takeStatement reads up to a semicolon that another statement follows. Any other is taken as text, which Mermaid would refuse.
func (p *sequenceParser) takeStatement() string {
	line, _, _ := strings.Cut(p.rest, "\n")
	for i := range len(line) {
		if line[i] == ';' && !endsInEntity().MatchString(line[max(i-longestEntity, 0):i]) && nextStatement().MatchString(line[i+1:]) {
			line = line[:i]
			break
		}
	}
	p.rest = p.rest[len(line):]
	return strings.TrimSpace(line)
}

// participant returns the index of a name, and adds it at its first mention.
func (p *sequenceParser) participant(name string) int {
	name = strings.TrimSpace(name)
	i := slices.IndexFunc(p.participants, func(known *participant) bool { return known.name == name })
	if i < 0 {
		i, p.participants = len(p.participants), append(p.participants, &participant{name, name, canvas.Square})
	}
	return i
}

func (p *sequenceParser) readStatement(line string) bool {
	if match := declared().FindStringSubmatch(line); match != nil {
		p.declare(match)
		return true
	} else if match := noteLine().FindStringSubmatch(line); match != nil {
		from, to := p.participant(match[2]), p.participant(cmp.Or(match[3], match[2]))
		p.steps = append(p.steps, step{kind: note, side: strings.ToLower(match[1]), from: min(from, to), to: max(from, to), text: textOf(match[4])})
		return true
	}
	keyword, rest, _ := strings.Cut(line, " ")
	keyword, rest = strings.ToLower(keyword), strings.TrimSpace(rest)
	if at := arrowInMessage().FindStringIndex(rest); at != nil && at[0] == 0 { // A participant may be called Box or Link.
		return p.readMessage(line)
	}
	switch keyword {
	case "loop", "alt", "opt", "par", "par_over", "critical", "break", "rect", "box":
		p.openBlock(keyword, rest)
	case "else", "and", "option":
		p.steps = append(p.steps, step{kind: frameDivider, text: titleOf(keyword, rest)})
		within := map[string]string{"else": "alt", "and": "par", "option": "critical"}[keyword]
		return len(p.open) > 0 && strings.HasPrefix(p.open[len(p.open)-1].keyword, within)
	case "end":
		return rest == "" && p.closeBlock()
	case "activate", "deactivate", "destroy":
		return p.changeLifeline(keyword, rest)
	case "autonumber":
		return p.setNumbering(strings.Fields(rest))
	case "title", "title:":
		p.setTitle(rest)
	case "link", "links", "properties", "details":
		p.leaveUndrawn(line)
	default:
		return p.readMessage(line)
	}
	return true
}

func (p *sequenceParser) declare(match []string) {
	i := p.participant(match[3])
	who := p.participants[i]
	if strings.EqualFold(match[2], "actor") {
		who.outline = canvas.Round
	}
	if match[4] != "" {
		p.leaveUndrawn(who.name + match[4])
	}
	if match[5] != "" {
		p.relabel(&who.label, who.name, textOf(match[5]))
	}
	if match[1] != "" {
		p.steps = append(p.steps, step{kind: note, from: i, to: i, text: "«create»"})
	}
	if n := len(p.open); n > 0 {
		p.open[n-1].members = append(p.open[n-1].members, who.label)
	}
}

func (p *sequenceParser) changeLifeline(keyword, name string) bool {
	if name == "" || strings.ContainsAny(name, "<>:,;") {
		return false
	}
	switch i := p.participant(name); keyword {
	case "activate":
		p.steps = append(p.steps, step{kind: activate, from: i})
	case "deactivate":
		p.steps = append(p.steps, step{kind: deactivate, from: i})
	default:
		p.afterMessage = append(p.afterMessage, step{kind: note, from: i, to: i, text: "«destroy»"})
	}
	return true
}

func textOf(text string) string {
	return labelOf(strings.TrimPrefix(strings.TrimPrefix(text, "nowrap:"), "wrap:"))
}

func titleOf(keyword, condition string) string {
	if condition = textOf(condition); condition == "" {
		return keyword
	}
	return keyword + " [" + condition + "]"
}

// hasFrame is false for the blocks that only colour what they hold.
func (b *block) hasFrame() bool { return b.keyword != "rect" && b.keyword != "box" }

func (p *sequenceParser) openBlock(keyword, title string) {
	b := &block{keyword: keyword, title: title}
	if p.open = append(p.open, b); b.hasFrame() {
		p.depth++
		p.deepest = max(p.deepest, p.depth)
		p.steps = append(p.steps, step{kind: frameStart, text: titleOf(keyword, title)})
	}
}

func (p *sequenceParser) closeBlock() bool {
	if len(p.open) == 0 {
		return false
	}
	b := p.open[len(p.open)-1]
	p.open = p.open[:len(p.open)-1]
	switch {
	case b.hasFrame():
		p.depth--
		p.steps = append(p.steps, step{kind: frameEnd})
	case b.keyword == "box":
		p.leaveUndrawn("box " + b.title + ": " + strings.Join(b.members, ", "))
	default:
		p.leaveUndrawn("rect " + b.title)
	}
	return true
}

func (p *sequenceParser) setNumbering(arguments []string) bool {
	if p.numbered = !slices.Equal(arguments, []string{"off"}); !p.numbered {
		return true
	}
	for i, argument := range arguments {
		value, err := strconv.Atoi(argument)
		switch {
		case err != nil || i > 1:
			return false
		case i == 0:
			p.number, p.increase = value, 1
		default:
			p.increase = value
		}
	}
	return true
}

func (p *sequenceParser) readMessage(line string) bool {
	ends, text, hasText := strings.Cut(line, ":")
	arrows := arrowInMessage().FindAllStringIndex(ends, -1)
	if len(arrows) == 0 || !hasText {
		return false
	}
	// A name may hold "-x", so an arrow that ends in ">" goes first.
	at := arrows[max(slices.IndexFunc(arrows, func(at []int) bool { return ends[at[1]-1] == '>' }), 0)]
	from, arrow, to := strings.TrimSpace(ends[:at[0]]), ends[at[0]:at[1]], strings.TrimSpace(ends[at[1]:])
	to, activates := strings.CutPrefix(to, "+")
	to, deactivates := strings.CutPrefix(to, "-")
	if !plainName().MatchString(from) || !plainName().MatchString(to) {
		return false
	}
	s := step{from: p.participant(from), to: p.participant(to), text: textOf(text), stroke: canvas.Solid, activates: activates}
	if strings.Contains(arrow, "--") {
		s.stroke = canvas.Dotted
	}
	heads := map[string]canvas.Head{
		"<<": canvas.Arrow, ">>": canvas.Arrow, "x": canvas.Cross, ")": canvas.OpenArrow,
		`|\`: canvas.UpperHalf, `|/`: canvas.LowerHalf, `/|`: canvas.UpperHalf, `\|`: canvas.LowerHalf, `\\`: canvas.UpperHalf, `//`: canvas.LowerHalf,
	}
	s.last = heads[arrow[strings.LastIndex(arrow, "-")+1:]]
	heads[`\\`], heads[`//`] = canvas.LowerHalf, canvas.UpperHalf // as they look at the other end
	firstHead, _, _ := strings.Cut(arrow, "-")
	s.first = heads[firstHead]
	if p.numbered {
		s.text = strings.TrimSpace(strconv.Itoa(p.number) + ". " + s.text)
	}
	p.number += p.increase
	p.messages++
	if p.steps = append(p.steps, s); deactivates {
		p.steps = append(p.steps, step{kind: deactivate, from: s.from})
	}
	p.steps, p.afterMessage = append(p.steps, p.afterMessage...), nil
	return true
}
