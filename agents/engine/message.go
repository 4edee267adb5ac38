package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"teamtui/agents/brief"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/internal/phrase"
)

// MaxMessageSize bounds a request or a message, in bytes.
const MaxMessageSize = 1 << 20

// Partials holds what each step's model has streamed so far, which stays in its pane if the call is cancelled.
type Partials map[string]Entry

// Say is a request, or a message to the team or to the @roles that it starts with, which no other role gets.
type Say struct {
	Text     string
	Attached []reply.File // the files that Text names as @path
	Partials Partials
}

// Message is the human's words, which panes show, and the files that roles get with them.
type Message struct {
	Text  string
	Files []reply.File
}

// Whole is the message as a role gets it.
func (m Message) Whole() string {
	if len(m.Files) == 0 {
		return m.Text
	}
	return phrase.LeadingSpace(m.Text) + reply.Format(m.Text, m.Files, nil)
}

func (in Say) Handle(st *Stepper) error {
	if len(in.Text) > MaxMessageSize {
		return fmt.Errorf("the message is over %d MB; put the text in a file in the workspace and name that", MaxMessageSize>>20)
	}
	roles, text, err := st.addressees(phrase.Trim(strings.ToValidUTF8(in.Text, "\uFFFD")), len(in.Attached) > 0)
	if err != nil {
		return err
	}
	for _, role := range roles {
		if err := st.say(role, Message{text, in.Attached}, in.Partials); err != nil {
			return err
		}
	}
	return nil
}

// addressees splits the leading @roles from a message. The whole team is the one role "".
func (s *State) addressees(message string, namesFiles bool) (roles []string, text string, err error) {
	for text = message; ; {
		role, rest, err := s.addressee(text, namesFiles || len(roles) > 0)
		if err != nil {
			return nil, "", err
		} else if role == "" {
			break
		}
		if text = rest; !slices.Contains(roles, role) {
			roles = append(roles, role)
		}
	}
	if len(roles) == 0 {
		roles = []string{""}
	}
	return roles, text, nil
}

func (st *Stepper) say(role string, said Message, partials Partials) error {
	gate, atGate := st.findGate(func(gate Gate) bool { return gate.Kind != RerunGate && role != "" && gate.Role == role })
	switch {
	case atGate:
		st.GoOn()
		return st.Reject(gate, said)
	case st.Job.ID == 0 || st.Accepted || role != "" && st.onlyTalked():
		st.StartJob(role, said)
	case role != "":
		st.tellRole(role, said, partials)
	default:
		return st.tellTeam(said, partials)
	}
	return nil
}

// addressee splits a leading @role from a message.
func (s *State) addressee(message string, namesFiles bool) (role, text string, err error) {
	text = message
	bare := strings.TrimSpace(message)
	if rest := strings.TrimLeft(bare, "@＠"); rest != bare {
		for _, name := range s.RolesBut("") {
			matches := len(rest) >= len(name) && strings.EqualFold(rest[:len(name)], name)
			if matches && !startsWithWord(rest[len(name):]) && len(name) > len(role) {
				role, text = name, phrase.Trim(strings.TrimPrefix(strings.TrimLeft(rest[len(name):], ":,：，"), " "))
			}
		}
		if role == "" && !namesFiles && bare == message { // indented, it is a decorator in pasted code
			return "", "", fmt.Errorf("no role or file is called %s; the team has @%s", strings.Fields(message)[0], strings.Join(s.RolesBut(""), ", @"))
		}
	}
	if text == "" {
		return "", "", errors.New("the message is empty; say what you want")
	}
	return role, text, nil
}

func startsWithWord(text string) bool {
	return text != "" && text[0] < unicode.MaxASCII && (unicode.IsLetter(rune(text[0])) || unicode.IsDigit(rune(text[0])) || strings.ContainsAny(text[:1], "/._-"))
}

// onlyTalked reports whether the job so far is questions and answers, which a new job can replace.
func (s *State) onlyTalked() bool {
	isWork := func(gate Gate) bool { return gate.Kind != QuestionGate }
	return len(s.JobHandoffs()) == 0 && len(s.Gates) > 0 && !slices.ContainsFunc(s.Gates, isWork) && !s.Busy()
}

// StartJob ends all work, and begins a job for the team or, unless role is "", for that role alone.
func (st *Stepper) StartJob(role string, request Message) {
	for _, step := range st.Team.Steps {
		st.Drop(step)
	}
	var step team.Step
	if role != "" {
		step = st.Team.Step(st.Team.FirstStepOf(role).Base()) // parts of a step end with their job
	}
	st.Emit(JobStarted{Request: request.Text, Attached: request.Files, Title: cmp.Or(st.Title, phrase.Title(request.Text)), Direct: step.Name})
	st.ShowSaid(step, request.Text)
	if role != "" {
		st.Emit(RerunRequested{Step: step.Name})
	}
}

func (st *Stepper) tellRole(role string, said Message, partials Partials) {
	step := st.stepToHear(role)
	if step.Name == "" { // the role has left the team with its job
		return
	}
	if anyHook(step, func(h *Hooks) bool { return h.Hear != nil && h.Hear(st, step, said, partials) }) {
		return
	}
	st.CancelCalls(role, partials)
	st.TellPrivately(step, said)
	isDue := slices.ContainsFunc(st.Team.Steps, func(own team.Step) bool { return own.Role == role && len(st.Steps[own.Name].Reruns) > 0 })
	st.GoOn()
	switch {
	case st.RestartCalls(role) || isDue:
	case st.NeedsRun(step) && st.Steps[step.Name].Phase == Idle:
		st.Notify(step, roleGetsItLater.With(st.Team.Role(role).Title))
	default:
		st.Emit(RerunRequested{Step: step.Name})
	}
}

// TellPrivately gives a message to a step's role, and to no other.
func (st *Stepper) TellPrivately(step team.Step, said Message) {
	st.Emit(shown{Entry{Kind: HumanEntry, Role: step.Role, Step: step.Name, Text: said.Text, Private: true}})
	st.Tell(step.Role, brief.FromDeveloper(said.Whole()))
}

// stepToHear is the step in which a role takes a message: the one that it is at, or will come to, or else its first.
func (s *State) stepToHear(role string) team.Step {
	for _, fits := range []func(team.Step) bool{
		func(step team.Step) bool { return s.Steps[step.Name].Phase == Joining },
		func(step team.Step) bool { return s.NeedsRun(step) && s.Steps[s.Team.FirstStepOf(role).Name].Done == 0 },
	} {
		if i := slices.IndexFunc(s.Team.Steps, func(step team.Step) bool { return step.Role == role && fits(step) }); i >= 0 {
			return s.Team.Steps[i]
		}
	}
	return s.Team.FirstStepOf(role)
}

func (st *Stepper) tellTeam(said Message, partials Partials) error {
	if gate, open := st.Acceptance(); open {
		return st.Reject(gate, said)
	}
	st.CancelCalls("", partials)
	st.ShowSaid(team.Step{}, said.Text)
	st.Emit(Queued{Roles: st.RolesBut(""), Text: brief.FromDeveloper(said.Whole())})
	heard := len(st.Halts()) > 0
	st.GoOn()
	heard = st.RestartCalls("") || heard
	for _, gate := range slices.Clone(st.Gates) {
		if gate.Kind == QuestionGate {
			heard = true
			st.Emit(gateClosed{Gate: gate.ID, How: byRejection})
			st.Emit(Drafted{Step: gate.Step})
			st.Prompt(st.Team.Step(gate.Step), "")
		}
	}
	if !heard && len(st.Gates) > 0 {
		st.Notify(team.Step{}, rolesGetItLater.With())
	}
	return nil
}

// calling lists the steps in which a role, or with "" any role, waits for its model.
func (s *State) calling(role string) []team.Step {
	return slices.DeleteFunc(slices.Clone(s.Team.Steps), func(step team.Step) bool {
		p := s.Steps[step.Name]
		return p.Phase != Calling || p.IsHalted() || role != "" && step.Role != role
	})
}

// CancelCalls keeps in the panes what a role, or with "" any role, had streamed.
func (st *Stepper) CancelCalls(role string, partials Partials) {
	for _, step := range st.calling(role) {
		if partial := partials[step.Name]; partial.Text != "" || partial.Reasoning != "" {
			partial.Kind, partial.Role, partial.Step = PartialEntry, step.Role, step.Name
			st.Emit(shown{partial})
		}
	}
}

// RestartCalls asks again with the new message, since a reply written without it would be thrown away.
func (st *Stepper) RestartCalls(role string) bool {
	steps := st.calling(role)
	for _, step := range steps {
		st.Prompt(step, "")
	}
	return len(steps) > 0
}
