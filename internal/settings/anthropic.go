package settings

import (
	"cmp"
	"strings"

	"teamtui/internal/lazy"
)

// Providers that copy Anthropic's API tell their users to set these, beside ANTHROPIC_BASE_URL.
const (
	tokenVariable          = "ANTHROPIC_AUTH_TOKEN"
	anthropicModelVariable = "ANTHROPIC_MODEL"
)

// messagesPath ends an address of the Messages API, whichever setting holds it.
var messagesPath = lazy.Regexp(`(?i)[^/]/(anthropic(/v1)?|v1/messages)$`)

// fullName tells a model's name from a nickname such as "opus", and leaves out a window such as "[1m]".
var fullName = lazy.Regexp(`^([^\s\[]*[-\d][^\s\[]*)(\[\w+\])?$`)

// readAnthropic completes the pair of Anthropic's variables. where is as in variables.
func readAnthropic(p *pair, get func(string) (string, error), where string) {
	token, broken := get(tokenVariable)
	p.broken = cmp.Or(p.broken, broken)
	// With both set, the token is the one for the address, and the key may be Anthropic's.
	if token = strings.TrimSpace(token); token != "" && (p.key == "" || p.address != "") {
		p.spareKey, p.key, p.keyName, p.bearer = p.key, token, tokenVariable+where, true
	} else {
		p.spareKey = token
	}
	if p.address != "" && !p.fromWorkspace {
		model, _ := get(anthropicModelVariable) // The environment has no broken lines.
		if match := fullName().FindStringSubmatch(strings.TrimSpace(model)); match != nil {
			p.model = match[1]
		}
	}
}
