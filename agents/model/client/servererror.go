package client

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"teamtui/internal/lazy"
	"teamtui/internal/settings"
)

// serverError is a failure that the server reported, by status or inside a stream.
type serverError struct {
	// status is the HTTP status, else the one that the error names, else 0.
	status   int
	inStream bool
	message  string
	// body is the whole error in lower case, since its kind shows in a different field at each provider.
	body       string
	location   string
	retryAfter time.Duration
}

func (e *serverError) Error() string { return e.message }

// newServerError reads an error body. A status of 0 means that it came inside a stream.
func newServerError(status int, header http.Header, body []byte) *serverError {
	body = bytes.TrimSpace(body)
	e := &serverError{
		inStream: status == 0, message: string(body), body: strings.ToLower(string(body)),
		location: header.Get("Location"),
	}
	var value any
	if json.Unmarshal(body, &value) != nil && bytes.HasPrefix(body, []byte("<")) {
		e.message = "" // A web page's markup explains nothing.
	}
	if list, ok := value.([]any); ok && len(list) > 0 {
		value = list[0]
	}
	if outer, ok := value.(map[string]any); ok && outer["error"] != nil {
		value = outer["error"]
	}
	switch value := value.(type) {
	case string:
		e.message = value
	case map[string]any:
		message, _ := value["message"].(string)
		e.message = cmp.Or(message, e.message)
		for _, name := range []string{"status_code", "code"} {
			if code, _ := value[name].(float64); code >= 400 && code < 600 {
				status = cmp.Or(status, int(code))
			}
		}
	}
	e.status, e.retryAfter = status, retryAfter(header, e.body)
	return e
}

var (
	retryDelay = lazy.Regexp(`"retrydelay":\s*"([\d.]+s)"`)
	// windowSize finds the limit in the providers' wordings of an overflow.
	windowSize = lazy.Regexp(`(?:context (?:length|size|window) (?:is |of |of only |\()|"n_ctx":\s*|tokens > |` +
		`tokens allowed \(?|should be \[\d+, ?|token limit: )(\d{3,9})\b`)
)

// says reports whether the error has any preset's words for something.
func (e *serverError) says(words func(settings.Quirks) string) bool {
	return slices.ContainsFunc(settings.Providers(), func(p settings.Provider) bool { return matches(words(p.Quirks), e.body) })
}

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

func (e *serverError) overflow() bool {
	return e.status != http.StatusTooManyRequests && e.says(func(q settings.Quirks) string { return q.Overflow })
}

// window returns the size that an overflow names, or 0.
func (e *serverError) window() int {
	match := windowSize().FindStringSubmatch(strings.ToLower(e.message) + e.body)
	if match == nil {
		return 0
	}
	size, _ := strconv.Atoi(match[1]) // At most nine digits.
	return size
}

func (e *serverError) unpaid() bool {
	if e.status == http.StatusPaymentRequired {
		return e.retryAfter == 0
	}
	return e.says(func(q settings.Quirks) string { return q.Final }) && !e.says(func(q settings.Quirks) string { return q.Passing })
}

// aboutRequest reports whether the server may have refused the form of the request.
func (e *serverError) aboutRequest() bool {
	return !e.inStream && !e.overflow() && slices.Contains([]int{
		http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusUnprocessableEntity,
		http.StatusInternalServerError, http.StatusNotImplemented,
	}, e.status)
}
