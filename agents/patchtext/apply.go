package patchtext

import (
	"fmt"
	"slices"
	"strings"

	"teamtui/exec/patch"
)

// MissError says that a hunk's lines, or its anchor, are not in the file after the hunk before it.
type MissError struct{ Wanted string }

func (e *MissError) Error() string { return fmt.Sprintf("the file does not have %.200q", e.Wanted) }

// Apply makes the changes in order, each at the first place that fits. Lines that stay keep their bytes.
func Apply(content string, hunks []Hunk) (string, error) {
	body := strings.TrimPrefix(content, patch.ByteOrderMark)
	mark, lineEnd := content[:len(content)-len(body)], patch.WithLineEndsOf(body, "\n")
	lacksEnd := body != "" && !strings.HasSuffix(body, "\n")
	if lacksEnd {
		body += lineEnd
	}
	rest := slices.Collect(strings.Lines(body))
	var done []string
	total := len(rest)
	for _, hunk := range hunks {
		at, err := hunk.place(rest, total-len(rest))
		if err != nil {
			return "", err
		}
		done, rest = append(done, rest[:at]...), rest[at:]
		for _, line := range hunk.Lines {
			switch line[0] {
			case '+':
				done = append(done, line[1:]+lineEnd)
			case '-':
				rest = rest[1:]
			default:
				done, rest = append(done, rest[0]), rest[1:]
			}
		}
	}
	body = strings.Join(append(done, rest...), "")
	if lacksEnd {
		body = strings.TrimSuffix(body, lineEnd)
	}
	return mark + body, nil
}

// place gives the index of the line at which the hunk starts, among lines that follow the first skipped ones.
func (h Hunk) place(lines []string, skipped int) (int, error) {
	if h.IsUnanchored {
		return h.placeByLine(lines, slices.Collect(strings.Lines(h.Old())), skipped)
	}
	from := 0
	for _, anchor := range h.Anchors {
		at := find(lines[from:], []string{anchor})
		if at < 0 { // models often give only the start of a long signature
			at = slices.IndexFunc(lines[from:], func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), anchor) })
		}
		if at < 0 {
			return 0, &MissError{anchor}
		}
		from += at + 1
	}
	old := slices.Collect(strings.Lines(h.Old()))
	switch {
	case len(old) == 0 && (from == 0 || h.AtEnd):
		return len(lines), nil
	case len(old) == 0:
		return from, nil
	case h.AtEnd && len(old) <= len(lines) && find(lines[len(lines)-len(old):], old) == 0:
		return len(lines) - len(old), nil
	}
	from = max(from-1, 0) // the anchor may be the hunk's own first line
	at := find(lines[from:], old)
	if at < 0 {
		return 0, &MissError{h.Old()}
	}
	return from + at, nil
}

// find prefers an exact match to one that differs in the spaces at the ends of lines, and that to one that differs in indentation.
func find(lines, wanted []string) int {
	for _, trim := range []func(string) string{
		func(line string) string { return strings.TrimRight(line, "\r\n") },
		func(line string) string { return strings.TrimRight(line, " \t\r\n") },
		strings.TrimSpace,
	} {
		for at := 0; at+len(wanted) <= len(lines); at++ {
			if slices.EqualFunc(lines[at:at+len(wanted)], wanted, func(a, b string) bool { return trim(a) == trim(b) }) {
				return at
			}
		}
	}
	return -1
}
