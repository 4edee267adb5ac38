package markdown

import (
	"strings"
	"unicode/utf8"

	"teamtui/ui/markdown/styled"
	"teamtui/ui/mermaid"
)

const (
	codeChunkLines  = 8 // the last chunk is lexed again at each frame of a stream
	proseChunkLines = 128
	chunkBytes      = 4 << 10 // a chunk this large takes no more lines
	largestChunk    = 8 << 10 // a larger one is not parsed, and a longer line is split
	codeIndent      = 4
)

type kind int

const (
	proseText kind = iota + 1
	verbatim
	fenceHeader
	fencedCode
)

// A chunk is a run of lines that can be drawn by itself. It holds offsets, so
// that it keeps no earlier copy of a growing text alive.
type chunk struct {
	kind       kind
	start, end int
	lines      int
	indent     int  // of its first line; no later line of prose has less
	spaced     bool // a blank line comes before it
	inList     bool
	fence      *fence
	closed     bool // its fence ends with it
}

func (c chunk) full(lines int) bool { return c.lines >= lines || c.end-c.start >= chunkBytes }

func (c chunk) fullOfCode() bool {
	if c.fence.isDiagram() {
		return c.end-c.start >= mermaid.LargestSource
	}
	return c.full(codeChunkLines)
}

// splitter cuts text into chunks in one pass, and never looks ahead. It reads
// fences itself because Markdown's own rule misreads nested ones. A copy can
// read on without disturbing the original.
type splitter struct {
	offset   int
	finished []chunk
	last     chunk

	fence      *fence // the open one
	innerDepth int    // fences open within it
	afterBlank bool
	inList     bool
	midLine    bool // within a line too long for one chunk
}

func (s *splitter) count() int {
	if s.last.kind == 0 {
		return 0
	}
	return len(s.finished) + 1
}

func (s *splitter) chunk(i int) chunk {
	if i == len(s.finished) {
		return s.last
	}
	return s.finished[i]
}

// readFinished reads the lines of text that nothing appended can change.
func (s *splitter) readFinished(text string) {
	for {
		rest := text[s.offset:]
		size := strings.IndexByte(rest[:min(len(rest), largestChunk+utf8.UTFMax)], '\n') + 1
		if size == 0 {
			if len(rest) < largestChunk+utf8.UTFMax {
				return
			}
			size = largestChunk + utf8.UTFMax - 1
			for size > largestChunk && !utf8.RuneStart(rest[size]) {
				size--
			}
		}
		s.read(rest[:size])
	}
}

func (s *splitter) read(line string) {
	switch {
	case s.fence != nil:
		s.readCode(line)
	case s.midLine:
		s.begin(chunk{kind: verbatim})
		s.extend(line)
	default:
		s.readProse(line)
	}
	s.offset += len(line)
	s.midLine = !strings.HasSuffix(line, "\n")
}

func (s *splitter) begin(c chunk) {
	if s.last.kind != 0 {
		s.finished = append(s.finished, s.last)
		c.spaced = s.afterBlank
	}
	c.start, c.end = s.offset, s.offset
	s.last, s.afterBlank = c, false
}

func (s *splitter) extend(line string) {
	s.last.end += len(line)
	s.last.lines++
}

func (s *splitter) readProse(line string) {
	indent, body := splitIndent(line)
	if body == "" {
		s.afterBlank = true
		return
	}
	item := afterListMark(body)
	wasInList := s.inList
	s.inList = item != body || s.inList && (indent > 0 || !s.afterBlank)

	marks, info := splitFence(item)
	if marks != "" && (marks[0] == '~' || !strings.Contains(info, "`")) {
		lead, _, _ := strings.Cut(line, marks)
		s.fence, s.innerDepth = newFence(lead, marks, info, s.count()+1), 0
		s.begin(chunk{kind: fenceHeader, fence: s.fence})
		return
	}
	// Each item is a chunk, so that a streaming list draws only its last one again.
	startsItem := item != body && (indent < codeIndent || s.last.inList)
	// A line that began like a fence already has a chunk, and keeps it.
	if marks != "" || startsItem || !s.continuesChunk(indent) {
		c := chunk{kind: proseText, indent: indent, inList: s.inList}
		if indent >= codeIndent && !wasInList {
			c = chunk{kind: verbatim, indent: indent}
		}
		s.begin(c)
	}
	s.extend(line)
}

func (s *splitter) continuesChunk(indent int) bool {
	isText := s.last.kind == proseText || s.last.kind == verbatim
	return isText && !s.afterBlank && indent >= s.last.indent && !s.last.full(proseChunkLines)
}

func (s *splitter) readCode(line string) {
	if s.last.kind != fencedCode || s.last.fullOfCode() {
		s.begin(chunk{kind: fencedCode, fence: s.fence})
	}
	indent, body := splitIndent(line)
	marks, info := splitFence(body)
	if !s.midLine && strings.HasPrefix(marks, s.fence.marks) && indent < s.fence.indent+codeIndent {
		switch {
		case info != "":
			if marks == s.fence.marks && !strings.Contains(info, "`") {
				s.innerDepth++
			}
		case s.innerDepth > 0 && marks == s.fence.marks:
			s.innerDepth--
		default:
			s.fence, s.last.closed = nil, true
			return
		}
	}
	s.extend(line)
}

// splitIndent returns the width of a line's indent, and the rest without its line end.
func splitIndent(line string) (indent int, body string) {
	body = strings.TrimLeft(line, " \t")
	for _, c := range line[:len(line)-len(body)] {
		if c == '\t' {
			indent += styled.TabWidth - indent%styled.TabWidth
		} else {
			indent++
		}
	}
	return indent, strings.TrimSuffix(strings.TrimSuffix(body, "\n"), "\r")
}

// afterListMark returns body without its leading "- " or "1. ", if it has one.
func afterListMark(body string) string {
	rest, marks := strings.TrimLeft(body, "0123456789"), ".)"
	if rest == body {
		marks = "-*+"
	}
	if len(rest) < 2 || strings.IndexByte(marks, rest[0]) < 0 || rest[1] != ' ' {
		return body
	}
	return strings.TrimLeft(rest[1:], " ")
}

// splitFence returns the fence marks that start body, if any, and what follows them.
func splitFence(body string) (marks, info string) {
	if !strings.HasPrefix(body, "```") && !strings.HasPrefix(body, "~~~") {
		return "", ""
	}
	info = strings.TrimLeft(body, body[:1])
	return body[:len(body)-len(info)], strings.Trim(info, " \t")
}
