package reply

import "strings"

// findClose returns the line that closes a block. Models nest three backticks
// inside three, so the first bare fence is not always that line. For a block
// that does not close, the line is the first that is no longer part of it.
func (p page) findClose(b block) (int, ending) {
	document := isDocument(b.path) || b.path == "" && isMarkdown(b.lang)
	python := !b.literal && b.kind == fileBlock && extension(b.path) == "py"
	quote := "" // the Python string that is open
	for i := b.open + 1; i < len(p.lines); i++ {
		f, ok := p.fenceAt(i)
		switch {
		case !ok || !b.fence.rivals(f):
			if python {
				quote = openString(p.lines[i], quote)
			}
		case b.literal:
			return i, closed
		case f.info != "" && p.interrupts(b, i, f):
			return i, unclear
		case quote != "":
		case f.info != "" && b.kind == proseBlock && !document:
		case f.info != "" || document && p.looksOpening(b, i):
			end, how := p.skipNested(b, i, f)
			if how != closed {
				return end, how
			}
			i = end
		case b.kind != proseBlock && !p.restAgrees(b, i, document):
			return i + 1, unclear
		default:
			return i, closed
		}
	}
	return len(p.lines), cutOff
}

// interrupts reports whether the fence at line i starts the next file or
// command, which means that b may lack its close.
func (p page) interrupts(b block, i int, f fence) bool {
	next := p.opening(i, f)
	return next.explicit || next.kind != proseBlock && (b.kind != proseBlock || !isMarkdown(b.lang))
}

// skipNested returns the line that closes the inner block at line open.
func (p page) skipNested(b block, open int, inner fence) (int, ending) {
	for i := open + 1; i < len(p.lines); i++ {
		f, ok := p.fenceAt(i)
		if !ok || !inner.rivals(f) {
			continue
		}
		if b.kind == proseBlock && f.info == "" {
			return i, closed
		}
		if f.info != "" || inner.info == "" && p.looksOpening(b, i) {
			return i, unclear
		}
		return i, closed
	}
	return len(p.lines), cutOff
}

// restAgrees reports whether the fences between a likely close and the next
// file or command pair up as examples. If not, the close may be an inner fence.
func (p page) restAgrees(b block, end int, document bool) bool {
	sure := p.looksClosing(end)
	if sure && !document {
		return true
	}
	for i := end + 1; i < len(p.lines); i++ {
		f, ok := p.fenceAt(i)
		if !ok {
			continue
		}
		if p.opening(i, f).kind != proseBlock {
			return f.info != "" || !document || sure
		}
		if !b.fence.rivals(f) {
			continue
		}
		if f.info == "" && (!p.looksOpening(b, i) || document && !sure) {
			return false
		}
		var how ending
		if i, how = p.skipNested(b, i, f); how != closed {
			return f.info != ""
		}
	}
	return true
}

// looksOpening reports whether a bare fence is set off from the text above it
// and has content right below, as the start of an example has.
func (p page) looksOpening(b block, i int) bool {
	above := p.above(i)
	lead := strings.TrimRight(p.text(above), "*")
	announced := strings.HasSuffix(lead, ":") || strings.HasSuffix(lead, "：")
	if p.looksClosing(i) {
		return announced && b.fence.size == 3
	}
	return announced || above < i-1 || headingLevel(lead) > 0 && above > b.open+1
}

// looksClosing reports whether no content follows right below a bare fence.
func (p page) looksClosing(i int) bool {
	_, fenceFollows := p.fenceAt(i + 1)
	return fenceFollows || p.text(i+1) == "" || headingLevel(p.text(i+1)) > 1
}

// openString returns the triple quote that is open after a line of Python,
// given the one that was open before it.
func openString(line, quote string) string {
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\':
			i++
		case quote != "":
			if strings.HasPrefix(line[i:], quote) {
				i += len(quote) - 1
				quote = ""
			}
		case c == '#':
			return ""
		case strings.HasPrefix(line[i:], `"""`) || strings.HasPrefix(line[i:], "'''"):
			quote = line[i : i+3]
			i += 2
		case c == '"' || c == '\'':
			quote = line[i : i+1]
		}
	}
	if len(quote) == 1 {
		return ""
	}
	return quote
}
