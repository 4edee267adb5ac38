package pages

import (
	"slices"
	"strings"

	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/team"
	"teamtui/agents/tool"
	"teamtui/exec/project"
	"teamtui/internal/lazy"
)

// Any change to a role's tools makes its prompt cache miss, so a session that has once had to do with pages keeps the browser.
type state struct{ HasPages bool }

var speaksOfPages = lazy.Regexp(`(?i)\b(?:web ?(?:app|page|site|ui)?s?|html|browser|front-?end|landing page|dashboard)\b|https?://|网页|网站|页面|前端|浏览器`)

func observe(s *engine.State, event engine.Event) {
	switch e := event.(type) {
	case engine.JobStarted:
		own := engine.Part[state](s)
		own.HasPages = own.HasPages || s.Job.Overview != nil && s.Job.Overview.Pages || speaksOfPages().MatchString(e.Request)
	case engine.HandedOn: // a spec that names a page comes before the engineer's first call
		own, draft := engine.Part[state](s), s.Steps[e.Step].Draft
		own.HasPages = own.HasPages || strings.Contains(draft.Prose, ".html") || slices.ContainsFunc(draft.Paths(), project.IsPage)
	}
}

// offerTools spares a call the tools that it could not use. A small model gets none of them.
func offerTools(s *engine.State, step team.Step, call *engine.CallModel) {
	overview := s.Job.Overview
	isSmall := slices.Contains(overview.Terse, team.BaseOf(step.Role))
	call.Tools = slices.DeleteFunc(call.Tools, func(name string) bool {
		switch name {
		case tool.Browse:
			return !mayBrowse(s, step)
		case tool.WebSearch:
			return isSmall || !overview.Search
		}
		return isSmall && name == tool.WebFetch
	})
}

func mayBrowse(s *engine.State, step team.Step) bool {
	overview := s.Job.Overview
	return overview.Browser && (overview.Pages || engine.Part[state](s).HasPages) && !slices.Contains(overview.Terse, team.BaseOf(step.Role))
}

func askToTry(st *engine.Stepper, _ engine.History, opening *brief.Opening) {
	step := opening.Step
	if st.Team.Judges(step) && mayBrowse(st.State, step) && slices.Contains(opening.Role.Tools, tool.Browse) && len(runsOf(st.State)) > 0 {
		opening.Reasons = append(opening.Reasons, brief.TryThePage)
	}
}
