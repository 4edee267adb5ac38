package werewolf

import (
	"slices"

	"teamtui/agents/world"
)

// situation says only what is public, since it chooses the lessons that a seat is shown. It names no seat.
func (m *moderator) situation(then game, seat string, topic world.Phrase) world.Situation {
	facts := []string{m.say(topic, len(then.Rounds))}
	seers := then.where(func(other string) bool { return other != seat && then.isAlive(other) && then.claimOf(other) == seer })
	if len(seers) == 1 {
		facts = append(facts, m.say(oneSeer))
	} else if len(seers) > 1 {
		facts = append(facts, m.say(rivalSeers))
	}
	if now := then.now(); now.HasDawned && len(now.Died) == 0 {
		facts = append(facts, m.say(peacefulNight))
	}
	return world.Situation{Part: string(then.Cards[seat]), Text: m.list(facts)}
}

// weighsClaims is so of the cards for which what to claim decides games. For the others such lessons are not worth their tokens.
func (c card) weighsClaims() bool { return c == werewolf || c == seer }

// lessons has one for each such claim, and each move that named someone. They say what happened, and leave the moral to the reader.
func (m *moderator) lessons() (lessons []world.Lesson) {
	learn := func(then game, seat string, topic world.Phrase, deed string) {
		outcome := sideLost
		if m.hasWon(seat) {
			outcome = sideWon
		}
		lesson := world.Lesson{Situation: m.situation(then, seat, topic), Advice: m.sentences(deed, m.say(outcome))}
		if !slices.Contains(lessons, lesson) {
			lessons = append(lessons, lesson)
		}
	}
	for i, r := range m.Rounds {
		night, day := m.asOf(i, round{}), m.asOf(i, round{HasDawned: true, Died: r.Died, Claims: r.Claims})
		aimed := func(then game, seat string, topic, deed world.Phrase, target string) {
			if target != "" {
				learn(then, seat, topic, m.say(deed, i+1, m.describe(then, seat, target)))
			}
		}
		aimed(night, r.Hunter, topicHunt, youHunted, r.Prey)
		aimed(night, m.holder(seer), topicCheck, youChecked, r.Checked)
		aimed(night, m.holder(witch), topicPotion, youPoisoned, r.Poisoned)
		if r.IsCured {
			aimed(night, m.holder(witch), topicPotion, youCured, r.Prey)
		}
		if r.Guarded == r.Prey {
			aimed(night, m.holder(guard), topicGuard, youSaved, r.Guarded)
		} else {
			aimed(night, m.holder(guard), topicGuard, youGuarded, r.Guarded)
		}
		for _, seat := range m.seats {
			aimed(day, seat, topicVote, youVoted, r.Votes[seat])
			if claim := r.Claims[seat]; claim != "" && m.Cards[seat].weighsClaims() {
				learn(day, seat, topicSpeech, m.say(youClaimed, i+1, m.name(claim), m.fate(m.game, seat)))
			}
		}
	}
	return lessons
}

// asOf is the game when the round at an index had come so far.
func (g game) asOf(index int, sofar round) game {
	g.Rounds = append(slices.Clone(g.Rounds[:index]), sofar)
	return g
}

// describe gives a target as it looked then and as it really was, since its name means nothing in another game.
func (m *moderator) describe(then game, seat, target string) string {
	truth := m.name(m.Cards[target])
	switch claim := then.claimOf(target); {
	case target == seat:
		return m.say(yourself)
	case claim != "":
		return m.say(aClaimant, m.name(claim), truth)
	case slices.ContainsFunc(then.Rounds, func(r round) bool { return r.Votes[target] == seat }):
		return m.say(anAccuser, truth)
	}
	return m.say(aStranger, truth)
}
