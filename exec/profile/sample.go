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

	"teamtui/internal/charset"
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
	// encoding is Python's name for it, or "" for plain UTF-8.
	encoding string
	// guessed says that no byte order mark told it, and broken that some bytes do not fit it.
	guessed, broken bool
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
	for i := int64(1); i <= windows && size > wholeLimit; i++ {
		start := (headSize + (size-headSize)*i/windows - windowSize) &^ 1 // UTF-16 has pairs of bytes.
		window := make([]byte, windowSize)
		if _, err := file.ReadAt(window, start); err != nil {
			return nil, err
		}
		_, text, _ := strings.Cut(decode(slices.Concat(mark, window)), "\n")
		s.windows = append(s.windows, wholeLines(text))
	}
	if all := s.head + strings.Join(s.windows, ""); !utf8.ValidString(all) {
		s.recode(all)
	}
	return s, nil
}

// recode turns a sample that is not UTF-8 into that, unless it only has a few stray bytes.
func (s *sample) recode(all string) {
	const lettersPerStray = 4
	var stray, letters int
	for _, r := range all {
		if r == utf8.RuneError {
			stray++
		} else if r >= utf8.RuneSelf {
			letters++
		}
	}
	from := unicode.UTF8
	if s.encoding == "" && letters < lettersPerStray*stray {
		from, s.encoding = charset.Guess([]byte(all))
		s.encoding, s.guessed = strings.ToLower(s.encoding), true
	}
	length := 0
	recode := func(text *string) {
		*text, _ = from.NewDecoder().String(*text) // These decoders replace what is broken.
		length, s.broken = length+len(*text), s.broken || strings.ContainsRune(*text, utf8.RuneError)
	}
	recode(&s.head)
	for i := range s.windows {
		recode(&s.windows[i])
	}
	// Chinese Windows has a euro sign of one byte, which Go reads and Python does not.
	s.broken = s.broken || s.encoding == "gb18030" && strings.Count(s.head+strings.Join(s.windows, ""), "€") > strings.Count(all, "\xa2\xe3")
	s.length *= float64(length) / float64(len(all))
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
	if s.guessed {
		t.note("The file is not UTF-8, so its encoding is a guess. If the text here does not read well, try another.")
	}
	if s.broken {
		t.argument("encoding_errors", `"replace"`)
		t.note("Some bytes are no text in this encoding, and are read as \uFFFD.")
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
