package wire

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"teamtui/internal/lazy"
)

// A Refusal is a failure that the server reported, by status or inside a stream.
type Refusal struct {
	// Status is the HTTP status, else the one that the error names, else 0.
	Status   int
	InStream bool
	Message  string
	// Body is the whole error in lower case, since its kind shows in a different field at each provider.
	Body       string
	Location   string
	RetryAfter time.Duration
}

func (e *Refusal) Error() string { return e.Message }

// RefusalInStream reads an error that came as an event.
func RefusalInStream(event []byte) *Refusal { return newRefusal(0, nil, event) }

func newRefusal(status int, header http.Header, body []byte) *Refusal {
	body = bytes.TrimSpace(body)
	e := &Refusal{
		InStream: status == 0, Message: string(body), Body: strings.ToLower(string(body)),
		Location: header.Get("Location"),
	}
	var value any
	if json.Unmarshal(body, &value) != nil && bytes.HasPrefix(body, []byte("<")) {
		e.Message = "" // A web page's markup explains nothing.
	}
	if list, ok := value.([]any); ok && len(list) > 0 {
		value = list[0]
	}
	if outer, ok := value.(map[string]any); ok && outer["error"] != nil {
		value = outer["error"]
	}
	switch value := value.(type) {
	case string:
		e.Message = value
	case map[string]any:
		message, _ := value["message"].(string)
		e.Message = cmp.Or(message, e.Message)
		// OpenRouter says only that a provider failed, and passes that one's error on as text.
		metadata, _ := value["metadata"].(map[string]any)
		if upstream := asText(metadata["raw"]); upstream != "" {
			cause := newRefusal(0, nil, []byte(upstream))
			e.Message, e.Body = strings.TrimSuffix(e.Message+": "+cause.Message, ": "), e.Body+cause.Body
		}
		for _, name := range []string{"status_code", "code"} {
			if code, _ := value[name].(float64); code >= 400 && code < 600 {
				status = cmp.Or(status, int(code))
			}
		}
	}
	e.Status, e.RetryAfter = status, retryAfter(header, e.Body)
	return e
}

// asText returns a string as it is, and any other value as JSON.
func asText(value any) string {
	if text, ok := value.(string); ok || value == nil {
		return text
	}
	encoded, _ := json.Marshal(value) // It came from JSON.
	return string(encoded)
}

var retryDelay = lazy.Regexp(`"retrydelay":\s*"([\d.]+s)"`)

// retryAfter returns the pause that the server asks for, or 0.
func retryAfter(header http.Header, body string) time.Duration {
	candidates := []string{header.Get("Retry-After-Ms") + "ms", header.Get("Retry-After") + "s"}
	if match := retryDelay().FindStringSubmatch(body); match != nil {
		candidates = append(candidates, match[1])
	}
	for _, text := range candidates {
		if pause, err := time.ParseDuration(text); err == nil && pause >= 0 {
			return max(pause, time.Millisecond)
		}
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return max(time.Until(date), 0)
	}
	return 0
}
