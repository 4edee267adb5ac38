package ui

import (
	"testing"

	"teamtui/internal/scripted"
)

func TestADraftStreamsIntoItsPaneOnlyOnceItsGateIsApproved(t *testing.T) {
	a := start(t, scripted.Script{"code": {{Text: "Halfway there.\n", Hold: make(chan struct{})}}})
	a.toSpecGate().send("/ahead on").shows("drafting", "drafts ").asked("code", "greet me").hides("Halfway")
	a.press("tab", "a").shows("Halfway there.")
}

func TestAMessageDropsTheDraftsAndTheirCostShows(t *testing.T) {
	a := start(t, nil).toSpecGate().send("/ahead").shows("drafted")
	a.send("be polite").shows("dropped", "· ahead").send("/usage").shows("Of that, drafts")
}
