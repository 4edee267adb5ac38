package mcp

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func site(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestCallsOverHTTP(t *testing.T) {
	t.Parallel()
	serve := func(*http.Request) *sdk.Server { return testServer() }
	for kind, handler := range map[string]http.Handler{"http": sdk.NewStreamableHTTPHandler(serve, nil), "sse": sdk.NewSSEHandler(serve, nil)} {
		t.Run(kind, func(t *testing.T) {
			var failNext atomic.Bool
			address := site(t, func(w http.ResponseWriter, r *http.Request) {
				switch {
				case r.Header.Get("Authorization") != "Bearer right":
					w.WriteHeader(http.StatusUnauthorized)
				case failNext.Swap(false):
					w.WriteHeader(http.StatusBadGateway)
				default:
					handler.ServeHTTP(w, r)
				}
			})
			b := newBench(t, object{
				"s":     object{"type": kind, "url": address, "headers": object{"Authorization": "Bearer right"}},
				"wrong": object{"type": kind, "url": address + "/?key=private"},
			})
			_, warnings := b.offered(nil, b.wanted...)
			if contains(t, warnings, `"wrong" did not start`, "401"); strings.Contains(warnings, "private") {
				t.Errorf("a warning quotes the address's key: %s", warnings)
			}
			contains(t, b.ask("long", ""), "left out")
			failNext.Store(true)
			b.fails("pid", "", "failed in mid-call")
			b.ask("pid", "")
		})
	}
}

func TestARedirectToAnotherSiteIsNotFollowed(t *testing.T) {
	t.Parallel()
	other := site(t, func(http.ResponseWriter, *http.Request) { t.Error("the other site was contacted") })
	address := site(t, http.RedirectHandler(other, http.StatusTemporaryRedirect).ServeHTTP)
	_, warnings := newBench(t, object{"s": object{"url": address}}).offered(nil, "mcp:s")
	contains(t, warnings, "it points to "+other)
}
