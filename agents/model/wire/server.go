package wire

import (
	"bufio"
	"io"
	"maps"
	"net/http"

	openai "github.com/sashabaranov/go-openai"
)

const (
	// MaxLine bounds a line of a stream, and an answer that is no stream.
	MaxLine      = 32 << 20
	maxErrorBody = 64 << 10
)

// A Server is where a request goes.
type Server struct {
	BaseURL, Key string
	// Header is added to each request.
	Header http.Header
	HTTP   *http.Client

	namesEvents bool
}

// NamedEvents returns the server for Anthropic's SDK, which asks for JSON but expects a stream, and skips events that have no name.
func (s Server) NamedEvents() Server {
	s.namesEvents = true
	return s
}

// OpenAI sets go-openai up to send through Do.
func (s Server) OpenAI() openai.ClientConfig {
	config := openai.DefaultConfig(s.Key)
	config.BaseURL, config.HTTPClient = s.BaseURL, s
	return config
}

// Do sends a request. A failing status gives a *Refusal, since go-openai's errors drop the headers and
// part of the body. A stream of events is reduced to its data lines.
func (s Server) Do(request *http.Request) (*http.Response, error) {
	request.Header.Set("User-Agent", "teamtui")
	maps.Copy(request.Header, s.Header)
	response, err := s.HTTP.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		defer response.Body.Close()
		body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBody)) // The status is enough without it.
		return nil, newRefusal(response.StatusCode, response.Header, body)
	}
	if request.Header.Get("Accept") != "text/event-stream" && !s.namesEvents {
		response.Body = http.MaxBytesReader(nil, response.Body, MaxLine)
		return response, nil
	}
	lines := bufio.NewScanner(response.Body)
	lines.Buffer(make([]byte, 32<<10), MaxLine)
	response.Body = &dataLines{Closer: response.Body, lines: lines, named: s.namesEvents}
	return response, nil
}
