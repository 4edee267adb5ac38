package client

import (
	"bufio"
	"cmp"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	"teamtui/agents/model/wire"
	"teamtui/internal/phrase"
)

// Cause is what the user would have to change for a call to work.
type Cause int

// The causes of a CallError.
const (
	OtherCause Cause = iota
	BadAddress
	BadKey
	NoCredit
	BadModel
)

// CallError is a request that failed for good.
type CallError struct {
	Cause Cause
	// What happened, with the server's words, and what to do about it.
	What, Advice string
}

func (e *CallError) Error() string { return e.What + ": " + e.Advice }

// A failure is a try that went wrong: what to tell the user, and whether to try again.
type failure struct {
	// what happened, what the server or network said, and what to do.
	what, detail, advice string
	cause                Cause
	// brief is shown while waiting for the next try.
	brief string
	// tries is how many tries in all such a failure deserves; 0 means one.
	tries      int
	busy       bool
	retryAfter time.Duration
	// overflow is set if a shorter request would do, with the window that the server named.
	overflow bool
	window   int
}

// after returns the error for a request whose last try was number n.
func (f failure) after(n int) error {
	text := f.what
	if f.detail != "" {
		text += " (" + f.detail + ")"
	}
	if n > 1 {
		text += fmt.Sprintf(", after %d tries", n)
	}
	err := &CallError{Cause: f.cause, What: text, Advice: f.advice}
	if f.overflow {
		return &OverflowError{Window: f.window, Text: err.Error()}
	}
	return err
}

const (
	checkServer  = "check that the server is running, and that the address and your network are right"
	checkAddress = "check the base URL, which on most servers ends in /v1"
	largerWindow = "use a model or server setting with a larger window, or start a new session with a smaller request"
	avoidFilter  = "rewind to before the text that it objects to, reword the request, or use another provider's model"
	tryLater     = "try again later, or look at the server's log or status page"
)

func (c *link) classify(err error) failure {
	address := c.endpoint.BaseURL
	if refusal, ok := errors.AsType[*wire.Refusal](err); ok {
		f := c.classifyRefusal(refusal)
		f.what, f.retryAfter = address+" "+f.what, refusal.RetryAfter
		if f.detail = c.quote(refusal.Message); !refusal.InStream {
			f.detail = strings.TrimSuffix(fmt.Sprintf("HTTP %d: %s", refusal.Status, f.detail), ": ")
		}
		return f
	}
	if request, ok := errors.AsType[*url.Error](err); ok {
		return c.classifyConnection(request)
	}
	if _, ok := errors.AsType[*json.MarshalerError](err); ok {
		return failure{what: "the request cannot be encoded", detail: c.quote(err.Error()), advice: "check the tools' schemas"}
	}
	switch {
	case errors.Is(err, errSilent):
		return failure{what: address + " sent nothing for " + span(c.limits.silence), advice: tryLater, brief: "no answer", tries: 2}
	case errors.Is(err, wire.ErrFiltered):
		return failure{what: address + " stopped the reply with its content filter", advice: avoidFilter}
	case errors.Is(err, wire.ErrNotAStream):
		return failure{what: address + " answered with a web page or text, not as a model server", advice: checkAddress, cause: BadAddress}
	case errors.Is(err, bufio.ErrTooLong):
		return failure{what: fmt.Sprintf("%s sent a line of more than %d MiB", address, wire.MaxLine>>20), advice: checkAddress, cause: BadAddress}
	}
	return failure{
		what: "the reply from " + address + " broke off", detail: c.quote(err.Error()), advice: tryLater,
		brief: "the reply broke off", tries: maxTries,
	}
}

func (c *link) classifyConnection(err *url.Error) failure {
	f := failure{
		what: "cannot reach " + c.endpoint.BaseURL, detail: c.quote(err.Err.Error()), advice: checkServer, cause: BadAddress,
		brief: "cannot reach " + c.endpoint.Host(), tries: maxTries - 1,
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, unresolved := errors.AsType[*net.DNSError](err)
	switch {
	case untrusted:
		f.tries, f.advice = 1, "check the address; for a private authority, point SSL_CERT_FILE at its certificate"
	case errors.Is(err, http.ErrSchemeMismatch):
		f.tries, f.advice = 1, "start the address with http://"
	case unresolved || err.Timeout():
		f.tries = 2 // Each try may take seconds.
	}
	return f
}

// statusOverloaded is Anthropic's own.
const statusOverloaded = 529

// A chat template's refusal comes as a 500, but will come again.
const templateRefusal = `roles must alternate|jinja`

// Some providers answer a wrong key or model with a plain 400.
const (
	aboutKey   = `api[ _]key (is )?(not valid|invalid|expired)|(a valid|invalid|incorrect) api[ _]key`
	aboutModel = `model\b[^,;]{0,80}\b(not (exist|found)|does ?n.t exist)|(unknown|invalid|no such|not a valid|not found the) model|^model: `
)

// classifyRefusal goes by the body first, since providers disagree about statuses.
func (c *link) classifyRefusal(e *wire.Refusal) failure {
	keySource := cmp.Or(c.endpoint.KeySource, "the API key")
	switch status := e.Status; {
	case isOverflow(e):
		return failure{
			what:   "says that the conversation is too long for the model's context window",
			advice: largerWindow, overflow: true, window: namedWindow(e),
		}
	case isUnpaid(e):
		return failure{what: "says that the account is out of credit or quota", advice: "add credit, or put another key in " + keySource, cause: NoCredit}
	case isFiltered(e):
		return failure{what: "refused the conversation with its content filter", advice: avoidFilter}
	case status/100 == 4 && wire.Matches(aboutSchema, e.Message):
		return failure{what: "refused a tool's schema", advice: "take that tool, or its MCP server, out of the role's tools, or use another model"}
	case status == http.StatusUnauthorized && c.endpoint.Key == "":
		return failure{what: "needs a key", advice: "put one in " + keySource, cause: BadKey}
	case status == http.StatusUnauthorized || status == http.StatusBadRequest && wire.Matches(aboutKey, e.Message):
		return failure{what: "refused the key", advice: "check the key in " + keySource, cause: BadKey}
	case status == http.StatusForbidden:
		return failure{what: "denied access", advice: "check that the key in " + keySource + " may use this model", cause: BadKey}
	case status/100 == 4 && status != http.StatusTooManyRequests && wire.Matches(aboutModel, e.Message):
		return failure{what: "has no such model", advice: "check TEAMTUI_MODEL, the model in config.yaml, or the role's model", cause: BadModel}
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed:
		return failure{what: "has no such model or path", advice: "check TEAMTUI_MODEL or the role's model, and " + checkAddress, cause: BadAddress}
	case status/100 == 3:
		return failure{
			what: "redirects to " + c.quote(e.Location), cause: BadAddress,
			advice: "redirects are not followed, so set the base URL to the new address if you trust it",
		}
	case status == http.StatusTooManyRequests || status == http.StatusPaymentRequired:
		return failure{what: "is limiting the rate of requests", advice: "wait a minute and try again", brief: "rate limited", tries: maxTries, busy: true}
	case status/100 == 4 && status != http.StatusRequestTimeout || wire.Matches(templateRefusal, e.Body):
		return failure{what: "refused the request", advice: "check TEAMTUI_MODEL and the model settings in config.yaml"}
	case status == statusOverloaded || strings.Contains(e.Body, `"overloaded_error"`):
		return failure{what: "failed", advice: tryLater, brief: "server error", tries: maxTries, busy: true}
	case strings.Contains(e.Body, "loading model"):
		return failure{what: "is still loading its model", advice: "try again when it is ready", brief: "the model is loading", tries: maxTries, busy: true}
	}
	return failure{what: "failed", advice: tryLater, brief: "server error", tries: maxTries}
}

const maxQuote = 500

// quote makes a server's words safe to show and store: one short line of printable text, without the key.
func (c *link) quote(text string) string {
	// A shorter key is a placeholder, and would match inside ordinary words.
	if key := c.endpoint.Key; len(key) >= 4 {
		text = strings.ReplaceAll(text, key, "[key]")
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	return phrase.Clip(strings.Join(words, " "), maxQuote)
}
