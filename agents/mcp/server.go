package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"teamtui/internal/locale"
	"teamtui/internal/settings"
)

const maxListed = 2000

var errClosed = errors.New("teamtui is closing")

// server is one definition through all its restarts. The pool's lock guards the fields that change.
type server struct {
	pool       *Pool
	definition settings.MCPServer
	// first gives the tools for good. A list that changed would spoil the provider's prompt
	// cache, and a server that failed to start would hold up every turn.
	first, current *connection
}

func (s *server) is(definition settings.MCPServer) bool {
	return s.definition.File == definition.File && s.definition.Fingerprint() == definition.Fingerprint()
}

// connection is one run of a server.
type connection struct {
	// ready is closed when the start has ended, and the fields down to err are set.
	ready   chan struct{}
	launch  settings.MCPLaunch
	process *process // nil over HTTP
	session *sdk.ClientSession
	tools   []tool
	err     error

	life  context.Context
	end   context.CancelFunc
	calls int
}

func (s *server) list(ctx context.Context) ([]tool, error) {
	s.pool.mu.Lock()
	if s.first == nil {
		s.first = s.connection()
	}
	c := s.first
	s.pool.mu.Unlock()
	if err := c.await(ctx); err != nil {
		return nil, err
	}
	return c.tools, nil
}

func (c *connection) await(ctx context.Context) error {
	select {
	case <-c.ready:
		return c.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// connection returns the running connection, or starts one. The caller holds the lock.
func (s *server) connection() *connection {
	if s.current != nil && s.current.life.Err() == nil {
		return s.current
	}
	c := &connection{ready: make(chan struct{})}
	c.life, c.end = context.WithCancel(s.pool.life)
	if c.life.Err() != nil {
		c.err = errClosed
		close(c.ready)
		return c
	}
	s.current = c
	s.pool.running.Go(func() { s.run(c) })
	return c
}

// borrow returns a connection for one call. Giving it back as unfit makes the next call start another.
func (s *server) borrow() (c *connection, giveBack func(unfit bool)) {
	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	c = s.connection()
	c.calls++
	return c, func(unfit bool) {
		s.pool.mu.Lock()
		defer s.pool.mu.Unlock()
		if c.calls--; unfit || s.current != c {
			s.retire(c)
		}
	}
}

// retire gives a connection no more calls, and ends it once those under way are over. The caller holds the lock.
func (s *server) retire(c *connection) {
	if s.current == c {
		s.current = nil
	}
	if c != nil && c.calls == 0 {
		c.end()
	}
}

// run owns a connection from its start to the end of its last process.
func (s *server) run(c *connection) {
	if err := s.start(c); err != nil {
		c.end()
		c.err = c.explain(fmt.Sprintf("the MCP server %q did not start", s.definition.Name), err)
	}
	close(c.ready)
	if c.session != nil {
		go func() {
			_ = c.session.Wait()
			c.end()
		}()
	}
	<-c.life.Done()
	if c.process != nil {
		c.process.stop()
	}
	if c.session != nil {
		_ = c.session.Close()
	}
}

func (s *server) start(c *connection) (err error) {
	if c.launch, err = s.pool.settings.Launch(s.definition); err != nil {
		return err
	}
	var transport sdk.Transport
	if s.definition.Type == settings.MCPStdio {
		if c.process, err = startProcess(c.life, c.launch, s.pool.settings.Secrets); err != nil {
			return err
		}
		transport = c.process.transport
	} else {
		transport = webTransport(s.definition.Type, c.launch)
	}

	// An SSE stream lives as long as the context that opened it, so the limit cannot be a deadline on it.
	limit := max(c.launch.Timeout, s.pool.startTimeout)
	timer := time.AfterFunc(limit, c.end)
	// No capabilities: a server may not ask for the model, the human or the workspace's path.
	client := sdk.NewClient(&sdk.Implementation{Name: "teamtui", Version: "1"}, &sdk.ClientOptions{
		Capabilities: &sdk.ClientCapabilities{}, MultiRoundTrip: &sdk.MultiRoundTripOptions{Disabled: true},
	})
	if c.session, err = client.Connect(c.life, transport, nil); err == nil {
		err = s.readTools(c)
	}
	if !timer.Stop() {
		return locale.Errorf("it gave no answer in %s", limit)
	}
	return err
}

func (s *server) readTools(c *connection) error {
	if offers := c.session.InitializeResult().Capabilities; offers != nil && offers.Tools == nil {
		return nil
	}
	for listed, err := range c.session.Tools(c.life, nil) {
		if err != nil {
			return err
		}
		if len(c.tools) == maxListed {
			return locale.Errorf("it lists more than %d tools", maxListed)
		}
		c.tools = append(c.tools, newTool(s, listed))
	}
	slices.SortStableFunc(c.tools, func(a, b tool) int { return cmp.Compare(a.ownName, b.ownName) })
	return nil
}

// explain adds what the process last printed, and takes out what may be a key.
func (c *connection) explain(what string, cause error) error {
	text := cause.Error()
	if c.process != nil {
		if c.life.Err() != nil {
			c.process.stop() // Its last words may still be in the pipe.
		}
		text += c.process.lastWords()
	}
	if address := c.launch.URL; address != nil && address.Host != "" {
		text = strings.ReplaceAll(text, address.String(), address.Scheme+"://"+address.Host)
	}
	if c.launch.Mask != nil {
		text = c.launch.Mask.Replace(text)
	}
	return errors.New(bound(what+": "+text, maxText))
}
