package engine

import "teamtui/agents/team"

// PromptOf lets the scripts leave a team's own words out of what they show.
func (s *State) PromptOf(step team.Step) string { return s.promptOf(step) }
