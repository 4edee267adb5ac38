package orders

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/notice"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/picture"
	"teamtui/internal/phrase"
)

var (
	roleGetsItLater = notice.Define("role_gets_it_later", "%v gets this when its turn comes.")
	rolesGetItLater = notice.Define("roles_get_it_later", "Each role gets this with its next turn. To have what waits at the gate redone, reject it.")
)

// MaxMessageSize bounds a request or a message, in bytes.
const MaxMessageSize = 1 << 20

// Say is a request, or a message to the team or to the @roles that it starts with, which no other role gets.
type Say struct {
	Text     string
	Attached []reply.File // the files that Text names as @path
	Pictures []picture.Picture
	Partials engine.Partials
}

func (in Say) Handle(st *engine.Stepper) error {
	if len(in.Text) > MaxMessageSize {
		return fmt.Errorf("the message is over %d MB; put the text in a file in the workspace and name that", MaxMessageSize>>20)
	}
	message := phrase.Trim(strings.ToValidUTF8(in.Text, "\uFFFD"))
	if isTaken, err := st.KindIntercepts(engine.Message{Text: message, Files: in.Attached}); isTaken {
		return err
	}
	roles, text, err := addressees(st.State, message, len(in.Attached)+len(in.Pictures) > 0)
	if err != nil {
		return err
	}
	st.StorePictures(in.Pictures)
	for _, role := range roles {
		said, authors := quoteReplies(st.State, role, engine.Message{Text: text, Files: in.Attached, Pictures: in.Pictures})
		if err := say(st, role, said, in.Partials); err != nil {
			return err
		}
		for _, author := range authors {
			st.Notify(team.Step{}, replyQuoted.With(author))
		}
	}
	return nil
}

func say(st *engine.Stepper, role string, said engine.Message, partials engine.Partials) error {
	ownGate := slices.IndexFunc(st.Gates, func(gate engine.Gate) bool { return gate.Kind != engine.RerunGate && gate.Role == role })
	switch {
	case role != "" && ownGate >= 0:
		goOnFor(st, role)
		return st.Reject(st.Gates[ownGate], said)
	case st.Job.ID == 0 || st.Accepted || onlyTalked(st.State) && (role != "" || isAnswered(st.State)):
		startJob(st, role, said)
	case role != "":
		tellRole(st, role, said, partials)
	default:
		return tellTeam(st, said, partials)
	}
	return nil
}

// onlyTalked reports whether the job so far is questions and answers, which a new job can replace.
func onlyTalked(s *engine.State) bool {
	isWork := func(gate engine.Gate) bool {
		isReview := s.Job.Direct != "" && gate.Kind == engine.HandoffGate && len(s.Team.Step(gate.Step).Routes) > 0 && !gate.Handoff.Acts()
		return gate.Kind != engine.QuestionGate && !isReview
	}
	return len(s.JobHandoffs()) == 0 && len(s.Gates) > 0 && !slices.ContainsFunc(s.Gates, isWork) && !s.Busy()
}

// isAnswered reports whether a role that was asked alone has spoken, and waits for no answer itself.
func isAnswered(s *engine.State) bool {
	asks := func(gate engine.Gate) bool { return gate.Kind == engine.QuestionGate && reply.Asks(gate.Handoff.Prose) }
	return s.Job.Direct != "" && !slices.ContainsFunc(s.Gates, asks)
}

// startJob ends all work, and begins a job for the team or, unless role is "", for that role alone.
func startJob(st *engine.Stepper, role string, request engine.Message) {
	for _, step := range st.Team.Steps {
		st.Drop(step)
	}
	var step team.Step
	if role != "" {
		step = st.Team.Step(st.Team.FirstStepOf(role).Base()) // parts of a step end with their job
	}
	st.Emit(engine.JobStarted{Request: request.Words(), Attached: request.Files, Pictures: request.Pictures, Title: cmp.Or(st.Title, phrase.Title(request.Text)), Direct: step.Name})
	st.ShowSaid(step, request.Text, request.Pictures...)
	if role != "" {
		st.Emit(engine.RerunRequested{Step: step.Name})
	}
}

func tellRole(st *engine.Stepper, role string, said engine.Message, partials engine.Partials) {
	step := stepToHear(st.State, role)
	if step.Name == "" { // the role has left the team with its job
		return
	}
	if giveFloor(st, role, said, partials) || st.KindHears(step, said, partials) {
		return
	}
	st.CancelCalls(role, partials)
	st.TellPrivately(step, said)
	isDue := slices.ContainsFunc(st.Team.Steps, func(own team.Step) bool { return own.Role == role && len(st.Steps[own.Name].Reruns) > 0 })
	goOnFor(st, role)
	switch {
	case st.RestartCalls(role) || isDue:
	case st.NeedsRun(step) && st.Steps[step.Name].Phase == engine.Idle:
		st.Notify(step, roleGetsItLater.With(st.Team.Role(role).Title))
	default:
		st.Emit(engine.RerunRequested{Step: step.Name})
	}
}

// stepToHear is the step in which a role takes a message: the one that it is at, or will come to, or else its first.
// Where roles only talk, the last choice is its latest.
func stepToHear(s *engine.State, role string) team.Step {
	for _, fits := range []func(team.Step) bool{
		func(step team.Step) bool { return s.Steps[step.Name].Phase == engine.Joining },
		func(step team.Step) bool { return s.NeedsRun(step) && s.Steps[s.Team.FirstStepOf(role).Name].Done == 0 },
	} {
		if i := slices.IndexFunc(s.Team.Steps, func(step team.Step) bool { return step.Role == role && fits(step) }); i >= 0 {
			return s.Team.Steps[i]
		}
	}
	heard := s.Team.FirstStepOf(role)
	for _, step := range s.Team.Steps {
		// A new version of its earlier text would have all that followed said again.
		if s.Team.OnlyTalks() && step.Role == role && step.Kind == team.Turn && !step.OnDemand && s.Steps[step.Name].Began > s.Steps[heard.Name].Began {
			heard = step
		}
	}
	return heard
}

func tellTeam(st *engine.Stepper, said engine.Message, partials engine.Partials) error {
	if gate, open := st.Acceptance(); open {
		return st.Reject(gate, said)
	}
	st.CancelCalls("", partials)
	st.ShowSaid(team.Step{}, said.Text, said.Pictures...)
	st.Emit(engine.Queued{Roles: st.RolesBut(""), Text: brief.FromDeveloper(said.Whole())})
	heard := len(st.Halts()) > 0
	st.GoOn()
	heard = st.RestartCalls("") || heard
	for _, gate := range slices.Clone(st.Gates) {
		offersChoices := len(QuestionsAt(st.State, gate)) > 0
		if offersChoices {
			st.Tell(gate.Role, brief.QuestionsAnswered)
		}
		if gate.Kind == engine.QuestionGate || offersChoices {
			heard = true
			st.AnswerFromInbox(gate)
		}
	}
	if !heard && len(st.Gates) > 0 {
		st.Notify(team.Step{}, rolesGetItLater.With())
	}
	return nil
}
