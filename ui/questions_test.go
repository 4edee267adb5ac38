package ui

import (
	"strings"
	"testing"

	"teamtui/internal/scripted"
)

const askingSpec = "## Questions\n1. Who is greeted?\n   - a) Anyone (default)\n   - b) Ada\n" +
	"2. How loudly?\n   - a) Shouted\n   - b) Softly (default)\n" + spec

func TestChosenAnswersAmendTheSpecAndReachEveryRole(t *testing.T) {
	a := start(t, scripted.Script{"spec": says(askingSpec, spec+"\n## Assumptions\nAda is greeted.")})
	a.toSpecGate().shows("Approving takes the defaults", "choose answers")
	a.calmly().press("tab", "c").shows("1/2 Who is greeted?").press("down", "enter").shows("2/2 How loudly?").press("enter")
	a.asked("spec", "1. Who is greeted? → Ada\n2. How loudly? → Softly").hides("Approving takes the defaults").shows(specGate)
	a.calmly().press("tab", "a").asked("tests", "Who is greeted? → Ada")
}

func TestChoosingTheDefaultsCostsNoCall(t *testing.T) {
	a := start(t, scripted.Script{"spec": says(askingSpec, "A second call.")})
	a.toSpecGate().calmly().press("tab", "c").shows("1/2").press("enter").shows("2/2").press("enter")
	a.shows("you can approve it as it is", specGate).calmly().press("a").asked("code", "Anyone (default)")
}

func TestAnAnswerIsSentWhereNoDefaultIsMarked(t *testing.T) {
	long := strings.Repeat("Keep counting the hours beyond a day, ", 4)
	a := start(t, scripted.Script{"spec": says("## Questions\n1. Which?\n- a) " + long + "first\n- b) " + long + "second\n" + spec)})
	a.toSpecGate().calmly().press("tab", "c").shows("1/1 Which?")
	a.press("enter").asked("spec", "day, first")
}
