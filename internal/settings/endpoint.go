package settings

import (
	"cmp"
	"net/netip"
	"net/url"
	"strings"
	"unicode"

	"teamtui/internal/locale"
)

// Endpoint is a model server and how to talk to it.
type Endpoint struct {
	// Model may be empty, and then the server's only model is meant.
	BaseURL, Key, Model string
	// KeySource says where the key is set, or would be, such as "DEEPSEEK_API_KEY".
	KeySource string
	// Messages says that the address is one of Anthropic's Messages API, and Bearer that its key was set as a token.
	Messages, Bearer bool
	// MaxTokens and ReasoningEffort are sent only when set.
	MaxTokens       int
	ReasoningEffort string
	// NoTools keeps native tools out of requests.
	NoTools bool
	// Preset is the provider whose habits and prices apply. Its ID is "" for any other server.
	Preset Provider

	fromWorkspace bool
	// addressSource says where the address is set, and is "" for a preset's own.
	addressSource string
	unread        *KeyringError
}

// Provider returns the hosted provider that owns the endpoint's address, if any does.
func (e Endpoint) Provider() (Provider, bool) {
	if p, known := providerAt(e.Host()); known && !p.Local {
		return p, true
	}
	return Provider{}, false
}

// doubtOpenAI takes OpenAI's habits and prices from a server that merely uses its variables.
func (e *Endpoint) doubtOpenAI() {
	if _, hosted := e.Provider(); !hosted && e.Preset.ID == openAI.ID {
		e.Preset = anyServer
	}
}

// withReplySettings gives an endpoint the settings that hold for each reply of every model.
func (c config) withReplySettings(e Endpoint) Endpoint {
	e.MaxTokens, e.ReasoningEffort, e.NoTools = c.MaxTokens, c.ReasoningEffort, c.Tools != nil && !*c.Tools
	return e
}

// Label names the endpoint in a few cells: the model, else the host.
func (e Endpoint) Label() string { return cmp.Or(e.Model, e.Host()) }

// Host returns the host and port of the address.
func (e Endpoint) Host() string { return hostOf(e.BaseURL) }

// Hostname is Host without the port.
func (e Endpoint) Hostname() string { return (&url.URL{Host: e.Host()}).Hostname() }

func hostOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.ToLower(u.Host)
}

func (e Endpoint) onLoopback() bool {
	ip, err := netip.ParseAddr(e.Hostname())
	return e.Hostname() == "localhost" || err == nil && ip.IsLoopback()
}

// cleanAddress returns the base URL that an address means. Its errors
// do not quote the address, which may hold a password or a misplaced key.
func cleanAddress(address string) (string, error) {
	u, err := url.Parse(address)
	switch {
	case err != nil || !visibleASCII(address) || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https":
		return "", locale.Errorf("is not a web address: write it as https://HOST/v1 or http://localhost:PORT/v1")
	case u.User != nil || strings.ContainsAny(address, "?#"):
		return "", locale.Errorf("holds a user name, ? or #: give only the base address, and set the key apart")
	}
	u.Host = strings.ToLower(u.Host)
	u.Path = strings.TrimSuffix(strings.TrimRight(u.Path, "/"), "/chat/completions")
	provider, hosted := Endpoint{BaseURL: u.String()}.Provider()
	switch {
	case hosted && u.Scheme == "http":
		return "", locale.Errorf("would send the key unencrypted: use %s", provider.BaseURL)
	case hosted && u.Path == "":
		return provider.BaseURL, nil
	}
	return u.String(), nil
}

func checkKey(key string) error {
	if !visibleASCII(key) || strings.ContainsAny(key, `"'`) {
		return locale.Errorf("holds a space, a quote or a character that no key has: paste the key again, alone")
	}
	return nil
}

func checkModel(model string) error {
	if strings.ContainsFunc(model, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return locale.Errorf("the model name %q holds an invisible character: type it again", model)
	}
	return nil
}

func visibleASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r <= ' ' || r > '~' })
}
