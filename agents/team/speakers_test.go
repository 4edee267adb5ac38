package team

import (
	"strings"
	"testing"
)

const panelists = `roles:
  - {name: expert, title: Expert, profile: You argue., model: big}
  - {name: judge, profile: You judge.}
steps:
  - {name: talk, role: expert, speakers: [ann, bob], rounds: 2}
  - {name: verdict, role: judge, needs: talk}
`

func TestEachSpeakerGetsARoleAndAStep(t *testing.T) {
	team := valid(t, panelists)
	equal(t, outline(team), "ann[][bob] bob[ann][ann] verdict[ann bob][ann bob] accept[verdict][]")
	equal(t, team.Step("bob").Routes, []Route{{To: "ann", UntilRound: 2}})
	equal(t, team.Role("bob"), Role{Name: "bob", Title: "Bob", Profile: "You argue.", Model: "big", Like: "expert"})
	equal(t, team.Role("expert").Name, "")
}

func TestTheSameSpeakersCanTalkTwice(t *testing.T) {
	team := valid(t, panelists+"  - {name: last, role: expert, speakers: [bob, ann], needs: verdict}\n")
	equal(t, outline(team), "talk-ann[][talk-bob] talk-bob[talk-ann][talk-ann] verdict[talk-ann talk-bob][talk-ann talk-bob] "+
		"last-bob[verdict][verdict last-ann] last-ann[verdict last-bob][verdict last-bob] accept[last-ann][]")
	equal(t, len(team.Roles), 3)
}

func TestARouteWithAConditionEndsATalkEarly(t *testing.T) {
	team := valid(t, "extends: debate\nsteps: [{name: debate, rounds: 5, routes: [{when: {ends_with: AGREED}, to: accept}]}]")
	equal(t, team.Step("con").Routes, []Route{{When: &Condition{EndsWith: "AGREED"}, To: "accept"}, {To: "pro", UntilRound: 5}})
}

func TestASpeakerCanBeRemovedOrAdded(t *testing.T) {
	equal(t, valid(t, "extends: debate\nremove: con").Step("verdict").Sees, []string{"pro"})
	equal(t, valid(t, "extends: debate\nsteps: [{name: debate, speakers: [pro, con, 中立]}]").Step("pro").Sees, []string{"con", "中立"})
}

func TestARoleThatHasSeatsStaysInTheTeam(t *testing.T) {
	team := valid(t, panelists+"  - {name: game, kind: world, world: werewolf, seats: {expert: 7}}\n")
	equal(t, team.Role("expert").Profile, "You argue.")
}

func TestMistakesAboutSpeakers(t *testing.T) {
	for change, want := range map[string]string{
		"saves: x.md":               "mine.yaml:2: a step with `speakers` only talks, and cannot have `saves`",
		"speakers: 3":               "mine.yaml:2: `speakers` takes their names",
		"role: debator":             `mine.yaml:2: unknown role "debator"; did you mean "debater"?`,
		"speakers: [pro, con, pro]": `mine.yaml:2: there is already a step "pro"`,
		"speakers: [pro, con, a b]": `mine.yaml:2: "a b" cannot be a name`,
		"speakers: [" + strings.Repeat("a, ", maxSpeakers) + "a]": "mine.yaml:2: a team has at most 40 speakers",
	} {
		_, err := loadText(t, "extends: debate\nsteps: [{name: debate, "+change+"}]")
		fails(t, err, want)
	}
}
