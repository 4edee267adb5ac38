package client

import (
	"errors"
	"slices"

	"teamtui/agents/model"
	"teamtui/agents/model/wire"
)

// withhold leaves more out of a request whose content was refused, and reports whether there was more.
// A filter does not say which text it means, and would refuse the conversation for good. So the newest
// tool results go, twice as many each time. The reply records them, and they stay out of later requests.
func withhold(err error, r *wire.Request) bool {
	refusal, ok := errors.AsType[*wire.Refusal](err)
	if !ok || refusal.InStream || !isFiltered(refusal) {
		return false
	}
	before, earlier := len(r.Withheld), r.AllWithheld()
	for _, m := range slices.Backward(r.Messages) {
		if m.Role == model.ToolResult && len(r.Withheld) < max(2*before, 1) && !slices.Contains(earlier, wire.Fingerprint(m)) {
			r.Withheld = append(r.Withheld, wire.Fingerprint(m))
		}
	}
	return len(r.Withheld) > before
}

const aboutSignature = `invalid\W+(signature|data)\W+in\W+(redacted_)?thinking|thinking\.signature|thinking.*cannot be modified`

// unsign leaves signed reasoning out of a request if that was refused, and reports whether it did. A signature
// holds only for one account and an unchanged conversation, so it fails after a compaction or with another key.
func unsign(err error, r *wire.Request) bool {
	refusal, ok := errors.AsType[*wire.Refusal](err)
	if !ok || r.Unsigned || !wire.Matches(aboutSignature, refusal.Message) {
		return false
	}
	r.Unsigned = true
	return true
}
