package window

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/sys/unix"

	"teamtui/internal/lazy"
)

const (
	// No hand types two keys this close together.
	burstGap = 3 * time.Millisecond
	// The parts of one long paste may come this far apart, as over SSH.
	pasteGap = 100 * time.Millisecond

	pasteStart, pasteEnd = ansi.BracketedPasteStart, ansi.BracketedPasteEnd
)

// notText matches a key that types nothing, or a report of the terminal's. Colours are left out, since only pasted text has them.
var notText = lazy.Regexp(`\x1b(?:\[[0-?]*[ -/]*[@-ln-~]|\[<[0-9;]*m|O.|[\]P_][^\a\x1b]*(?:\a|\x1b\\)|[^\[]|$)|[\x00-\x08\x0b\x0e-\x1a\x1c-\x1f\x7f]`)

// keyboard is the terminal's input, with marks put around a paste that came without them.
// Otherwise each line's end would be Enter, and at a gate each letter an order.
type keyboard struct {
	*os.File
	lastRead time.Time
	tail     []byte // of the last read, in case a mark is cut in two
	marked   bool   // the terminal has begun a paste, and will end it
	unmarked bool   // the keyboard has begun one
}

// Read holds nothing back for a later call, because its caller waits on the file before each.
func (k *keyboard) Read(p []byte) (int, error) {
	room := len(p) - len(pasteStart) - len(pasteEnd) - utf8.UTFMax
	if room < 2 {
		return k.File.Read(p)
	}
	n, err := k.File.Read(p[:room/2])
	inBurst := n > 1 || time.Since(k.lastRead) < burstGap
	// Only what follows the end of a line tells it from Enter.
	for err == nil && inBurst && n < room && isLineEnd(p[n-1]) && k.hasMore(burstGap) {
		var more int
		more, err = k.File.Read(p[n:room])
		n += more
	}
	// The terminal library drops a letter that is cut in two by the end of a read.
	for err == nil && endsInMidLetter(p[:n]) && n < room+utf8.UTFMax && k.hasMore(pasteGap) {
		var more int
		more, err = k.File.Read(p[n : n+1])
		n += more
	}
	k.lastRead = time.Now()
	if isMarked := k.isMarked(p[:n]); !k.unmarked && (isMarked || !bytes.ContainsAny(p[:n], "\r\n")) {
		return n, err
	}
	return copy(p, k.withMarks(p[:n])), err
}

// isMarked reports whether any of the input is part of a paste that the terminal marks itself.
func (k *keyboard) isMarked(input []byte) bool {
	was, seen := k.marked, slices.Concat(k.tail, input)
	start, end := bytes.LastIndex(seen, []byte(pasteStart)), bytes.LastIndex(seen, []byte(pasteEnd))
	if start != end {
		k.marked = start > end
	}
	k.tail = seen[max(len(seen)-len(pasteStart)+1, 0):]
	return was || start >= 0
}

func (k *keyboard) withMarks(input []byte) []byte {
	from, to, opening := 0, 0, ""
	for i, run := range textRuns(input) {
		switch goesOn := k.unmarked && i == 0; {
		case !goesOn && !hasSeveralLines(input[run[0]:run[1]]):
			continue
		case !k.unmarked:
			from, opening, k.unmarked = run[0], pasteStart, true
		}
		to = run[1]
	}
	if !k.unmarked {
		return input
	}
	closing := ""
	if to < len(input) || !k.hasMore(pasteGap) {
		closing, k.unmarked = pasteEnd, false
	}
	return slices.Concat(input[:from], []byte(opening), input[from:to], []byte(closing), input[to:])
}

// textRuns gives the start and end of each stretch between the keys that type nothing.
func textRuns(input []byte) (runs [][2]int) {
	start := 0
	for _, key := range notText().FindAllIndex(input, -1) {
		runs, start = append(runs, [2]int{start, key[0]}), key[1]
	}
	return append(runs, [2]int{start, len(input)})
}

// hasSeveralLines reports whether text follows the end of a line. Lines ended by Ctrl-J and then sent with Enter were typed.
func hasSeveralLines(text []byte) bool {
	ends := "\r\n"
	if bytes.HasSuffix(text, []byte("\r")) {
		ends = "\r"
	}
	return bytes.ContainsAny(bytes.TrimRight(text, " \t\r\n"), ends)
}

func endsInMidLetter(input []byte) bool {
	for i, b := range slices.Backward(input) {
		if utf8.RuneStart(b) {
			return !utf8.FullRune(input[i:])
		}
	}
	return false
}

func isLineEnd(b byte) bool { return b == '\r' || b == '\n' }

// hasMore waits for input. It uses select, because poll does not work on a terminal of macOS.
func (k *keyboard) hasMore(within time.Duration) bool {
	for fd := int(k.Fd()); ; {
		var files unix.FdSet
		files.Set(fd)
		timeout := unix.NsecToTimeval(within.Nanoseconds())
		if n, err := unix.Select(fd+1, &files, nil, nil, &timeout); !errors.Is(err, unix.EINTR) {
			return err == nil && n > 0
		}
	}
}
