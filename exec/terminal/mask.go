package terminal

import (
	"slices"
	"strings"
	"unicode"
)

const (
	// MaskLabel stands for a value that is hidden.
	MaskLabel = "[masked]"
	minMasked = 4
	// maxHeldStyles bounds the sequences that wait with text. Any more are dropped.
	maxHeldStyles = 256
)

// masker stands between the scanner and the display. It works on scanned text, so neither the end
// of a read nor a change of colour splits a value. Text that may be the start of one waits for what
// follows it.
type masker struct {
	to     *display
	values [][]rune

	held   []rune
	styles []heldStyle
	hidden int // how many of the held letters belong to a value that is already masked
}

// heldStyle is a sequence that came before the held letter at that index.
type heldStyle struct {
	at       int
	sequence sequence
}

// maskedParts lists what is hidden of a value: each line on its own, since a terminal changes the
// line ends, unless it is short enough to be part of ordinary words.
func maskedParts(value string) []string {
	return slices.DeleteFunc(strings.FieldsFunc(value, unicode.IsControl), func(part string) bool { return len(part) < minMasked })
}

func (m *masker) mask(values []string) {
	for _, value := range values {
		for _, part := range maskedParts(value) {
			m.values = append(m.values, []rune(part))
		}
	}
}

func (m *masker) text(run []rune) {
	if len(m.values) == 0 {
		m.to.text(run)
		return
	}
	m.held = append(m.held, run...)
	m.release(false)
}

func (m *masker) control(b byte) {
	m.flush()
	m.to.control(b)
}

func (m *masker) sequence(s *sequence) {
	// grep follows each change of colour by erasing the rest of the line.
	if isStyle := s.csi && (s.final == 'm' || s.final == 'K' && s.arg(0, 0) == 0); !isStyle || len(m.held) == 0 {
		m.flush()
		m.to.sequence(s)
	} else if len(m.styles) < maxHeldStyles {
		style := heldStyle{len(m.held), *s}
		style.sequence.params = slices.Clone(s.params)
		m.styles = append(m.styles, style)
	}
}

func (m *masker) flush() {
	if len(m.held) > 0 {
		m.release(true)
	}
}

// release hands on the held text, up to where a value may start unless no more can follow.
func (m *masker) release(last bool) {
	i, shown := 0, 0
	show := func() {
		for from := max(shown, m.hidden); from < i; from += maxRun {
			m.to.text(m.held[from:min(from+maxRun, i)])
		}
		shown = i
	}
	for ; ; i++ {
		for ; len(m.styles) > 0 && m.styles[0].at == i; m.styles = m.styles[1:] {
			show()
			m.to.sequence(&m.styles[0].sequence)
		}
		length, open := m.match(m.held[i:])
		if i == len(m.held) || open && !last {
			break
		}
		if length > 0 {
			if show(); i >= m.hidden {
				m.to.text([]rune(MaskLabel))
			}
			m.hidden = max(m.hidden, i+length)
		}
	}
	show()
	m.held, m.hidden = slices.Delete(m.held, 0, i), max(m.hidden-i, 0)
	for j := range m.styles {
		m.styles[j].at -= i
	}
}

// match returns the length of the longest value that starts the text, and whether more text could
// complete another.
func (m *masker) match(text []rune) (length int, open bool) {
	for _, value := range m.values {
		switch n := min(len(value), len(text)); {
		case !slices.Equal(value[:n], text[:n]):
		case n < len(value):
			open = true
		default:
			length = max(length, n)
		}
	}
	return length, open
}
