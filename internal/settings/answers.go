package settings

import (
	"cmp"
	"context"
	"errors"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/goccy/go-yaml"

	"teamtui/internal/locale"
)

// Answers is what the user types in set-up, as typed.
type Answers struct {
	// Provider has no ID for a server that is no preset.
	Provider            Provider
	Address, Key, Model string
}

// Answered checks the answers and returns what they mean. An empty key is no error.
func (s Settings) Answered(a Answers) (Endpoint, error) {
	p := pair{address: withScheme(unwrap(a.Address)), key: pastedKey(a.Key), family: a.Provider}
	if p.family.ID == "" {
		p.family = openAI
	}
	if p.address == "" {
		return Endpoint{}, locale.Errorf("give the server's address, such as http://localhost:8000/v1")
	}
	if _, err := cleanAddress(p.address); err != nil {
		return Endpoint{}, locale.Errorf("the address %w", err)
	}
	if err := checkKey(p.key); err != nil {
		return Endpoint{}, locale.Errorf("the key %w", err)
	}
	e, err := p.endpoint()
	e.doubtOpenAI()
	e.Model = unwrap(a.Model)
	return s.config.withReplySettings(e), errors.Join(err, checkModel(e.Model))
}

// unwrap removes what copying leaves around a value: spaces, invisible characters and quotes.
func unwrap(text string) string {
	return strings.TrimFunc(text, func(r rune) bool {
		return unicode.In(r, unicode.White_Space, unicode.Cf, unicode.Quotation_Mark) || r == '`'
	})
}

// pastedKey also takes the key from a line such as `export OPENAI_API_KEY="…"` or `Bearer …`.
func pastedKey(text string) string {
	text = strings.TrimPrefix(unwrap(text), "Bearer ")
	if name, value, found := strings.Cut(text, "="); found {
		name = strings.TrimSpace(strings.TrimPrefix(name, "export "))
		if isKeyVariable(name) {
			text = value
		}
	}
	return unwrap(text)
}

func isKeyVariable(name string) bool {
	return slices.ContainsFunc(presets, func(p Provider) bool { return strings.EqualFold(p.keyVariable, name) })
}

// withScheme completes HOST:PORT. Only this machine and a private network are taken to be unencrypted.
func withScheme(address string) string {
	if address == "" || strings.Contains(address, "://") {
		return address
	}
	plain := Endpoint{BaseURL: "http://" + address}
	if ip, err := netip.ParseAddr((&url.URL{Host: plain.Host()}).Hostname()); plain.onLoopback() || err == nil && ip.IsPrivate() {
		return plain.BaseURL
	}
	return "https://" + address
}

// OwnKey returns the key that the user already has for an address, and where it is set. It may wait for the keyring.
func (s Settings) OwnKey(address string) (key, source string) {
	stored, _ := readKeys(s.Dirs) // Load has reported a damaged file.
	own := append(s.from.environment.all(), s.config.pair(s.Dirs), stored.complete(pair{address: address, family: openAI}))
	if i := slices.IndexFunc(own, func(p pair) bool { return p.key != "" && p.baseURL() == address }); i >= 0 {
		return own[i].key, own[i].keyName
	}
	return "", ""
}

// KeyPlace is where SaveEndpoint has left a key.
type KeyPlace int

// The places of a key.
const (
	NoKey KeyPlace = iota
	InEnvironment
	InKeyring
	InKeysFile
)

// SaveEndpoint makes an endpoint from Answered the user's own. Ending ctx only gives up on the keyring.
// The other settings and comments of config.yaml stay, and so does its api_key, which moves to the store.
func (s Settings) SaveEndpoint(ctx context.Context, e Endpoint) (KeyPlace, error) {
	keys, err := readKeys(s.Dirs)
	if err != nil {
		return NoKey, err
	}
	values := yaml.MapSlice{{Key: "base_url", Value: e.BaseURL}, {Key: "model", Value: e.Model}}
	if s.config.APIKey != "" {
		values = append(values, yaml.MapItem{Key: "api_key", Value: ""})
		if old, err := s.config.pair(s.Dirs).endpoint(); err == nil && old.BaseURL != e.BaseURL {
			old.doubtOpenAI()
			keys.put(ctx, old, s.Dirs)
		}
	}
	place := NoKey
	// A copy of a provider's variable would outlive a change of that variable.
	if slices.ContainsFunc(s.from.environment.all(), func(p pair) bool { return e.Key != "" && p.key == e.Key && p.baseURL() == e.BaseURL }) {
		place = InEnvironment
		delete(keys, e.BaseURL)
	} else if entry := keys.put(ctx, e, s.Dirs); entry.Item != "" {
		place = InKeyring
	} else if entry.Key != "" {
		place = InKeysFile
	}
	if err := writeOwn(s.Dirs.KeysFile(), keys); err != nil {
		return NoKey, locale.Errorf("save the settings: %w", err)
	}
	return place, save(s.Dirs, values)
}

// Overruled returns the flag or variable that keeps a saved endpoint from being the session's, or "".
func (s Settings) Overruled(saved Endpoint) string {
	fresh, err := Load(s.Workspace, s.ModelFlag)
	now := fresh.Endpoint
	_, _, namesProvider := splitModel(cmp.Or(s.ModelFlag, s.from.environment.model))
	switch {
	case err != nil: // The next start reports it.
		return ""
	case now.BaseURL != saved.BaseURL && !namesProvider:
		return cmp.Or(now.addressSource, now.KeySource)
	case now.BaseURL != saved.BaseURL || now.Model != saved.Model:
		return fresh.modelSource()
	case now.Key != saved.Key:
		return now.KeySource
	}
	return ""
}
