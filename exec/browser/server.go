package browser

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"teamtui/exec/sandbox"
	"teamtui/exec/script"
)

const (
	serverPatience = 20 * time.Second
	portsSettle    = 300 * time.Millisecond // a server may open several
)

// server is the state of Options.Server.
type server struct {
	log tail

	mu       sync.Mutex
	ports    []sandbox.Forward
	changed  time.Time
	hasEnded bool
}

// serverScript prints a NUL when the script has ended. A program that opens a browser of its own gets one that does nothing.
func serverScript(server string) string {
	return "( set -e; export BROWSER=true PYTHONUNBUFFERED=1; eval " + script.Literal(server) + ` ); printf '\0'`
}

func (s *server) listens(ports []sandbox.Forward) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ports, s.changed = ports, time.Now()
}

func (s *server) follow(output io.Reader) {
	for buffer := make([]byte, 32<<10); ; {
		n, err := output.Read(buffer)
		text, _, isOver := bytes.Cut(buffer[:n], []byte{0})
		_, _ = s.log.Write(text) // which never fails
		if isOver || err != nil {
			s.mu.Lock()
			s.hasEnded = true
			s.mu.Unlock()
		}
		if err != nil {
			return
		}
	}
}

// Listening waits until Options.Server listens on the given ports, or on any, and returns all that it has.
func (b *Browser) Listening(wanted ...int) ([]sandbox.Forward, error) {
	s := &b.server
	for started := time.Now(); b.life.Err() == nil; time.Sleep(pollPause) {
		s.mu.Lock()
		ports, changed, hasEnded := s.ports, s.changed, s.hasEnded
		s.mu.Unlock()
		isMissing := func(port int) bool {
			return !slices.ContainsFunc(ports, func(f sandbox.Forward) bool { return f.Port == port })
		}
		isReady := len(ports) > 0 && !slices.ContainsFunc(wanted, isMissing)
		isSteady := len(ports) > 0 && time.Since(changed) > portsSettle
		switch {
		case isReady && (isSteady || len(wanted) > 0):
			return ports, nil
		case isReady:
		case hasEnded && s.log.lastWords() == "":
			return nil, errors.New("it ended before it listened")
		case hasEnded:
			return nil, fmt.Errorf("it ended before it listened: %s", s.log.lastWords())
		case isSteady && time.Since(changed) > b.options.Patience:
			return nil, fmt.Errorf("it listens on another port, %d", ports[0].Port)
		case time.Since(started) > serverPatience:
			return nil, fmt.Errorf("it did not listen within %s", serverPatience)
		}
	}
	return nil, b.life.Err()
}

// ServerOutput is the end of what Options.Server has printed.
func (b *Browser) ServerOutput() string { return b.server.log.String() }

// ServerError is the line of that which most likely names a failure.
func (b *Browser) ServerError() string { return b.server.log.lastWords() }
