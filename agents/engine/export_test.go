package engine

import "teamtui/agents/team"

// EventTypes lets a test try every event, those of the kinds too.
var EventTypes = eventTypes

// PromptOf lets the scripts leave a team's own words out of what they show.
func (s *State) PromptOf(step team.Step) string { return s.History(step).task().Prompt() }
