// Package settings finds the model endpoint and the user's preferences.
package settings

import (
	"errors"
	"time"
)

type Dirs struct{ Config, Data, Cache string }

func Locate() (Dirs, error) { return Dirs{}, errors.ErrUnsupported }

type Endpoint struct {
	BaseURL, Key, Model, KeySource string
	MaxTokens                      int
	ReasoningEffort                string
	NoTools                        bool
}

func (e Endpoint) Label() string { return e.Model }

type Settings struct {
	Dirs           Dirs
	Workspace      string
	Endpoint       Endpoint
	Theme          string
	CommandTimeout time.Duration
	AllowExposed   bool
	Secrets        []string
}

var ErrNoKey = errors.New("no key")

type UnconfirmedError struct{ Address string }

func (e *UnconfirmedError) Error() string                { return e.Address }
func Load(workspace, modelFlag string) (Settings, error) { return Settings{}, errors.ErrUnsupported }
func (s Settings) Ready() error                          { return ErrNoKey }
func (s Settings) ConfirmAddress() error                 { return errors.ErrUnsupported }
func (s Settings) AcceptExposed() error                  { return errors.ErrUnsupported }
func SaveEndpoint(Dirs, Endpoint) error                  { return errors.ErrUnsupported }

type Provider struct{ Name, BaseURL, Model string }

func Providers() []Provider { return nil }
