package cells

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"teamtui/agents/engine"
	"teamtui/agents/notice"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/report"
	"teamtui/agents/team"
	"teamtui/exec/patch"
	"teamtui/internal/phrase"
)

// reporting is the phase, after the answer has passed its gate, in which the report is made.
const reporting engine.Phase = "reporting"

var (
	answerSentBack = notice.Define("answer_sent_back", "%v sent the work back.")
	noVerdict      = notice.Define("answer_without_verdict", "%v gave no clear verdict.")
	answerEdited   = notice.Define("answer_edited", "The answer was edited by hand after it was checked.")
	workChanged    = notice.Define("answer_outdated", "The data or the cells changed after they were checked.")
	reportNotSaved = notice.Define("report_not_saved", "The answer is in the session, but its report could not be saved: %v")
)

func onlySpeaks(step team.Step) bool { return step.Kind == team.Turn && !step.Stages() }

// givesAnswer reports whether a step's text is what the human accepts of an analysis.
func givesAnswer(s *engine.State, step team.Step) bool {
	isLast := slices.Contains(s.Team.StepOfKind(team.Acceptance).Needs, step.Name)
	return isLast && onlySpeaks(step) && s.Job.Direct == "" && len(stateOf(s).Good) > 0
}

func isSentBack(s *engine.State, step team.Step, handoff record.Handoff) bool {
	target := s.Team.Step(s.RouteOf(step, handoff))
	return target.Name != "" && target.Kind != team.Acceptance
}

func isCurrent(s *engine.State, step team.Step) bool {
	return s.NeedsSettled(step) && !s.IsOutdated(step)
}

// beginReport passes over an answer whose cells are being changed, since another will follow.
func beginReport(st *engine.Stepper, step team.Step) bool {
	isDue := givesAnswer(st.State, step) && st.HasHandedOn(step) && !hasReported(st.State, step) && isCurrent(st.State, step)
	if isDue {
		st.Emit(engine.PhaseEntered{Step: step.Name, Phase: reporting})
	}
	return isDue
}

func hasReported(s *engine.State, step team.Step) bool {
	return s.HasHandedOn(step) && stateOf(s).Reported.Handoff == s.LastHandoff(step.Name).ID
}

// waitForReport keeps a cell from writing the notebook while the answer is being added to it.
func waitForReport(st *engine.Stepper, _ team.Step, run record.Run) bool {
	return run.Command.Cell && slices.ContainsFunc(st.Team.Steps, func(step team.Step) bool { return st.Steps[step.Name].Phase == reporting })
}

// answerOf joins what the last steps said, less their verdicts, and says what speaks against it.
func answerOf(s *engine.State, evidence record.Evidence) (answer record.Answer) {
	doubt := func(holds bool, why notice.Notice) {
		if holds {
			answer.Doubts = append(answer.Doubts, why)
		}
	}
	doubt(!evidence.Passed, notice.Plain(evidence.Summary()))
	for _, step := range s.Team.Steps {
		if !givesAnswer(s, step) || s.Steps[step.Name].Skipped && !s.HasHandedOn(step) {
			continue
		}
		handoff, title := s.LastHandoff(step.Name), s.Team.Role(step.Role).Title
		sections, isUndecided := s.Team.Sections(step, handoff.Prose), handoff.ID == 0
		for heading, choices := range step.Choices {
			isUndecided = isUndecided || reply.Choice(sections[heading], s.Team.Terms(choices)) == ""
		}
		answer.Text = phrase.Paragraphs(answer.Text, withoutForm(s.Team, step, handoff.Prose))
		doubt(isSentBack(s, step, handoff), answerSentBack.With(title))
		doubt(isUndecided, noVerdict.With(title))
		doubt(handoff.Reworded, answerEdited.With())
		doubt(!isCurrent(s, step), workChanged.With())
	}
	answer.Doubts = append(answer.Doubts, withdrawnAssertions(s)...)
	return answer
}

// withoutForm takes out a text's first heading and its verdict. All else stays, such as doubts under a heading of their own.
func withoutForm(t *team.Team, step team.Step, text string) string {
	var kept []string
	var choices []reply.Term // of the heading just passed
	for line := range strings.SplitSeq(text, "\n") {
		for heading, rest := range t.Sections(step, line) {
			if choices = t.Terms(step.Choices[heading]); len(choices) > 0 || slices.Index(step.Headings, heading) == 0 {
				line = rest
			}
		}
		if words := strings.FieldsFunc(line, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }); len(words) > 0 {
			if len(words) == 1 && reply.Choice(line, choices) != "" {
				line = ""
			}
			choices = nil
		}
		kept = append(kept, line)
	}
	return strings.Join(kept, "\n")
}

// Report asks for the answer to be held against the cells, and saved in the notebook and as a page. Reported answers it.
type Report struct {
	engine.Work
	report.Analysis
	Job int
}

func reportOf(s *engine.State, step team.Step) engine.Effect {
	p := s.Steps[step.Name]
	if p.Phase != reporting {
		return nil
	}
	evidence := s.Evidence()
	work := Report{Work: engine.Work(p.Work), Job: s.Job.ID, Analysis: report.Analysis{
		Request: s.Job.Request, Answer: answerOf(s, evidence), Fingerprint: s.Fingerprint, Cells: showCells(s),
		Data: s.Inputs(), Profile: s.Job.Overview.Instructions,
	}}
	for _, entry := range s.Entries {
		if entry.Kind == engine.HumanEntry {
			work.Said = append(work.Said, entry.Text)
		}
	}
	return work
}

// Reported answers Report.
type Reported struct {
	engine.Work
	Results record.Results
	Changes []patch.Change
	Err     error
}

func (in Reported) Handle(st *engine.Stepper) error {
	step, err := st.Awaiting(in.ID(), reporting)
	if err != nil {
		return err
	}
	if in.Err != nil {
		st.Notify(step, reportNotSaved.With(in.Err))
	}
	st.Emit(answerReported{Handoff: st.LastHandoff(step.Name).ID, Results: in.Results})
	st.Keep(step, in.Changes)
	return nil
}

type answerReported struct {
	Handoff int            `json:"handoff"`
	Results record.Results `json:"results"`
}

func (e answerReported) Apply(s *engine.State) {
	own := stateOf(s)
	own.Reported, own.Notebook = e, cmp.Or(e.Results.Notebook, own.Notebook)
}
