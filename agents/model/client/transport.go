package client

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net"
	"net/http"
	"strings"
	"time"

	openai "github.com/sashabaranov/go-openai"
)

const (
	// Two tries of this length keep a dead address under 15 s.
	connectTimeout = 6 * time.Second
	listTimeout    = 6 * time.Second
	maxErrorBody   = 64 << 10
	maxLine        = 4 * maxReply
)

var errNotAStream = errors.New("the answer is not a chat stream")

func newHTTPClient() *http.Client {
	return &http.Client{
		Transport: &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
			TLSHandshakeTimeout: connectTimeout,
			ForceAttemptHTTP2:   true,
			// Pings find a connection that died with the network, long before the silence limit.
			HTTP2:               &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
			MaxIdleConnsPerHost: 8,
			IdleConnTimeout:     90 * time.Second,
		},
		// A redirect would carry the user's code to an address that they did not choose.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// An exchange stands between go-openai and the network for one request. It sends
// our body and headers, keeps all of an error response, and tidies the stream.
type exchange struct {
	client *http.Client
	header http.Header
	// body is nil for a request that is not a chat.
	body []byte
}

func (c *link) api(header http.Header, body []byte) *openai.Client {
	config := openai.DefaultConfig(c.endpoint.Key)
	config.BaseURL = c.endpoint.BaseURL
	config.HTTPClient = exchange{c.http, header, body}
	return openai.NewClientWithConfig(config)
}

func (x exchange) Do(request *http.Request) (*http.Response, error) {
	sent, err := http.NewRequestWithContext(request.Context(), request.Method, request.URL.String(), bytes.NewReader(x.body))
	if err != nil {
		return nil, err
	}
	sent.Header = request.Header
	sent.Header.Set("User-Agent", "teamtui")
	maps.Copy(sent.Header, x.header)
	response, err := x.client.Do(sent)
	if err != nil {
		return nil, err
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		defer response.Body.Close()
		body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBody)) // The status is enough without it.
		return nil, newServerError(response.StatusCode, response.Header, body)
	}
	if x.body == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxLine)
		return response, nil
	}
	lines := bufio.NewScanner(response.Body)
	lines.Buffer(make([]byte, 32<<10), maxLine)
	response.Body = &dataLines{Closer: response.Body, lines: lines}
	return response, nil
}

func (c *link) listModels(ctx context.Context) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	var header http.Header
	if c.endpoint.Preset.AnthropicList {
		header = http.Header{"X-Api-Key": {c.endpoint.Key}, "Anthropic-Version": {"2023-06-01"}}
	}
	list, err := c.api(header, nil).ListModels(ctx)
	if _, notJSON := errors.AsType[*json.SyntaxError](err); notJSON {
		return nil, errNotAStream
	}
	var names []string
	for _, m := range list.Models {
		names = append(names, strings.TrimPrefix(m.ID, c.endpoint.Preset.ListPrefix))
	}
	return names, err
}
