package model

import (
	"errors"
	"regexp"
	"strings"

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
}

func newDialect(e settings.Endpoint, model string) dialect {
	_, deepSeek := prices().Models[model]
	return dialect{noTools: e.NoTools, effort: e.ReasoningEffort, padReasoning: deepSeek}
}

var (
	aboutTools     = regexp.MustCompile(`\btools\b|tool[ _-]?(use|choice|calling)\b|function[ _-]calling`)
	wantsReasoning = regexp.MustCompile(`reasoning_content.*(passed back|missing)|missing.*reasoning_content`)
)

// adapt changes the dialect if err refuses a part of the request that can be
// changed, and reports whether it did. Each change happens at most once.
func (d *dialect) adapt(err error, r Request) bool {
	refusal, ok := errors.AsType[*serverError](err)
	if !ok || !refusal.aboutRequest() {
		return false
	}
	before, said := *d, strings.ToLower(refusal.message)
	switch {
	case strings.Contains(said, "stream_options") || strings.Contains(said, "include_usage"):
		d.noStreamOptions = true
	case wantsReasoning.MatchString(said):
		d.padReasoning = true
	case strings.Contains(said, "max_completion_tokens"):
		d.completionTokens = true
	case strings.Contains(said, "function tools with reasoning_effort") && d.effort == "":
		d.effort = "none"
	case aboutTools.MatchString(said) && len(r.Tools) > 0:
		d.noTools = true
	case strings.Contains(said, "reasoning") && !strings.Contains(said, "effort"):
		d.noReasoning = true
	}
	return *d != before
}
