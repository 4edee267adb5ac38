package ui

import (
	"testing"

	"teamtui/internal/scripted"
)

func TestADraftStreamsIntoItsPaneOnlyOnceItsGateIsApproved(t *testing.T) {
	a := start(t, scripted.Script{"code": {{Text: "Halfway there.\n", Hold: make(chan struct{})}}})
	a.toSpecGate().send("/ahead on").shows("ahead ●", "drafts ").asked("code", "greet me").hides("Halfway")
	a.press("tab", "a").shows("Halfway there.")
}

func TestAMessageDropsTheDraftsAndTheirCostShows(t *testing.T) {
	a := start(t, nil).toSpecGate().send("/ahead").shows("ahead ✓")
	a.send("be polite").shows("dropped").hides("ahead ✓").hides("ahead ●")
	a.Resize(80, 24)
	a.hides("dropped").shows("teamtui  greet me").send("/usage").shows("Of that, drafts")
}

func TestEscDropsADraftAndLeavesItsGate(t *testing.T) {
	a := start(t, scripted.Script{"code": never}).toSpecGate().send("/ahead on").shows("ahead ●")
	a.Resize(80, 24)
	a.shows("review→accept", "ahead ●", "esc stop").press("esc").hides("ahead ●").shows(specGate)
}
