package headless

import (
	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/internal/locale"
)

// items are what the decisions tick and send can name at acceptance.
type items struct {
	Findings []finding    `json:"findings,omitempty"`
	Gaps     []record.Gap `json:"gaps,omitempty"`
	ToJudge  []string     `json:"to_judge,omitempty"`
	Gone     []string     `json:"gone,omitempty"`
}

type finding struct {
	ID      string `json:"id"`
	Path    string `json:"path,omitempty"`
	Line    int    `json:"line,omitempty"`
	Text    string `json:"text"`
	Command string `json:"command,omitempty"`
	Fails   bool   `json:"fails"`            // teamtui ran the command, and it failed
	Advice  bool   `json:"advice,omitempty"` // nothing shows it, so it started no fix
}

func itemsOf(state *engine.State) items {
	evidence := state.Evidence()
	all := items{Gaps: evidence.Gaps}
	for _, f := range engine.View[record.Review](state).Findings {
		all.Findings = append(all.Findings, finding{f.ID, f.Path, f.Line, f.Text, f.Command, f.Trial() == record.CommandFails, f.IsAdvice})
	}
	for _, criterion := range evidence.Criteria {
		if criterion.Result == record.ToJudge {
			all.ToJudge = append(all.ToJudge, criterion.ID)
		}
	}
	for _, check := range evidence.Checks {
		if check.Result == record.TestsGone {
			all.Gone = append(all.Gone, check.Gone...)
		}
	}
	return all
}

// choices ends the line that says what can be answered.
func (all items) choices() (text string) {
	if len(all.ToJudge) > 0 {
		text += locale.F(" · t %s tick", all.ToJudge[0])
	}
	if len(all.Gone) > 0 {
		text += locale.T(" · t TEST allow it to go")
	}
	if len(all.Findings) > 0 {
		text += locale.T(" · s F1… send findings")
	}
	if len(all.Gaps) > 0 {
		text += locale.T(" · s gaps have the gaps tested")
	}
	return text
}
