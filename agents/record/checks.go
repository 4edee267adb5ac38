package record

import (
	"slices"

	"teamtui/agents/reply"
)

// Checks are the approved commands whose results are evidence.
type Checks []reply.Command

// Servers are the approved commands that checks rely on.
type Servers []reply.Command

// Has reports whether a script is one of them.
func (s Servers) Has(script string) bool {
	return slices.ContainsFunc(s, func(server reply.Command) bool { return server.Script == script })
}

// LentChecks are what another kind of step adds to a round of checks.
type LentChecks struct {
	Criteria []reply.Criterion
	Runs     []Run    // in order; those whose command is a check count as evidence
	Notes    []string // for the report, once they have run
}
