package drive

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"teamtui/exec/terminal"
)

const (
	pollPause = 10 * time.Millisecond
	// A program is at rest once it has had nothing to compute for so many looks in a row.
	calmLooks = 4
	// One that computes for longer than this at a stretch is taken never to rest, as a game may not.
	longestWork  = 3 * time.Second
	restlessRest = 100 * time.Millisecond
	// Patience does not run out while the program computes, up to this.
	longestPatience = time.Minute

	maxOutput  = 256 << 10
	maxHistory = 200 // lines above the screen
)

// program is one that runs.
type program struct {
	*terminal.Terminal
	ctx    context.Context
	pid    int
	output output

	isRestless bool
	inputs     int // that it has been given
	lastInput  int // how much it had printed before the last
}

func (p *program) noteInput() { p.inputs, p.lastInput = p.inputs+1, p.output.size() }

func (p *program) hasEnded() bool {
	select {
	case <-p.Done():
		return true
	default:
		return false
	}
}

// pause reports whether the program is still there afterwards.
func (p *program) pause(duration time.Duration) bool {
	select {
	case <-time.After(duration):
		return true
	case <-p.Done():
	case <-p.ctx.Done():
	}
	return false
}

// patiently waits until something holds. It counts only the time in which the program could have got there.
func (p *program) patiently(patience time.Duration, holds func() bool) bool {
	started := time.Now()
	for last := started; !holds(); last = time.Now() {
		if patience <= 0 || time.Since(started) > longestPatience || !p.pause(pollPause) {
			return false
		}
		if p.isRestless || !isBusy(p.pid) {
			patience -= time.Since(last)
		}
	}
	return true
}

// rest waits until the program has dealt with all that it was given.
func (p *program) rest() {
	longest := longestWork
	if p.isRestless {
		longest = restlessRest
	}
	for started, calm := time.Now(), 0; calm < calmLooks && p.pause(pollPause); {
		if calm++; isBusy(p.pid) {
			calm = 0
		}
		if time.Since(started) > longest {
			p.isRestless = true
			return
		}
	}
}

// linger also lets a program that is on its way out get there.
func (p *program) linger(duration time.Duration) {
	if p.pause(duration) {
		p.isRestless = false
		p.rest()
	}
}

// screen is plain, and begins with what has scrolled off.
func (p *program) screen() string {
	now := p.Screen(0)
	var lines []string
	for up := min(now.History, maxHistory); up > 0; up -= len(now.Lines) {
		page := p.Screen(up).Lines
		lines = append(lines, page[:min(up, len(page))]...)
	}
	return trimmed(ansi.Strip(strings.Join(append(lines, now.Lines...), "\n")))
}

func trimmed(screen string) string {
	lines := strings.Split(screen, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return strings.TrimRight(strings.Join(lines, "\n"), "\n")
}

// output is the end of what was printed. A full-screen program may wipe a trace off the screen, but not from here.
type output struct {
	mu      sync.Mutex
	end     []byte
	dropped int
}

func (o *output) add(more []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.end = append(o.end, more...); len(o.end) > 2*maxOutput {
		extra := len(o.end) - maxOutput
		o.end, o.dropped = append(o.end[:0], o.end[extra:]...), o.dropped+extra
	}
}

func (o *output) size() int {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.dropped + len(o.end)
}

// plain is the text from an earlier size on.
func (o *output) plain(from int) string {
	o.mu.Lock()
	defer o.mu.Unlock()
	text := strings.ToValidUTF8(string(o.end[max(from-o.dropped, 0):]), "")
	return strings.ReplaceAll(ansi.Strip(text), "\r", "")
}
