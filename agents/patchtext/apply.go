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

// Apply makes the changes in order, each at its line or else the first place that fits. Lines that stay keep their bytes.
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
		if err == nil {
			err = hunk.checkIndentation(rest[at:])
		}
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
	from, err := h.afterAnchors(lines)
	if err != nil {
		return 0, err
	}
	old := slices.Collect(strings.Lines(h.Old()))
	switch {
	case h.AtEnd && len(old) <= len(lines) && find(lines[len(lines)-len(old):], old) == 0:
		return len(lines) - len(old), nil
	case len(old) == 0 && h.Line > 0:
		return min(max(h.Line-1-skipped, from), len(lines)), nil
	case len(old) == 0 && from == 0:
		return len(lines), nil
	case len(old) == 0:
		return from, nil
	}
	from = max(from-1, 0) // the anchor may be the hunk's own first line
	at, err := h.choose(lines[from:], old, skipped+from)
	return from + at, err
}

// afterAnchors gives the index of the line after the last anchor, or 0 if there is none.
func (h Hunk) afterAnchors(lines []string) (from int, err error) {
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
	return from, nil
}

// choose picks among the places that have the old lines. Models miscount, so a number counts only where they fit.
func (h Hunk) choose(lines, old []string, skipped int) (int, error) {
	first := find(lines, old)
	if first < 0 {
		return 0, &MissError{h.Old()}
	}
	if wanted := h.Line - 1 - skipped; standsAt(lines, old, wanted) {
		return wanted, nil
	}
	mustBeAlone := h.IsUnanchored || h.Line > 0 && len(h.Anchors) == 0
	if next := find(lines[first+1:], old); mustBeAlone && next >= 0 && slices.Equal(lines[first+1+next:][:len(old)], lines[first:][:len(old)]) {
		return 0, fmt.Errorf("the lines %.200q are in the file more than once; give more of the lines around them", h.Old())
	}
	return first, nil
}

func standsAt(lines, wanted []string, at int) bool {
	return at >= 0 && at+len(wanted) <= len(lines) && find(lines[at:at+len(wanted)], wanted) == 0
}

// checkIndentation refuses to add lines among ones that the hunk indents otherwise than the file, as they would be wrong too.
func (h Hunk) checkIndentation(lines []string) error {
	if !slices.ContainsFunc(h.Lines, func(line string) bool { return line[0] == '+' }) {
		return nil
	}
	for i, line := range slices.Collect(strings.Lines(h.Old())) {
		if has, given := strings.TrimRight(lines[i], " \t\r\n"), strings.TrimRight(line, " \t\r\n"); has != given {
			return fmt.Errorf("the file has %.200q where the patch has %.200q; indent every line as the file does, after its space, - or +", has, given)
		}
	}
	return nil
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
