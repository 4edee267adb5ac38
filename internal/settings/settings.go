// Package settings finds the model endpoint and the user's preferences in, from
// strongest to weakest: flags, the environment, config.yaml and the workspace's .env.
//
// A workspace may be a stranger's repository. Its .env sets only the model
// variables, its address never gets the user's key, and no error quotes a key.
// A key that set-up has stored goes only to the address that it was stored for.
// The caller checks Settings.Ready before it sends anything to the endpoint.
package settings

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"teamtui/internal/locale"
)

// Settings is everything that the user has chosen for one workspace.
type Settings struct {
	Preferences
	Dirs Dirs
	// Workspace is an absolute path.
	Workspace string
	Endpoint  Endpoint
	// ModelFlag is the model named on the command line, which a session keeps.
	ModelFlag string
	// RoleModels and RoleEfforts hold the model and the effort of each role that has its own.
	RoleModels, RoleEfforts map[string]string
	// Models holds what the user says of a model, by its name with or without "provider:".
	Models map[string]ModelFacts
	// MaxCost, in US dollars, and MaxTokens cap a session. 0 means not set.
	MaxCost        float64
	MaxTokens      int
	CommandTimeout time.Duration
	Search         Search
	// AllowExposed says that the user accepted a weaker sandbox for this workspace.
	AllowExposed bool
	// Secrets holds every key seen in any source, in use or not.
	Secrets []string

	from   sources
	config config
}

// ErrNoKey means that no model is set up.
var ErrNoKey = locale.Errorf("no model key is set: run `teamtui setup`, or set DEEPSEEK_API_KEY, or OPENAI_API_KEY " +
	"(with OPENAI_BASE_URL for any compatible server), or another provider's key such as ANTHROPIC_API_KEY, " +
	"or try `teamtui demo`, which needs no key")

// UnconfirmedError means that the workspace's .env names an address that the user has not accepted.
type UnconfirmedError struct{ Address string }

func (e *UnconfirmedError) Error() string { return e.Unwrap().Error() }

// Unwrap gives the error's words, which locale.Explain can translate.
func (e *UnconfirmedError) Unwrap() error {
	return locale.Errorf("this workspace's .env would send your request and code to %s: "+
		"open `teamtui` here to confirm that address, or set your own address or key in the environment", e.Address)
}

// Load reads the settings for a workspace. It fails only when they are broken; see Ready for missing ones.
// It then joins an error for each broken part, and returns the other parts for a report, never for use.
func Load(workspace, modelFlag string) (Settings, error) {
	dirs, err := Locate()
	if err != nil {
		return Settings{}, err
	}
	if workspace, err = filepath.Abs(workspace); err != nil {
		return Settings{}, locale.Errorf("find the workspace: %w", err)
	}
	cfg, badConfig := readConfig(dirs.ConfigFile())
	s := Settings{ModelFlag: modelFlag,
		Dirs: dirs, Workspace: workspace, Preferences: cfg.Preferences, config: cfg,
		RoleModels: cfg.Roles, RoleEfforts: cfg.Efforts, Models: cfg.Models, MaxCost: cfg.MaxCost, MaxTokens: cfg.MaxSessionTokens,
	}
	var badTimeout error
	s.CommandTimeout, badTimeout = commandTimeout(cfg, dirs)
	trusted, badTrust := s.readTrust()
	s.AllowExposed = trusted.AllowExposed

	stored, badKeys := readKeys(dirs)
	s.from = sources{
		environment: variables(func(name string) (string, error) { return os.Getenv(name), nil }, ""),
		config:      cfg.source(dirs, stored),
		workspace:   readDotenv(filepath.Join(workspace, ".env")),
	}
	s.Secrets = append(s.from.secrets(stored), cfg.searchSecrets()...)
	var badSearch error
	s.Search, badSearch = cfg.search(dirs.ConfigFile())
	endpoint, badEndpoint := s.from.endpoint(strings.TrimSpace(modelFlag))
	s.Endpoint = cfg.withReplySettings(endpoint)
	return s, errors.Join(badConfig, badTimeout, badTrust, badKeys, badEndpoint, badSearch)
}

// Resolve returns the endpoint for a model: "" for the session's, a plain name for another
// at the session's server, or "provider:name". An error says why it cannot be used.
func (s Settings) Resolve(model string) (Endpoint, error) {
	provider, name, named := splitModel(strings.TrimSpace(model))
	if !named || model == s.Endpoint.Model {
		e := s.Endpoint
		e.Model = cmp.Or(strings.TrimSpace(model), e.Model)
		return e, cmp.Or(checkModel(e.Model), s.Ready())
	}
	e, err := s.from.preset(provider, name)
	if err != nil {
		return e, err
	}
	e = s.config.withReplySettings(e)
	switch err := s.ready(e); {
	case e.unread != nil:
		return e, err
	case errors.Is(err, ErrNoKey):
		return e, locale.Errorf("%s needs a key: set %s and start teamtui again, or choose another model", model, e.KeySource)
	case err != nil:
		return e, locale.Errorf("for %s, this workspace's .env would send your code to %s: if you trust it, set %s in the environment",
			model, e.BaseURL, provider.addressVariable)
	}
	return e, nil
}

// Ready reports whether the session's endpoint may be used: nil, ErrNoKey, a *KeyringError or an *UnconfirmedError.
func (s Settings) Ready() error { return s.ready(s.Endpoint) }

func (s Settings) ready(e Endpoint) error {
	_, hosted := e.Provider()
	switch {
	case e.unread != nil:
		return e.unread
	case e.BaseURL == "" && len(s.from.all()) > 0:
		lone := s.from.all()[0]
		return locale.Errorf("%s needs your address in %s; %w", lone.keyName, lone.addressName, ErrNoKey)
	case e.BaseURL == "":
		return ErrNoKey
	case hosted && e.Key == "":
		return locale.Errorf("%s needs a key in %s; %w", e.Host(), e.KeySource, ErrNoKey)
	case hosted || !e.fromWorkspace || e.onLoopback():
		return nil
	}
	if trusted, err := s.readTrust(); err != nil || !slices.Contains(trusted.Addresses, e.BaseURL) {
		return &UnconfirmedError{Address: e.BaseURL}
	}
	return nil
}
