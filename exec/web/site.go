package web

import (
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"syscall"
)

var errPrivate = errors.New("it is a private address, which was not approved")

// Requester makes one of a browser's requests. The caller closes the response's body.
type Requester func(request *http.Request, isPage bool) (*http.Response, error)

// Granted makes a browser's request for a page that has the network.
func Granted(request *http.Request, _ bool) (*http.Response, error) {
	return http.DefaultTransport.RoundTrip(request)
}

// Site makes a browser's requests for a page at an approved address. Pages and forms stay on its server.
// The scripts, styles and pictures that it names may come from any public host.
func Site(approved *url.URL) Requester {
	own, others := dialling(sameKind()), dialling(isPublic)
	return func(request *http.Request, isPage bool) (*http.Response, error) {
		proxy, _ := http.ProxyFromEnvironment(request) // a bad one is none
		isOwn := staysWithin(approved, request.URL)
		switch {
		case !isOwn && (isPage || request.Method != http.MethodGet):
			return nil, &MovedError{To: request.URL.Redacted()}
		case proxy == nil && isOwn:
			return own.RoundTrip(request)
		case proxy == nil:
			return others.RoundTrip(request)
		case !isOwn && looksPrivate(request.URL.Hostname()): // only the proxy resolves it
			return nil, errPrivate
		}
		return Granted(request, isPage)
	}
}

// dialling judges an address once it is resolved, since any name can lead to a private one.
func dialling(allows func(netip.Addr) bool) *http.Transport {
	dialer := net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
		if to, err := netip.ParseAddrPort(address); err != nil || !allows(to.Addr()) {
			return errPrivate
		}
		return nil
	}}
	return &http.Transport{DialContext: dialer.DialContext, DisableKeepAlives: true}
}

// sameKind lets an approved name be public or private, but not one and then the other.
func sameKind() func(netip.Addr) bool {
	var first sync.Once
	var wasPublic bool
	return func(address netip.Addr) bool {
		first.Do(func() { wasPublic = isPublic(address) })
		return wasPublic == isPublic(address)
	}
}

func isPublic(address netip.Addr) bool {
	address = address.Unmap()
	return address.IsGlobalUnicast() && !address.IsPrivate() && !netip.MustParsePrefix("100.64.0.0/10").Contains(address)
}

func looksPrivate(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return !isPublic(address)
	}
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	top := host[strings.LastIndex(host, ".")+1:]
	return top == host || top == "localhost" || top == "local" || top == "internal"
}
