// Package ui is teamtui's screen.
package ui

import (
	"context"

	"teamtui/agents"
	"teamtui/internal/settings"
	"teamtui/session"
)

// Options says what Run shows.
type Options struct {
	Runner  *agents.Runner
	Request string // sent at once if not ""
	Label   string // shown in the header in place of the model's name
}

// Run shows the session until the human quits, ctx ends or the runner fails.
func Run(ctx context.Context, o Options) error { return nil }

// Pick lets the human choose a session. The id is "" if they cancel.
func Pick(ctx context.Context, summaries []session.Summary, theme string) (id string, err error) {
	return "", nil
}

// Choice is how SetUp ended.
type Choice int

// The ways in which SetUp ends.
const (
	Quit Choice = iota
	Proceed
	PlayDemo
)

// SetUp asks for what s lacks before a model can be called.
func SetUp(ctx context.Context, s settings.Settings) (Choice, error) { return Quit, nil }
