package profile

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A text file is read whole up to wholeLimit. Of a larger one, the head and evenly spread windows are read.
const (
	wholeLimit = 4 << 20
	headSize   = 512 << 10
	windowSize = 16 << 10
	windows    = 96
)

// A sample is what was read of a text file.
type sample struct {
	head string
	// windows follow the head, and hold whole lines. They are nil if the head is the whole file.
	windows []string
	// length is that of the whole text in UTF-8, estimated if the file is in UTF-16.
	length float64
	// encoding is Python's name for what the byte order mark says, or "".
	encoding string
	garbled  bool
}

var byteOrderMarks = map[string]string{"\xef\xbb\xbf": "utf-8-sig", "\xff\xfe": "utf-16", "\xfe\xff": "utf-16"}

func readSample(file *io.SectionReader) (*sample, error) {
	size := file.Size()
	head := make([]byte, min(size, wholeLimit))
	if size > wholeLimit {
		head = head[:headSize]
	}
	if _, err := io.ReadFull(file, head); err != nil {
		return nil, err
	}
	s := &sample{}
	var mark []byte
	for prefix, name := range byteOrderMarks {
		if bytes.HasPrefix(head, []byte(prefix)) {
			mark, s.encoding = []byte(prefix), name
		}
	}
	s.head = decode(head)
	s.length = float64(size) * float64(len(s.head)) / float64(len(head))
	if strings.Contains(s.head, "\x00") {
		return nil, errors.New("it holds NUL bytes: it may be a workbook or an archive under the wrong name, UTF-16 without a byte order mark, or text that needs them removed")
	}
	if size > wholeLimit {
		s.head = cmp.Or(wholeLines(s.head), strings.ToValidUTF8(s.head, ""))
	}
	s.garbled = !utf8.ValidString(s.head)
	for i := int64(1); i <= windows && size > wholeLimit; i++ {
		start := (headSize + (size-headSize)*i/windows - windowSize) &^ 1 // UTF-16 has pairs of bytes.
		window := make([]byte, windowSize)
		if _, err := file.ReadAt(window, start); err != nil {
			return nil, err
		}
		_, text, _ := strings.Cut(decode(slices.Concat(mark, window)), "\n")
		text = wholeLines(text)
		s.windows, s.garbled = append(s.windows, text), s.garbled || !utf8.ValidString(text)
	}
	return s, nil
}

// decode follows a byte order mark, and otherwise leaves the bytes as they are.
func decode(raw []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), raw) // These decoders replace what is broken.
	if !bytes.Contains(text, []byte("\n")) {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n")) // As Excel for the Mac ends lines.
	}
	return string(text)
}

func wholeLines(text string) string { return text[:strings.LastIndexByte(text, '\n')+1] }

// newTable starts a table with what the file's encoding asks of pandas.
func (s *sample) newTable(function string) *table {
	t := &table{function: function, sampled: s.windows != nil}
	if s.encoding != "" {
		t.argument("encoding", strconv.Quote(s.encoding))
	}
	if s.garbled {
		t.note(`The file is not UTF-8, so some text here is garbled and the call needs its encoding: encoding="gb18030" is usual for Chinese Excel, "cp1252" for Western. Check that the text then reads well.`)
	}
	return t
}

// addWindows adds the rows that parse finds in each window, and estimates how many the file has.
// It goes by the windows alone if it can, since first rows are often shorter than the rest.
func (s *sample) addWindows(t *table, parse func(window string) (rows [][]string, length int)) {
	if s.windows == nil {
		return
	}
	inHead, length := len(t.rows), 0
	for _, window := range s.windows {
		rows, n := parse(window)
		t.rows, length = append(t.rows, rows...), length+n
	}
	t.count = int(s.length * float64(cmp.Or(len(t.rows)-inHead, inHead)) / float64(cmp.Or(length, len(s.head))))
}
