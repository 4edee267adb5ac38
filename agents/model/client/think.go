package client

import (
	"strings"

	"teamtui/agents/model"
	"teamtui/internal/phrase"
)

const blank = " \t\r\n"

// thinkSplitter moves a leading block in thinking tags from a stream's text to its
// reasoning. A tag further on is left alone, since code may mention it.
type thinkSplitter struct {
	state thinkState
	// closing ends the block that is open.
	closing string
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
		piece = t.open(piece)
	}
	if t.state == inThink {
		lowered := phrase.LowerASCII(piece)
		end := strings.Index(lowered, t.closing)
		if end < 0 {
			end = max(len(piece)-len(t.closing), 0)
			for !strings.HasPrefix(t.closing, lowered[end:]) {
				end++
			}
			t.held = piece[end:]
			return "", piece[:end]
		}
		t.state, reasoning, piece = afterThink, piece[:end], piece[end+len(t.closing):]
	}
	if t.state == afterThink {
		if piece = strings.TrimLeft(piece, blank); piece != "" {
			t.state = inText
		}
	}
	return piece, reasoning
}

// open looks for a tag at the start of the reply, and returns what is neither that tag nor held back.
func (t *thinkSplitter) open(piece string) string {
	start := strings.TrimLeft(piece, blank+"\ufeff")
	lowered := phrase.LowerASCII(start)
	for _, tags := range model.ThinkingTags {
		if strings.HasPrefix(lowered, tags.Open) {
			t.state, t.closing = inThink, tags.Close
			return start[len(tags.Open):]
		}
		if strings.HasPrefix(tags.Open, lowered) && len(piece) < maxLeadingBlank {
			t.held = piece
			return ""
		}
	}
	t.state = inText
	return piece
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
	lowered := phrase.LowerASCII(reply)
	for _, tags := range model.ThinkingTags {
		end := strings.Index(lowered, tags.Close)
		if end < 0 || strings.Contains(lowered[:end], strings.TrimSuffix(tags.Open, ">")) {
			continue
		}
		before, after := reply[:end], reply[end+len(tags.Close):]
		aloneOnLine := strings.HasSuffix("\n"+before, "\n") && strings.HasPrefix(strings.TrimPrefix(after, "\r")+"\n", "\n")
		if aloneOnLine && !insideFence(before) {
			return strings.TrimLeft(after, blank), before
		}
	}
	return reply, ""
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
