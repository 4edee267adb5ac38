package engine

import (
	"slices"

	"teamtui/agents/record"
	"teamtui/agents/team"
	"teamtui/exec/patch"
	"teamtui/exec/project"
	"teamtui/internal/phrase"
)

// The most letters of a request that make a commit's subject.
const subjectLength = 300

// Delivery is the accepted work for the next commit, of one job or several, or else the work in the last commit.
type Delivery struct {
	From, To int // moments
	Subject  string
	Commit   string // once it is in git
	Evidence string // as markdown, when it was last accepted
}

// Evidence is as fresh as the last observation of the workspace.
func (s *State) Evidence() record.Evidence {
	e := record.Evidence{Changes: s.ChangesSince(s.Job.ID), Program: s.Program, Outside: s.Outside, Usage: s.Usage()}
	e.Review = s.Opinions(func(team.Step) bool { return true })
	for i := range kinds {
		if add := kinds[i].Evidence; add != nil {
			add(s, &e)
		}
	}
	s.addPictures(&e)
	if e.NeedsNoCheck = s.needsNoCheck(e); e.NeedsNoCheck {
		e.Document = s.lastWords()
		e.Criteria = slices.DeleteFunc(e.Criteria, func(c record.CriterionResult) bool { return c.Result == record.NoCheck })
	}
	return e
}

// needsNoCheck reports whether the team has no checks step, and its job has written no code.
func (s *State) needsNoCheck(e record.Evidence) bool {
	if s.Team.StepOfKind(team.Checks).Name != "" || s.Team.HasKernel() || len(e.Checks) > 0 || e.Doubtful {
		return false
	}
	return !slices.ContainsFunc(patch.Paths(e.Changes), project.IsCode)
}

// lastWords joins the last handoffs of the steps that acceptance needs, and any that has ended the job out of turn.
func (s *State) lastWords() (text string) {
	handoffs, needs := s.JobHandoffs(), s.Team.StepOfKind(team.Acceptance).Needs
	if len(handoffs) == 0 {
		return ""
	}
	last := handoffs[len(handoffs)-1]
	isOutOfTurn := s.Team.Step(last.Step).OnDemand && !slices.Contains(needs, last.Step)
	for _, need := range needs {
		if !isOutOfTurn || !s.Team.Step(need).Talks { // a speech only led up to it
			text = phrase.Paragraphs(text, s.LastHandoff(need).Prose)
		}
	}
	if isOutOfTurn || text == "" {
		return phrase.Paragraphs(text, last.Prose)
	}
	return text
}

// Opinions joins the text of some of the steps that only speak, and that acceptance waits for.
func (s *State) Opinions(isWanted func(team.Step) bool) (text string) {
	for _, need := range s.Team.StepOfKind(team.Acceptance).Needs {
		if step := s.Team.Step(need); step.Role != "" && !step.Stages() && isWanted(step) {
			text = phrase.Paragraphs(text, s.LastHandoff(need).Prose)
		}
	}
	return text
}

// Observed answers Observe. With no Work, it reports a look at the workspace that nobody asked for.
type Observed struct {
	Work
	Fingerprint string
	Outside     string // the State's, for today's Program
}

func (in Observed) Handle(st *Stepper) error {
	if in.Work == 0 {
		st.observe(in.Fingerprint)
		st.RefreshAcceptance()
		return nil
	}
	step, err := st.Awaiting(in.ID(), Observing)
	if err != nil {
		return err
	}
	st.observe(in.Fingerprint)
	if in.Outside != st.Outside {
		st.Emit(outsideSeen{in.Outside})
	}
	switch {
	case st.othersActive(step):
		st.Emit(StepDropped{Step: step.Name})
	case st.Job.Direct != "" && st.isApprovedAndSound():
		st.accept(step) // the one gate of a direct job was the human's acceptance
	default:
		st.openAcceptance(step)
	}
	return nil
}

type outsideSeen struct {
	Script string `json:"script"`
}

func (e outsideSeen) Apply(s *State) { s.Outside = e.Script }

// isApprovedAndSound reports whether the human has seen all of the job, and nothing has failed since.
func (s *State) isApprovedAndSound() bool {
	handoffs := s.JobHandoffs()
	if len(handoffs) == 0 || !handoffs[len(handoffs)-1].ByHuman {
		return false
	}
	passedUnseen := slices.ContainsFunc(handoffs, func(h record.Handoff) bool { return h.Acts() && !h.ByHuman })
	return !passedUnseen && !s.Evidence().Doubtful
}

func (st *Stepper) openAcceptance(step team.Step) {
	st.Emit(Drafted{Step: step.Name, Draft: st.Evidence().Handoff()})
	st.Offer(step, Gate{Kind: AcceptanceGate})
}

// RefreshAcceptance replaces the gate when its evidence changed, so that no decision rests on the old.
func (st *Stepper) RefreshAcceptance() {
	if gate, open := st.Acceptance(); open && gate.Handoff.Prose != st.Evidence().Markdown() {
		st.Emit(gateClosed{Gate: gate.ID, How: withdrawn})
		st.openAcceptance(st.Team.Step(gate.Step))
	}
}

// observe notes the workspace's fingerprint, if one was taken.
func (st *Stepper) observe(fingerprint string) {
	if fingerprint != "" && fingerprint != st.Fingerprint {
		st.Emit(WorkspaceSeen{Fingerprint: fingerprint})
	}
}

func (st *Stepper) accept(step team.Step) {
	for _, other := range st.Team.Steps {
		st.Drop(other)
	}
	st.Emit(accepted{})
	st.Notify(step, workAccepted.With())
}

type accepted struct{}

func (accepted) Apply(s *State) {
	s.Accepted = true
	earlier, subject := s.Delivery, phrase.FirstLine(s.Job.Request, subjectLength)
	from := max(s.Job.ID, earlier.To)
	if len(s.ChangesSince(from)) == 0 {
		return
	}
	s.Delivery = Delivery{From: from, To: s.Seq, Subject: subject, Evidence: s.Evidence().Markdown()}
	if earlier.To != 0 && earlier.Commit == "" {
		s.Delivery.From, s.Delivery.Subject = earlier.From, earlier.Subject
		if earlier.To < s.Job.ID { // and not the same job, accepted again
			s.Delivery.Subject = phrase.FirstLine(earlier.Subject+"; "+subject, subjectLength)
		}
	}
}

// Delivered is each write of the Delivery, oldest first.
func (s *State) Delivered() [][]patch.Change {
	return s.writesBetween(s.Delivery.From, s.Delivery.To)
}
