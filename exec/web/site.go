package web

import (
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"syscall"
)

var errPrivate = errors.New("it is a private address, which was not approved")

// Granted makes a browser's request for a page that has the network.
func Granted(request *http.Request, _ bool) (*http.Response, error) {
	return http.DefaultTransport.RoundTrip(request)
}

// Site makes a browser's requests for a page at an approved address. Pages and forms stay on its server.
// The scripts, styles and pictures that it names may come from any public host.
func Site(approved *url.URL) func(request *http.Request, isPage bool) (*http.Response, error) {
	// The address is judged once it is resolved, since any name can lead to a private one.
	dialer := net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
		if to, err := netip.ParseAddrPort(address); err != nil || !isPublic(to.Addr()) {
			return errPrivate
		}
		return nil
	}}
	direct := &http.Transport{DialContext: dialer.DialContext, DisableKeepAlives: true}
	return func(request *http.Request, isPage bool) (*http.Response, error) {
		proxy, _ := http.ProxyFromEnvironment(request) // a bad one fails the approved page itself
		switch {
		case staysWithin(approved, request.URL):
			return Granted(request, isPage)
		case isPage || request.Method != http.MethodGet:
			return nil, &MovedError{To: request.URL.Redacted()}
		case proxy == nil:
			return direct.RoundTrip(request)
		case looksPrivate(request.URL.Hostname()): // only the proxy resolves it
			return nil, errPrivate
		}
		return Granted(request, isPage)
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
