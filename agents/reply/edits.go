package reply

import (
	"strings"

	"teamtui/internal/lazy"
)

var (
	searchMarker  = lazy.Regexp(`^<{5,9} ?(?:SEARCH|ORIGINAL)$`)
	dividerMarker = lazy.Regexp(`^={7}$`)
	replaceMarker = lazy.Regexp(`^>{5,9} ?(?:REPLACE|UPDATED)$`)
)

func isSearchMarker(line string) bool {
	return strings.HasPrefix(line, "<<") && searchMarker().MatchString(line)
}

// hunk is one edit: its path and the lines of its three markers.
type hunk struct {
	path                     string
	search, divider, replace int
}

// startsHunk reports whether line i is a SEARCH marker, or a path above one.
func (p page) startsHunk(i int) bool {
	return isSearchMarker(p.text(i)) || isSearchMarker(p.text(i+1)) && p.hunkPath(i) != ""
}

func (p page) hunkPath(i int) string {
	if name := labelPath(p.text(i)); name != "" {
		return name
	}
	return p.commentPath(i - 1)
}

func (p page) unfencedEdits(search int) block {
	b := block{kind: editBlock, first: search, open: search}
	if above := p.above(search); strings.HasPrefix(p.text(above), "<source>") {
		b.first = above
	}
	above := p.above(b.first)
	if b.path = labelPath(p.text(above)); b.path != "" {
		b.first = above
	}
	return b
}

// readHunks finds the edits of a block, and its end. A fence between the
// markers is part of the edit.
func (p page) readHunks(b *block) {
	fenced := b.fence.size > 0
	i, path := b.open, b.path
	if fenced {
		i = p.below(i)
	}
	for ; p.startsHunk(i); i = p.below(b.close) {
		if !isSearchMarker(p.text(i)) {
			path = p.hunkPath(i)
			i++
		}
		h := hunk{path: path, search: i}
		if b.close, b.ending = p.findMarkers(&h); b.ending != closed {
			return
		}
		b.hunks = append(b.hunks, h)
	}
	f, ok := p.fenceAt(i)
	switch {
	case fenced && ok && f.info == "", !fenced && p.text(i) == "</source>":
		b.close = i
	case fenced && i == len(p.lines):
		b.close, b.ending = i, cutOff
	case fenced:
		b.close, b.ending = i, unclear
	}
}

// findMarkers returns the line of a hunk's last marker. The divider stays 0
// unless there is exactly one.
func (p page) findMarkers(h *hunk) (int, ending) {
	dividers := 0
	for i := h.search + 1; i < len(p.lines); i++ {
		switch line := p.text(i); {
		case isSearchMarker(line):
			return i, unclear
		case dividerMarker().MatchString(line):
			h.divider = i
			dividers++
		case replaceMarker().MatchString(line):
			if h.replace = i; dividers != 1 {
				h.divider = 0
			}
			return i, closed
		}
	}
	return len(p.lines), cutOff
}

func (r *reader) takeEdits(b block) {
	if b.ending == cutOff {
		r.endsInside(b, editForm)
		return
	}
	var edits []Edit
	for _, h := range b.hunks {
		if h.divider == 0 {
			r.ambiguous("The edit at line %d needs exactly one ======= line; %s.", h.search+1, editForm)
			return
		}
		margin := indentOf(r.lines[h.search])
		e := Edit{h.path, r.join(h.search+1, h.divider, margin), r.join(h.divider+1, h.replace, margin)}
		elidedBefore, _ := gaps(e.Old, isDocument(e.Path))
		elided, _ := gaps(e.New, isDocument(e.Path))
		switch {
		case placeholderPath().MatchString(e.Path) || b.rival != "":
			r.ambiguous("The edit at line %d does not name one real file; %s.", h.search+1, editForm)
		case isBlank(e.Old):
			r.ambiguous("An edit of %q has nothing to search for; give the old lines, or %s.", e.Path, fileForm)
		case elided != elidedBefore && elided != "":
			r.problem("An edit of %q leaves code out at %.80q, so it was not taken; write the new lines in full.", e.Path, elided)
			return
		}
		edits = append(edits, e)
	}
	r.Edits = append(r.Edits, edits...)
	r.remove(b)
}
