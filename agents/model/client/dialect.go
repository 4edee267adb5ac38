package client

import (
	"errors"
	"net/http"
	"regexp"
	"strings"

	"teamtui/agents/model"
	"teamtui/internal/settings"
)

// A dialect is the form of request that a server takes for one model.
type dialect struct {
	noTools, noStreamOptions bool
	// padReasoning gives every assistant message a reasoning_content, as DeepSeek demands.
	padReasoning bool
	// noReasoning keeps reasoning from a server that writes it but will not read it.
	noReasoning bool
	// completionTokens sends the limit as max_completion_tokens.
	completionTokens bool
	effort           string
	// responses uses the Responses API, until noResponses says that the server lacks it.
	responses, noResponses bool
	// noSummary does not ask for a summary of the reasoning, which OpenAI gives only to verified accounts.
	noSummary    bool
	cacheControl bool
	images       bool
	// standIn replaces the signature of a call that has none from this model.
	standIn string
}

func newDialect(e settings.Endpoint, model string) dialect {
	q := e.Preset.Quirks
	_, deepSeek := ourListings()["deepseek"].Models[model] // Gateways pass DeepSeek's demand on.
	return dialect{
		noTools: e.NoTools, effort: e.ReasoningEffort, padReasoning: q.PadReasoning || deepSeek,
		completionTokens: q.CompletionTokens, standIn: q.StandInSignature,
		responses: matches(q.Responses, model), cacheControl: matches(q.CacheControl, model),
	}
}

func matches(pattern, text string) bool {
	return pattern != "" && regexp.MustCompile("(?s)"+pattern).MatchString(strings.ToLower(text))
}

const (
	aboutTools     = `\btools\b|tool[ _-]?(use|choice|calling)\b|function[ _-]calling`
	aboutImages    = `image|\bvision|multi-?modal`
	wantsReasoning = `reasoning_content.*(passed back|missing)|missing.*reasoning_content`
	wantsResponses = `function tools with reasoning_effort|v1/responses|responses api`
)

// adapt changes the dialect if err refuses a part of the request that can be
// changed, and reports whether it did. Each change happens at most once.
func (d *dialect) adapt(err error, r model.Request) bool {
	refusal, ok := errors.AsType[*serverError](err)
	if !ok || !refusal.aboutRequest() {
		return false
	}
	before, said := *d, strings.ToLower(refusal.message)
	sentImages := d.images && hasImages(r)
	switch {
	case sentImages && matches(aboutImages, said):
		d.images = false
	case d.responses:
		d.adaptResponses(refusal.status, said)
	case matches(wantsResponses, said) && !d.noResponses:
		d.responses = true
	case strings.Contains(said, "stream_options") || strings.Contains(said, "include_usage"):
		d.noStreamOptions = true
	case matches(wantsReasoning, said):
		d.padReasoning = true
	case strings.Contains(said, "max_completion_tokens"):
		d.completionTokens = true
	case strings.Contains(said, "function tools with reasoning_effort") && d.effort == "":
		d.effort = "none"
	case strings.Contains(said, "cache_control"):
		d.cacheControl = false
	case matches(aboutTools, said) && len(r.Tools) > 0:
		d.noTools = true
	case strings.Contains(said, "reasoning") && !strings.Contains(said, "effort"):
		d.noReasoning = true
	}
	// A server that takes only text may just say that the content has the wrong type.
	if *d == before && sentImages && refusal.status < http.StatusInternalServerError {
		d.images = false
	}
	return *d != before
}

func (d *dialect) adaptResponses(status int, said string) {
	switch {
	case strings.Contains(said, "summar") && !d.noSummary:
		d.noSummary = true
	case strings.Contains(said, "encrypted") || strings.Contains(said, "rs_"):
		d.noReasoning = true // Another account's key sealed it.
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed || status == http.StatusNotImplemented:
		d.responses, d.noResponses = false, true
	}
}
