package steps

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

const maxAddress = 2000 // bytes, so that a gate can show all of it

// Address reads a web address, or a path, which has no Host.
func Address(written string) (*url.URL, error) {
	written = strings.TrimSpace(written)
	if len(written) > maxAddress {
		return nil, fmt.Errorf("the address is longer than %d bytes", maxAddress)
	}
	if host, _, _ := strings.Cut(written, ":"); isLoopback(host) {
		written = "http://" + written
	}
	address, err := url.Parse(written)
	switch {
	case err != nil:
		return nil, fmt.Errorf("the address cannot be read: %w", err)
	case address.Scheme == "" && address.Host == "":
		return address, nil
	case address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "":
		return nil, errors.New("give an address that starts with http:// or https://, or a file's path from the top of the workspace")
	case address.User != nil: // at a gate, what stands before the @ would pass for the host
		return nil, errors.New("an address cannot hold a login")
	}
	return address, nil
}

// IsOutside reports an address that is neither a path nor on the sandbox's own loopback.
func IsOutside(address *url.URL) bool { return address.Host != "" && !isLoopback(address.Hostname()) }

func isLoopback(host string) bool {
	return slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, strings.ToLower(host))
}
