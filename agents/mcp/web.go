package mcp

import (
	"fmt"
	"net/http"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"teamtui/internal/settings"
)

func webTransport(kind string, launch settings.MCPLaunch) sdk.Transport {
	client := &http.Client{Transport: oneSite{launch}}
	if kind == settings.MCPSSE {
		return &sdk.SSEClientTransport{Endpoint: launch.URL.String(), HTTPClient: client}
	}
	// A retry here picks up a broken stream of answers. It never sends the call again.
	return &sdk.StreamableClientTransport{Endpoint: launch.URL.String(), HTTPClient: client, DisableStandaloneSSE: true, MaxRetries: 1}
}

// oneSite adds a server's headers, and keeps a redirect from taking them, or a call, to another site.
type oneSite struct{ launch settings.MCPLaunch }

func (o oneSite) RoundTrip(request *http.Request) (*http.Response, error) {
	if to, own := request.URL, o.launch.URL; to.Scheme != own.Scheme || !strings.EqualFold(to.Host, own.Host) {
		return nil, fmt.Errorf("it points to %s://%s; if you trust that site, put it in the server's url", to.Scheme, to.Host)
	}
	request = request.Clone(request.Context())
	for name, value := range o.launch.Headers {
		request.Header.Set(name, value)
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode == http.StatusUnauthorized {
		_ = response.Body.Close()
		return nil, fmt.Errorf("it answers %s; put a valid token in the server's headers", response.Status)
	}
	// The SDK bounds each event of a stream, but not a plain body.
	if !strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		response.Body = http.MaxBytesReader(nil, response.Body, maxMessage)
	}
	return response, nil
}
