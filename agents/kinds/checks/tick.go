package checks

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"teamtui/agents/engine"
	"teamtui/agents/orders"
	"teamtui/agents/record"
	"teamtui/internal/phrase"
)

// ticked is the human's word on a criterion that only a person can judge, or on tests that are gone.
type ticked struct {
	Criterion string   `json:"criterion,omitempty"`
	Tests     []string `json:"tests,omitempty"`
	Undone    bool     `json:"undone,omitempty"`
}

// Apply notes the files on which a criterion was judged, since a change to them voids that.
func (e ticked) Apply(s *engine.State) {
	own := stateOf(s)
	if delete(own.Ticked, e.Criterion); e.Criterion != "" && !e.Undone {
		put(&own.Ticked, e.Criterion, s.Fingerprint)
	}
	for _, name := range e.Tests {
		put(&own.Allowed, name, !e.Undone)
	}
}

func tick(st *engine.Stepper, in orders.Tick) error {
	gate, err := st.OpenGate(in.Gate)
	if err != nil {
		return err
	} else if gate.Kind != engine.AcceptanceGate {
		return errors.New("only acceptance has something to tick")
	}
	event, names := tickOf(st.Evidence(), strings.TrimSpace(in.Name))
	switch {
	case len(names) == 0:
		return errors.New("there is nothing to tick: no criterion is for a person to judge, and no test is gone")
	case event.Criterion == "" && len(event.Tests) == 0:
		return fmt.Errorf("%q cannot be ticked; name one of %s", in.Name, phrase.Listed(names))
	}
	st.Emit(event)
	st.RefreshAcceptance()
	return nil
}

// tickOf also lists all that could be ticked.
func tickOf(e record.Evidence, name string) (event ticked, names []string) {
	for _, c := range e.Criteria {
		if c.Result != record.ToJudge && c.Result != record.Ticked {
			continue
		}
		if names = append(names, c.ID); c.Is(name) {
			event = ticked{Criterion: c.ID, Undone: c.Result == record.Ticked}
		}
	}
	for _, c := range e.Checks {
		switch names = append(names, c.Gone...); {
		case name == orders.AllGone:
			event.Tests = append(event.Tests, c.Gone...)
		case slices.Contains(c.Gone, name):
			event = ticked{Tests: []string{name}, Undone: slices.Contains(c.Allowed, name)}
		}
	}
	return event, names
}
