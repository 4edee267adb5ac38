package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"teamtui/agents/team"
)

// isDocument reports whether a step hands on text that later work is built on, rather than a verdict on work.
func isDocument(step team.Step) bool {
	return step.Kind == team.Turn && !step.Stages() && len(step.Routes) == 0 && !step.Talks && step.Votes == ""
}

// Documents returns the latest approved version of each document, in the order of the flow.
func (s *State) Documents() []Handoff {
	var documents []Handoff
	for _, step := range s.Team.Steps {
		if !isDocument(step) || s.Steps[step.Name].Skipped {
			continue
		}
		for _, handoff := range slices.Backward(s.Handoffs) {
			// What a role hands on without most of its headings is an answer, and replaces no document.
			if handoff.Step == step.Name && (2*len(s.Team.Sections(step, handoff.Prose)) >= len(step.Headings) || handoff.Edited) {
				documents = append(documents, handoff)
				break
			}
		}
	}
	return documents
}

// Document returns one of Documents by its step.
func (s *State) Document(step string) (Handoff, error) {
	var names []string
	for _, document := range s.Documents() {
		if names = append(names, document.Step); document.Step == step {
			return document, nil
		}
	}
	if len(names) == 0 {
		return Handoff{}, errors.New("no document has been approved yet")
	}
	return Handoff{}, fmt.Errorf("there is no document called %q; there is %s", step, strings.Join(names, " and "))
}

// EditDocument replaces an approved document. What needs it is done again, and nothing else is.
type EditDocument struct{ Step, Text string }

func (in EditDocument) handle(st *stepper) error {
	document, err := st.Document(in.Step)
	text := strings.TrimSpace(strings.ReplaceAll(in.Text, "\r\n", "\n"))
	switch {
	case err != nil || text == strings.TrimSpace(document.Prose):
		return err
	case text == "":
		return errors.New("the document is empty, so the old one stays")
	case st.Steps[in.Step].Phase != Idle:
		return fmt.Errorf("a new %s is being written or waits at its gate; edit it there", in.Step)
	case st.Accepted && document.ID < st.Job.ID:
		st.followUp(document)
	case st.Job.Direct != "":
		return errors.New("accept or finish the job in hand first, then edit the document")
	}
	st.reopen()
	st.replaceDocument(Handoff{Step: in.Step, Prose: text})
	st.show(NoticeEntry, st.Team.Step(in.Step), "You edited the "+in.Step+". What rests on it is done again.")
	return nil
}

// reopen sets the job going again, even an accepted one.
func (st *stepper) reopen() {
	if st.Accepted {
		for _, step := range st.Team.Steps {
			st.drop(step)
		}
		st.emit(reopened{})
	}
	st.goOn()
}

// followUp starts a job in which the documents before the edited one are done already.
func (st *stepper) followUp(edited Handoff) {
	documents := st.Documents()
	st.startJob("", message{text: "Bring the work in line with the edited " + edited.Step + "."})
	for _, document := range documents {
		if document.Step == edited.Step {
			break
		}
		st.replaceDocument(document)
	}
}

func (st *stepper) replaceDocument(document Handoff) {
	st.emit(stepBegan{Step: document.Step})
	step := st.Team.Step(document.Step)
	st.emit(drafted{Step: step.Name, Draft: Handoff{Prose: document.Prose, Saves: step.Saves, Edited: true, ByHuman: true}})
	st.write(step)
}

// SavedDocument says that the human has saved a document into the workspace, which makes no evidence stale.
type SavedDocument struct{ Path string }

func (in SavedDocument) handle(st *stepper) error {
	st.emit(observed{Fingerprint: st.Fingerprint, Origins: map[string]string{in.Path: fromRunning}})
	st.refreshAcceptance()
	st.show(NoticeEntry, team.Step{}, "Saved "+in.Path+".")
	return nil
}
