package client

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"teamtui/agents/model/wire"
	"teamtui/internal/lazy"
	"teamtui/internal/settings"
)

// windowSize finds the limit in the providers' wordings of an overflow.
var windowSize = lazy.Regexp(`(?:context (?:length|size|window) (?:is |of |of only |\()|"n_ctx":\s*|tokens > |` +
	`tokens allowed \(?|should be \[\d+, ?|token limit: )(\d{3,9})\b`)

// mentions reports whether the error has any preset's words for something.
func mentions(e *wire.Refusal, words func(settings.Quirks) string) bool {
	return slices.ContainsFunc(settings.Providers(), func(p settings.Provider) bool { return wire.Matches(words(p.Quirks), e.Body) })
}

func isOverflow(e *wire.Refusal) bool {
	return e.Status != http.StatusTooManyRequests && mentions(e, func(q settings.Quirks) string { return q.Overflow })
}

// namedWindow returns the size that an overflow names, or 0.
func namedWindow(e *wire.Refusal) int {
	match := windowSize().FindStringSubmatch(strings.ToLower(e.Message) + e.Body)
	if match == nil {
		return 0
	}
	size, _ := strconv.Atoi(match[1]) // At most nine digits.
	return size
}

func isUnpaid(e *wire.Refusal) bool {
	if e.Status == http.StatusPaymentRequired {
		return e.RetryAfter == 0
	}
	return mentions(e, func(q settings.Quirks) string { return q.Final }) && !mentions(e, func(q settings.Quirks) string { return q.Passing })
}

func isFiltered(e *wire.Refusal) bool {
	return mentions(e, func(q settings.Quirks) string { return q.Filtered })
}

// aboutSchema is a refusal of one tool's description. The model can use tools, so they are not switched off.
const aboutSchema = `function[._]declarations|function\.parameters|input_schema|invalid schema|\b(tool|function).*\bschema`

// aboutRequest reports whether the server may have refused a part of the request that can be left out or changed.
func aboutRequest(e *wire.Refusal) bool {
	if e.InStream || isOverflow(e) || isFiltered(e) || wire.Matches(aboutSchema, e.Message) {
		return false
	}
	return lacksPath(e) || slices.Contains([]int{http.StatusBadRequest, http.StatusUnprocessableEntity, http.StatusInternalServerError}, e.Status)
}

func lacksPath(e *wire.Refusal) bool {
	return slices.Contains([]int{http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented}, e.Status)
}
