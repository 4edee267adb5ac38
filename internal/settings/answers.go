package settings

import (
	"errors"
	"net/netip"
	"slices"
	"strings"
	"unicode"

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
	return strings.EqualFold(name, tokenVariable) || slices.ContainsFunc(presets, func(p Provider) bool { return strings.EqualFold(p.keyVariable, name) })
}

// withScheme completes HOST:PORT. Only this machine and a private network are taken to be unencrypted.
// A lone word may be a key in the wrong field, which must not be looked up as a host.
func withScheme(address string) string {
	if !strings.ContainsAny(address, ".:/") && address != "localhost" || strings.Contains(address, "://") {
		return address
	}
	plain := Endpoint{BaseURL: "http://" + address}
	if ip, err := netip.ParseAddr(plain.Hostname()); plain.onLoopback() || err == nil && ip.IsPrivate() {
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
