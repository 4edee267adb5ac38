package browser

import (
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"

	"teamtui/internal/phrase"
)

const maxTail = 4 << 10

// tail keeps the end of what a process prints. It is safe for concurrent use.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(more []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, more...)
	if extra := len(t.text) - maxTail; extra > 0 {
		// In whole lines, since half a secret would escape being masked.
		_, rest, _ := strings.Cut(string(t.text[extra:]), "\n")
		t.text = append(t.text[:0], rest...)
	}
	return len(more), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(ansi.Strip(strings.ToValidUTF8(string(t.text), "")))
}

// lastWords is the line that most likely says why the process ended.
func (t *tail) lastWords() string {
	lines := strings.Split(t.String(), "\n")
	last := lines[len(lines)-1]
	for _, line := range lines {
		if strings.Contains(line, "FATAL") || strings.Contains(line, "Error:") {
			last = line
		}
	}
	return phrase.FirstLine(last, maxLine)
}
