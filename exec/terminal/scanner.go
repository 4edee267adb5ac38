package terminal

import (
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/parser"
)

const (
	// maxRun bounds the text handed on at once, and so how long the display stays locked.
	maxRun = 512
	// maxCount bounds every number in a sequence, and so the work that one sequence can ask for.
	maxCount = 2004 // the highest mode in use
	// maxParams is one fewer than vt's parser holds.
	maxParams = parser.MaxParamsSize - 1
	// firstLeadByte is the lowest byte that starts a letter of several bytes.
	firstLeadByte = 0xc2
)

// sequence is an escape sequence. Its params are valid only during the call that receives it.
type sequence struct {
	csi                         bool
	prefix, intermediate, final byte
	params                      ansi.Params
}

// arg returns parameter i, or fallback if it is missing or 0.
func (s *sequence) arg(i, fallback int) int {
	if n, _, _ := s.params.Param(i, 0); n > 0 {
		return n
	}
	return fallback
}

type scanState int

const (
	inText scanState = iota
	inSequence
	inString
)

// scanner splits output into clean text, control characters and sequences, and discards OSC and
// the other strings. Unlike ansi.Parser it takes text in runs, which keeps up with a pty, and it
// lets no stray byte of another encoding start a sequence that swallows the output after it.
type scanner struct {
	to *masker

	state    scanState
	sequence sequence
	run      []rune
	partial  []byte // the start of a letter that the last read cut
}

func (s *scanner) scan(p []byte) {
	if len(s.partial) > 0 {
		p, s.partial = append(s.partial, p...), nil
	}
	for i := 0; i < len(p); {
		b := p[i]
		switch {
		case b < ' ' || b == ansi.DEL:
			s.control(b)
		case s.state == inText:
			i += s.text(p[i:])
			continue
		case s.state == inSequence && b >= utf8.RuneSelf:
			s.state = inText
			continue
		case s.state == inSequence:
			s.sequenceByte(b)
		}
		i++
	}
}

// text hands on the run of text at the start of p, and returns its length in bytes.
func (s *scanner) text(p []byte) int {
	run, i := s.run[:0], 0
	for i < len(p) && i < maxRun {
		b, size := p[i], 1
		if b < ' ' || b == ansi.DEL {
			break
		}
		r := rune(b)
		if b >= utf8.RuneSelf {
			r = utf8.RuneError
		}
		if i+1 == len(p) && b >= firstLeadByte || i+1 < len(p) && startsLetter(b, p[i+1]) {
			if len(p)-i < utf8.UTFMax && !utf8.FullRune(p[i:]) {
				s.partial, i = append(s.partial, p[i:]...), len(p)
				break
			}
			r, size = decode(p[i:])
		}
		run = append(run, r)
		i += size
	}
	s.run = run
	if len(run) > 0 {
		s.to.text(run)
	}
	return i
}

// startsLetter makes one test of both bytes, since in binary output either alone is too often true to predict.
func startsLetter(first, second byte) bool {
	const continuationBits = 0xc0
	return uint16(second&continuationBits^0x40)<<8|uint16(first) >= continuationBits<<8|firstLeadByte
}

// decode reads a letter beyond ASCII, and replaces one that could reorder or break a line.
func decode(p []byte) (r rune, size int) {
	r, size = utf8.DecodeRune(p)
	if r <= ansi.APC || r == '\u2028' || r == '\u2029' || r == placeholder ||
		r <= '\u2069' && unicode.Is(unicode.Bidi_Control, r) {
		r = utf8.RuneError
	}
	return r, size
}

func (s *scanner) control(b byte) {
	switch {
	case b == ansi.ESC:
		s.state, s.sequence = inSequence, sequence{params: s.sequence.params[:0]}
	case b == '\n':
		// A string that is never closed hides only the rest of its line.
		s.state = inText
		s.to.control(b)
	case b == ansi.CAN || b == ansi.SUB || b == ansi.BEL && s.state == inString:
		s.state = inText
	case s.state != inString && b >= '\b' && b <= '\r':
		s.to.control(b)
	}
}

func (s *scanner) sequenceByte(b byte) {
	seq := &s.sequence
	opening := !seq.csi && seq.intermediate == 0
	switch {
	case b < '0':
		seq.intermediate = b
	case opening && b == '[':
		seq.csi = true
	case opening && (b == ']' || b == 'P' || b == 'X' || b == '^' || b == '_'):
		s.state = inString
	case !seq.csi || b >= '@':
		seq.final, s.state = b, inText
		s.to.sequence(seq)
	case b > ';':
		seq.prefix = b
	default:
		seq.paramByte(b)
	}
}

func (s *sequence) paramByte(b byte) {
	if len(s.params) == 0 {
		s.params = append(s.params, parser.MissingParam)
	}
	last := &s.params[len(s.params)-1]
	if b <= '9' {
		*last = ansi.Param(min(last.Param(0)*10+int(b-'0'), maxCount+1))
		return
	}
	if len(s.params) < maxParams {
		*last = ansi.Param(ansi.Parameter(last.Param(parser.MissingParam), b == ':'))
		s.params = append(s.params, parser.MissingParam)
	}
}
