package settings

import (
	"cmp"
	"net"
	"strings"
)

// aliases are the names under which a provider's own tools keep its address or key. They count only in the
// environment, and only where the usual variable is not set: in a project's .env they are mostly the project's.
type aliases struct {
	address, key string
	// expand turns the address into a URL.
	expand func(string) string
}

// fill completes a pair from the aliases.
func (a aliases) fill(p *pair, get func(string) (string, error)) {
	p.borrowed = p.empty()
	read := func(name string) string {
		value, _ := get(name) // The environment has no broken lines.
		return strings.TrimSpace(value)
	}
	if address := read(a.address); address != "" && p.address == "" {
		p.address, p.addressName = a.expand(address), a.address
	}
	if key := read(a.key); key != "" && p.key == "" {
		p.key, p.keyName = key, a.key
	}
}

// ollamaAddress reads OLLAMA_HOST, which is also what the server listens on, and may lack any of its parts.
func ollamaAddress(value string) string {
	scheme, rest, hasScheme := strings.Cut(value, "://")
	if !hasScheme {
		scheme, rest = "http", value
	}
	place, path, _ := strings.Cut(rest, "/")
	host, port, err := net.SplitHostPort(place)
	if err != nil {
		host, port = strings.Trim(place, "[]"), "11434"
		if hasScheme {
			port = cmp.Or(map[string]string{"https": "443"}[scheme], "80")
		}
	}
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "localhost"
	}
	return strings.TrimSuffix(strings.TrimRight(scheme+"://"+net.JoinHostPort(host, port)+"/"+path, "/"), "/v1") + "/v1"
}

// azureAddress takes the resource from AZURE_OPENAI_ENDPOINT, where the portal may add a deployment's path and a version.
func azureAddress(value string) string {
	resource, _, _ := strings.Cut(value, "/openai/")
	return strings.TrimSuffix(strings.TrimRight(resource, "/"), "/openai") + "/openai/v1"
}
