package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"teamtui/agents/reply"
	"teamtui/agents/team"
)

// MaxMessageSize bounds a request or a message, in bytes.
const MaxMessageSize = 1 << 20

// The most letters of a request that make a title, and a commit's subject.
const titleLength, subjectLength = 60, 300

// Partials holds what each step's model has streamed so far, which stays in its pane if the call is cancelled.
type Partials map[string]Entry

// Say is a request, or a message to the team or to the @roles that it starts with, which no other role gets.
type Say struct {
	Text     string
	Attached []reply.File // the files that Text names as @path
	Partials Partials
}

// message is the human's words, which panes show, and the files that roles get with them.
type message struct {
	text  string
	files []reply.File
}

func (m message) whole() string {
	if len(m.files) == 0 {
		return m.text
	}
	return leadOf(m.text) + reply.Format(m.text, m.files, nil)
}

func (in Say) handle(st *stepper) error {
	if len(in.Text) > MaxMessageSize {
		return fmt.Errorf("the message is over %d MB; put the text in a file in the workspace and name that", MaxMessageSize>>20)
	}
	roles, text, err := st.addressees(Trim(strings.ToValidUTF8(in.Text, "\uFFFD")), len(in.Attached) > 0)
	if err != nil {
		return err
	}
	for _, role := range roles {
		if err := st.say(role, message{text, in.Attached}, in.Partials); err != nil {
			return err
		}
	}
	return nil
}

// Trim drops the space around a text, but for the indent of the first of several lines, which pasted code needs.
func Trim(text string) string {
	bare := strings.TrimSpace(text)
	if !strings.Contains(bare, "\n") {
		return bare
	}
	lead := leadOf(text)
	return lead[strings.LastIndexAny(lead, "\r\n")+1:] + bare
}

func leadOf(text string) string {
	return text[:len(text)-len(strings.TrimLeftFunc(text, unicode.IsSpace))]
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

func (st *stepper) say(role string, said message, partials Partials) error {
	gate, atGate := st.findGate(func(gate Gate) bool { return gate.Kind != RerunGate && role != "" && gate.Role == role })
	switch {
	case atGate:
		st.goOn()
		return st.reject(gate, said)
	case st.Job.ID == 0 || st.Accepted || role != "" && st.onlyTalked():
		st.startJob(role, said)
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
		for _, name := range s.rolesBut("") {
			matches := len(rest) >= len(name) && strings.EqualFold(rest[:len(name)], name)
			if matches && !startsWithWord(rest[len(name):]) && len(name) > len(role) {
				role, text = name, Trim(strings.TrimPrefix(strings.TrimLeft(rest[len(name):], ":,：，"), " "))
			}
		}
		if role == "" && !namesFiles && bare == message { // indented, it is a decorator in pasted code
			return "", "", fmt.Errorf("no role or file is called %s; the team has @%s", strings.Fields(message)[0], strings.Join(s.rolesBut(""), ", @"))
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
	return len(s.jobHandoffs()) == 0 && len(s.Gates) > 0 && !slices.ContainsFunc(s.Gates, isWork) && !s.Busy()
}

func (st *stepper) startJob(role string, request message) {
	for _, step := range st.Team.Steps {
		st.drop(step)
	}
	var step team.Step
	if role != "" {
		step = st.Team.Step(st.Team.FirstStepOf(role).Base()) // tasks end with their job
	}
	st.emit(jobStarted{Request: request.text, Attached: request.files, Title: cmp.Or(st.Title, titleOf(request.text)), Direct: step.Name})
	st.show(HumanEntry, step, request.text)
	if role != "" {
		st.emit(summoned{Step: step.Name})
	}
}

func titleOf(request string) string { return firstLine(request, titleLength) }

func firstLine(request string, length int) string {
	line, _, _ := strings.Cut(request, "\n")
	if runes := []rune(strings.TrimSpace(line)); len(runes) > length {
		// Half a pasted key would escape being masked, so no word of ASCII is cut.
		return strings.TrimRightFunc(string(runes[:length-1]), func(r rune) bool { return r > ' ' && r <= '~' }) + "…"
	}
	return strings.TrimSpace(line)
}

func (st *stepper) tellRole(role string, said message, partials Partials) {
	step := st.stepToHear(role)
	if step.Name == "" { // a task's role, whose job has just ended
		return
	} else if st.Steps[step.Name].Phase == Joining {
		st.tellTasks(step, said, partials)
		return
	}
	st.takeFloor(step)
	st.cancelCalls(role, partials)
	st.emit(shown{Entry{Kind: HumanEntry, Role: step.Role, Step: step.Name, Text: said.text, Private: true}})
	st.emit(queued{Roles: []string{role}, Text: fromDeveloper(said.whole())})
	isDue := slices.ContainsFunc(st.Team.Steps, func(own team.Step) bool { return own.Role == role && len(st.Steps[own.Name].Summons) > 0 })
	st.goOn()
	switch {
	case st.restartCalls(role) || isDue:
	case st.owed(step) && st.Steps[step.Name].Phase == Idle:
		st.show(NoticeEntry, step, st.Team.Role(role).Title+" gets this when its turn comes.")
	default:
		st.emit(summoned{Step: step.Name})
	}
}

// stepToHear is the step in which a role takes a message: the one that it is at, or will come to, or else its first.
func (s *State) stepToHear(role string) team.Step {
	for _, fits := range []func(team.Step) bool{
		func(step team.Step) bool { return s.Steps[step.Name].Phase == Joining },
		func(step team.Step) bool { return s.owed(step) && s.Steps[s.Team.FirstStepOf(role).Name].Done == 0 },
	} {
		if i := slices.IndexFunc(s.Team.Steps, func(step team.Step) bool { return step.Role == role && fits(step) }); i >= 0 {
			return s.Team.Steps[i]
		}
	}
	return s.Team.FirstStepOf(role)
}

// tellTasks gives a message for a role to all its copies.
func (st *stepper) tellTasks(step team.Step, said message, partials Partials) {
	st.emit(shown{Entry{Kind: HumanEntry, Role: step.Role, Step: step.Name, Text: said.text, Private: true}})
	st.emit(queued{Roles: []string{step.Role}, Text: fromDeveloper(said.whole())})
	st.goOn()
	for _, task := range st.Team.TasksOf(step.Name) {
		if gate, waits := st.gateOf(task.Name); waits && gate.Kind != RerunGate {
			_ = st.reject(gate, said) // only a report or acceptance can refuse
		} else if task.Role != step.Role {
			st.cancelCalls(task.Role, partials)
			st.emit(queued{Roles: []string{task.Role}, Text: fromDeveloper(said.whole())})
			st.restartCalls(task.Role)
		}
	}
	st.cancelCalls(step.Role, partials)
	st.restartCalls(step.Role)
}

func (st *stepper) tellTeam(said message, partials Partials) error {
	if gate, open := st.Acceptance(); open {
		return st.reject(gate, said)
	}
	st.cancelCalls("", partials)
	st.show(HumanEntry, team.Step{}, said.text)
	st.emit(queued{Roles: st.rolesBut(""), Text: fromDeveloper(said.whole())})
	heard := len(st.Halts()) > 0
	st.goOn()
	heard = st.restartCalls("") || heard
	for _, gate := range slices.Clone(st.Gates) {
		if gate.Kind == QuestionGate {
			heard = true
			st.emit(gateClosed{Gate: gate.ID, How: byRejection})
			st.emit(drafted{Step: gate.Step})
			st.prompt(st.Team.Step(gate.Step), "")
		}
	}
	if !heard && len(st.Gates) > 0 {
		st.show(NoticeEntry, team.Step{}, "Each role gets this with its next turn. To have what waits at the gate redone, reject it.")
	}
	return nil
}

// calling lists the steps in which a role, or with "" any role, waits for its model.
func (s *State) calling(role string) []team.Step {
	return slices.DeleteFunc(slices.Clone(s.Team.Steps), func(step team.Step) bool {
		p := s.Steps[step.Name]
		return p.Phase != Calling || p.Halt != "" || role != "" && step.Role != role
	})
}

func (st *stepper) cancelCalls(role string, partials Partials) {
	for _, step := range st.calling(role) {
		if partial := partials[step.Name]; partial.Text != "" || partial.Reasoning != "" {
			partial.Kind, partial.Role, partial.Step = PartialEntry, step.Role, step.Name
			st.emit(shown{partial})
		}
	}
}

// restartCalls asks again with the new message, since a reply written without it would be thrown away.
func (st *stepper) restartCalls(role string) bool {
	steps := st.calling(role)
	for _, step := range steps {
		st.prompt(step, "")
	}
	return len(steps) > 0
}
