package client

import "strings"

const (
	openThink  = "<think>"
	closeThink = "</think>"
	blank      = " \t\r\n"
)

// thinkSplitter moves a leading <think> block from a stream's text to its
// reasoning. A tag further on is left alone, since code may mention it.
type thinkSplitter struct {
	state thinkState
	// held may turn out to be the start of a tag.
	held string
}

type thinkState int

const (
	beforeText thinkState = iota
	inThink
	afterThink
	inText
)

// maxLeadingBlank is the most white space that may come before the opening tag.
const maxLeadingBlank = 256

func (t *thinkSplitter) split(piece string) (text, reasoning string) {
	piece, t.held = t.held+piece, ""
	if t.state == beforeText {
		start := strings.TrimLeft(piece, blank)
		if rest, opened := strings.CutPrefix(start, openThink); opened {
			t.state, piece = inThink, rest
		} else if strings.HasPrefix(openThink, start) && len(piece) < maxLeadingBlank {
			t.held = piece
			return "", ""
		} else {
			t.state = inText
		}
	}
	if t.state == inThink {
		var closed bool
		if reasoning, piece, closed = strings.Cut(piece, closeThink); !closed {
			if i := strings.LastIndexByte(reasoning, '<'); i >= 0 && strings.HasPrefix(closeThink, reasoning[i:]) {
				reasoning, t.held = reasoning[:i], reasoning[i:]
			}
			return "", reasoning
		}
		t.state = afterThink
	}
	if t.state == afterThink {
		if piece = strings.TrimLeft(piece, blank); piece != "" {
			t.state = inText
		}
	}
	return piece, reasoning
}

// flush returns what was held back when the stream ended.
func (t *thinkSplitter) flush() (text, reasoning string) {
	if t.state == inThink {
		return "", t.held
	}
	return t.held, ""
}

// splitUnopenedThink handles chat templates that open the block themselves, so that
// only its end shows: the first tag, alone on its line and outside a code fence.
func splitUnopenedThink(reply string) (text, reasoning string) {
	before, after, found := strings.Cut(reply, closeThink)
	aloneOnLine := strings.HasSuffix("\n"+before, "\n") && strings.HasPrefix(after+"\n", "\n")
	if !found || !aloneOnLine || strings.Contains(before, openThink) || insideFence(before) {
		return reply, ""
	}
	return strings.TrimLeft(after, blank), before
}

// insideFence reports whether text ends with a code fence open.
func insideFence(text string) bool {
	open := 0
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		switch ticks := len(line) - len(strings.TrimLeft(line, "`")); {
		case open == 0 && ticks >= 3:
			open = ticks
		case ticks >= open && ticks == len(line):
			open = 0
		}
	}
	return open > 0
}
