package terminal

import (
	"bytes"
	"fmt"
)

const (
	headBytes = 16 << 10
	tailBytes = 48 << 10
	// A cut moves up to this far to fall between lines.
	cutSlack = 512
)

// excerpt keeps the start and the end of a text of any length.
type excerpt struct {
	head, tail []byte
	total      int64
}

func (e *excerpt) add(text []byte) {
	e.total += int64(len(text))
	n := min(headBytes-len(e.head), len(text))
	e.head = append(e.head, text[:n]...)
	e.tail = append(e.tail, text[n:]...)
	if len(e.tail) > 4*tailBytes {
		e.tail = append(e.tail[:0], e.tail[len(e.tail)-tailBytes:]...)
	}
}

func (e *excerpt) String() string {
	if e.total <= headBytes+tailBytes {
		return string(e.head) + string(e.tail)
	}
	head, tail := e.head, e.tail[len(e.tail)-tailBytes:]
	if i := bytes.LastIndexByte(head, '\n'); i >= len(head)-cutSlack {
		head = head[:i+1]
	}
	if i := bytes.IndexByte(tail[:cutSlack], '\n'); i >= 0 {
		tail = tail[i+1:]
	}
	head, tail = bytes.ToValidUTF8(head, nil), bytes.ToValidUTF8(tail, nil)
	omitted := e.total - int64(len(head)+len(tail))
	return fmt.Sprintf("%s\n[… %d bytes left out …]\n%s", bytes.TrimSuffix(head, []byte("\n")), omitted, tail)
}
