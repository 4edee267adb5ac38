package orders

import (
	"errors"
	"fmt"
	"strings"

	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/notice"
	"teamtui/agents/record"
	"teamtui/agents/team"
)

var (
	documentEdited = notice.Define("document_edited", "You edited the %n. What rests on it is done again.")
	documentSaved  = notice.Define("document_saved", "Saved %s.")
)

// Document returns one of State.Documents by its step.
func Document(s *engine.State, step string) (record.Handoff, error) {
	var names []string
	for _, document := range s.Documents() {
		if names = append(names, document.Step); document.Step == step {
			return document, nil
		}
	}
	if len(names) == 0 {
		return record.Handoff{}, errors.New("no document has been approved yet")
	}
	return record.Handoff{}, fmt.Errorf("there is no document called %q; there is %s", step, strings.Join(names, " and "))
}

// EditDocument replaces an approved document. What needs it is done again, and nothing else is.
type EditDocument struct{ Step, Text string }

func (in EditDocument) Handle(st *engine.Stepper) error {
	document, err := Document(st.State, in.Step)
	text := strings.TrimSpace(strings.ReplaceAll(in.Text, "\r\n", "\n"))
	switch {
	case err != nil || text == strings.TrimSpace(document.Prose):
		return err
	case text == "":
		return errors.New("the document is empty, so the old one stays")
	case st.Steps[in.Step].Phase != engine.Idle:
		return fmt.Errorf("a new %s is being written or waits at its gate; edit it there", in.Step)
	case st.Accepted && document.ID < st.Job.ID:
		followUp(st, document)
	case st.Job.Direct != "":
		return errors.New("accept or finish the job in hand first, then edit the document")
	}
	Reopen(st)
	replaceDocument(st, record.Handoff{Step: in.Step, Prose: text})
	st.Notify(st.Team.Step(in.Step), documentEdited.With(in.Step))
	return nil
}

// Reopen sets the job going again, even an accepted one.
func Reopen(st *engine.Stepper) {
	if st.Accepted {
		for _, step := range st.Team.Steps {
			st.Drop(step)
		}
		st.Emit(reopened{})
	}
	st.GoOn()
}

// followUp starts a job in which the documents before the edited one are done already.
func followUp(st *engine.Stepper, edited record.Handoff) {
	documents := st.Documents()
	startJob(st, "", engine.Message{Text: brief.DocumentEdited(edited.Step)})
	for _, document := range documents {
		if document.Step == edited.Step {
			break
		}
		replaceDocument(st, document)
	}
}

func replaceDocument(st *engine.Stepper, document record.Handoff) {
	st.Emit(engine.StepBegan{Step: document.Step})
	step := st.Team.Step(document.Step)
	st.Emit(engine.Drafted{Step: step.Name, Draft: record.Handoff{Prose: document.Prose, Saves: step.Saves, Edited: true, ByHuman: true}})
	st.Write(step)
}

// SavedDocument says that the human has saved a document into the workspace, which makes no evidence stale.
type SavedDocument struct{ Path string }

func (in SavedDocument) Handle(st *engine.Stepper) error {
	st.Emit(engine.WorkspaceSeen{Fingerprint: st.Fingerprint, Origins: map[string]string{in.Path: engine.FromRunning}})
	st.RefreshAcceptance()
	st.Notify(team.Step{}, documentSaved.With(in.Path))
	return nil
}

// reopened means that accepted work goes on, because the human edited what it rests on.
type reopened struct{}

func (reopened) Apply(s *engine.State) { s.Accepted, s.Job.Answered = false, false }
