// Package keyring keeps secrets in the system's keyring: the Secret Service on
// Linux, the login keychain on macOS.
//
// It never starts a session bus, and each call returns when its context ends,
// even while the keyring is still asking the user to unlock it.
package keyring

import (
	"context"
	"errors"
	"runtime"
	"sync"

	"github.com/godbus/dbus/v5"
	system "github.com/zalando/go-keyring"
)

const service = "teamtui"

// ErrNotFound means that the keyring answered, and has no such item.
var ErrNotFound = system.ErrNotFound

// A call is a request that goes on when its caller stops waiting, since the library cannot cancel one.
type call struct {
	done   chan struct{}
	secret string
	err    error
}

func (c *call) run(request func() (string, error)) {
	defer close(c.done)
	if c.err = findBus(); c.err == nil {
		c.secret, c.err = request()
	}
}

func (c *call) wait(ctx context.Context) (string, error) {
	select {
	case <-c.done:
		return c.secret, c.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// findBus comes before each request, which would otherwise run dbus-launch where there is no bus.
func findBus() error {
	if runtime.GOOS == "darwin" {
		return nil
	}
	bus, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return err
	}
	return bus.Close()
}

// reads holds each item's *call unless it failed, so that the user is asked to unlock it only once.
var reads sync.Map

// Get returns an item's secret.
func Get(ctx context.Context, item string) (string, error) {
	read, begun := reads.LoadOrStore(item, &call{done: make(chan struct{})})
	c := read.(*call)
	if !begun {
		go c.run(func() (string, error) { return system.Get(service, item) })
	}
	secret, err := c.wait(ctx)
	if err != nil && !errors.Is(err, ctx.Err()) {
		reads.CompareAndDelete(item, c)
	}
	return secret, err
}

// Set stores an item's secret, and succeeds only if it can be read back.
func Set(ctx context.Context, item, secret string) error {
	c := &call{done: make(chan struct{})}
	go c.run(func() (string, error) { return "", system.Set(service, item, secret) })
	if _, err := c.wait(ctx); err != nil {
		return err
	}
	reads.Delete(item)
	kept, err := Get(ctx, item)
	if err == nil && kept != secret {
		return ErrNotFound
	}
	return err
}
