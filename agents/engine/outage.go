package engine

// Outage says what kept the team from working through no fault of its own: a model that
// could not be called, or a command that could not start. It is "" if nothing did.
func (s *State) Outage() string {
	for _, step := range s.Team.Steps {
		if p := s.Steps[step.Name]; p.Halt != "" && p.Phase == Calling && p.Calls <= maxCallsInTurn && !s.AtCap() {
			return p.Halt
		}
	}
	for _, run := range s.Runs {
		if o := run.Outcome; o != nil && o.Ending == NotStarted && len(o.Exposed) == 0 && !run.OnOldFiles() {
			return o.Text
		}
	}
	return ""
}
