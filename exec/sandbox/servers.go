package sandbox

import (
	"encoding/json"
	"io"
	"os"
	"slices"
	"sync"
)

// servers tells every command of a Sandbox where the others listen.
type servers struct {
	mu       sync.Mutex
	commands []*member
}

// member is one command, from its making to its cleanup.
type member struct {
	isServer bool
	forwards []Forward
	changed  chan struct{}
}

func (s *Sandbox) serversFor(spec Spec) *servers {
	if spec.Alone {
		return &servers{}
	}
	return &s.servers
}

// others returns the ports of all servers but one, and whether any has none yet.
func (s *servers) others(self *member) (forwards []Forward, starting bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, m := range s.commands {
		if m != self && m.isServer {
			forwards, starting = append(forwards, m.forwards...), starting || len(m.forwards) == 0
		}
	}
	return forwards, starting
}

// publish reports whether the ports differ from those before.
func (s *servers) publish(self *member, forwards []Forward) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if slices.Equal(self.forwards, forwards) {
		return false
	}
	self.forwards = forwards
	for _, m := range s.commands {
		select {
		case m.changed <- struct{}{}:
		default:
		}
	}
	return true
}

// join keeps a supervisor informed through news, and takes a server's reports
// until they end. The returned function waits for that end.
func (s *servers) join(news, reports *os.File, serve func([]Forward), unlisted bool) (leave func()) {
	self := &member{isServer: serve != nil && !unlisted, changed: make(chan struct{}, 1)}
	self.changed <- struct{}{} // something may have changed since the plan was made
	s.mu.Lock()
	s.commands = append(s.commands, self)
	s.mu.Unlock()
	go func() {
		for range self.changed {
			forwards, _ := s.others(self)
			_ = json.NewEncoder(news).Encode(forwards) // fails only after cleanup
		}
	}()
	var reading sync.WaitGroup
	reading.Go(func() {
		announce := func(forwards []Forward) {
			if s.publish(self, forwards) {
				serve(slices.Clone(forwards))
			}
		}
		readForwards(reports, announce)
		announce(nil)
	})
	return func() {
		reading.Wait()
		s.mu.Lock()
		defer s.mu.Unlock()
		s.commands = slices.DeleteFunc(s.commands, func(m *member) bool { return m == self })
		close(self.changed)
	}
}

// readForwards hands on each list that crosses between teamtui and a supervisor.
func readForwards(pipe io.Reader, use func([]Forward)) {
	for decoder := json.NewDecoder(pipe); ; {
		var forwards []Forward
		if decoder.Decode(&forwards) != nil {
			return
		}
		use(forwards)
	}
}
