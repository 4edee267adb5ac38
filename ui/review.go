package ui

import (
	"errors"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/agents/orders"
	"teamtui/agents/record"
	"teamtui/internal/locale"
)

func (m *model) review(ref string) {
	m.chosenTab, m.ownCommandIsLatest = nil, false
	m.decide(app.Review{Ref: ref}, func(err error) {
		if _, isNothing := errors.AsType[app.NothingToReviewError](err); isNothing {
			m.tell(locale.Explain(err))
		} else if err != nil && ref != "" {
			m.input.putBack("/review " + ref)
		}
	})
}

// recheck starts a review afresh while it has only judged, since the human may have changed what it is about.
func recheck(state *engine.State) app.Decision {
	if review := engine.View[record.Review](state); review.IsUntouched && !state.Accepted && !state.Busy() {
		return app.Review(*review.Subject)
	}
	return app.Order(orders.Recheck{})
}
