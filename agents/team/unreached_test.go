package team

import "testing"

func TestAStepThatIsNeverReachedIsNamed(t *testing.T) {
	const start = "rounds: 6\nroles: [{name: a}, {name: b}, {name: judge}]\nsteps:\n- {name: verdict, role: judge, "
	const loop = "}\n- {name: for, role: a}\n- {name: against, role: b, needs: for, routes: "
	for text, want := range map[string]string{
		"needs: against" + loop + "[{to: for}]}":                                                                            `mine.yaml:4: step "verdict" is never reached, since "against" always goes back to "for"`,
		"on_demand: true" + loop + "[{to: for}, {to: verdict}]}":                                                            `an earlier route of "against" always fits`,
		"needs: against" + loop + "[{to: for, until_round: 3}]}":                                                            "",
		"on_demand: true" + loop + "[{to: for}]}":                                                                           "", // a message leads to it
		"needs: against" + loop + "[{to: for, when: {ends_with: MORE}}]}":                                                   "",
		"needs: against" + loop + "[{to: accept, when: {ends_with: DONE}}, {to: for}]}":                                     "",
		"needs: against" + loop + "[{to: for, until_round: 2}, {to: verdict}]}":                                             "",
		"needs: for" + loop + "[]}\n- {name: more, role: a, on_demand: true}":                                               `step "more" is never reached, since neither a route nor a message`,
		"needs: [x, y]}\n- {name: x, role: a, routes: [{to: y}]}\n- {name: y, role: b, on_demand: true, routes: [{to: x}]}": `step "verdict" is never reached`,
	} {
		folders := newFolders(t)
		write(t, folders.User, "mine.yaml", start+text)
		unreached, err := Unreached("mine", folders)
		if equal(t, err, nil); want == "" {
			equal(t, unreached.err(), nil)
		} else {
			fails(t, unreached.err(), want)
		}
	}
}

func TestEveryStepOfABuiltInTeamIsReached(t *testing.T) {
	for _, source := range (Folders{}).Sources() {
		unreached, err := Unreached(source.Name, Folders{})
		equal(t, err, nil)
		equal(t, unreached.err(), nil)
	}
}
