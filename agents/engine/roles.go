package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"teamtui/agents/team"
)

// AddRole brings one more role into the session. It speaks when it is written to.
type AddRole struct{ Name, Profile string }

func (in AddRole) handle(st *stepper) error {
	name, profile := strings.TrimPrefix(in.Name, "@"), strings.TrimSpace(in.Profile)
	isOdd := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' }
	isTaken := slices.ContainsFunc(st.rolesBut(""), func(other string) bool { return strings.EqualFold(other, name) })
	switch {
	case name == "" || profile == "" || strings.ContainsFunc(name, isOdd):
		return errors.New("give a name of letters and digits, then what the role is, such as: security You look for security holes")
	case isTaken || st.Steps[name] != nil || name == ProgramStep:
		return fmt.Errorf("the team has a role or a step called %s; choose another name", name)
	}
	st.emit(teamSet{st.Team.WithRole(name, profile)})
	st.show(NoticeEntry, st.Team.Step(name), "@"+name+" has joined, and speaks when you write to it.")
	return nil
}

// takeFloor lets the human pick a chat's next speaker, in place of whoever was picking or was picked and then held up.
func (st *stepper) takeFloor(speaker team.Step) {
	if !speaker.Talks || st.Team.Rounds == 0 {
		return
	}
	for _, step := range st.Team.Steps {
		p := st.Steps[step.Name]
		if step.Name != speaker.Name && (picksSpeaker(step) || p.Halt != "" && p.Phase == Idle) {
			st.drop(step)
		}
	}
}

func picksSpeaker(step team.Step) bool {
	return step.OnDemand && len(step.Choices) > 0 && !step.Talks && !step.Stages()
}

// roundsHeld counts the turns that routes have led to since the human last spoke, the one now due included.
func (s *State) roundsHeld() int {
	rounds := 1
	for _, step := range s.Team.Steps {
		if !picksSpeaker(step) {
			rounds += len(s.Steps[step.Name].Failures)
		}
	}
	return rounds
}
