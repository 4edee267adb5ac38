package werewolf

import (
	"slices"

	"teamtui/agents/world"
	"teamtui/agents/world/action"
	"teamtui/internal/phrase"
)

// nightfall asks at once for every move that needs no other.
func (m *moderator) nightfall() {
	m.Rounds, m.Stage = append(m.Rounds, round{}), hunting
	m.announce(nightFalls, len(m.Rounds))
	if len(m.Rounds) > 1 && !m.isAlive(m.request.Human) { // a human who plays is waited for anyway
		m.frame.Pause = m.say(nightName, len(m.Rounds))
	}
	m.askWolf()
	m.wake(seer, m.askSeer)
	m.wake(guard, m.askGuard)
	if !m.witchWaits() {
		m.wake(witch, m.askWitch)
	}
}

// witchWaits reports whether the witch has a frame of her own. She always has with a human seated, who could time the night.
func (m *moderator) witchWaits() bool {
	return m.request.Human != "" || m.canAct(witch) && m.hasCure()
}

func (m *moderator) canAct(c card) bool {
	return m.isAlive(m.holder(c)) && (c != witch || m.hasCure() || m.hasPoison())
}

// wake calls a card. With a human seated, one that cannot act is asked something idle, so that every night takes the same calls.
func (m *moderator) wake(c card, ask func(seat string)) {
	seat, human := m.holder(c), m.request.Human
	switch {
	case m.canAct(c):
		ask(seat)
	case seat != "" && human != "" && seat != human:
		m.ask(m.choice(seat, m.say(askIdle), world.Phrase{}, m.livingBut(seat)))
	}
}

// askWolf has the wolves take turns, as two blind choices would need a coin to decide between them. A human wolf always chooses.
func (m *moderator) askWolf() {
	pack, prey := m.livingWith(werewolf), m.livingWith(villager, seer, witch, guard)
	hunter := pack[(len(m.Rounds)-1)%len(pack)]
	if slices.Contains(pack, m.request.Human) {
		hunter = m.request.Human
	}
	m.now().Hunter = hunter
	fallback := map[string]string{"target": prey[m.dice(-len(m.Rounds)).IntN(len(prey))]}
	q := question{hunter, m.say(askHunt), topicHunt, []action.Field{action.Choice("target", prey...)}, fallback}
	if len(pack) > 1 {
		q.prompt, q.fields = m.sentences(q.prompt, m.say(askPlan)), append(q.fields, m.sayField(hunter).Optional())
	}
	m.ask(q)
}

func (m *moderator) askSeer(seat string) {
	unknown := slices.DeleteFunc(m.livingBut(seat), func(other string) bool {
		return slices.ContainsFunc(m.Rounds, func(r round) bool { return r.Checked == other })
	})
	m.ask(m.choice(seat, m.say(askCheck), topicCheck, unknown))
}

func (m *moderator) askGuard(seat string) {
	last := ""
	if n := len(m.Rounds); n > 1 {
		last = m.Rounds[n-2].Guarded
	}
	m.ask(m.choice(seat, m.say(askGuard), topicGuard, m.livingBut(last)))
}

func (m *moderator) askWitch(seat string) {
	var offers, targets []string
	if m.hasCure() {
		offers, targets = append(offers, m.say(askCure, m.now().Prey)), append(targets, m.say(cure))
	}
	if m.hasPoison() {
		offers, targets = append(offers, m.say(askPoison)), append(targets, m.livingBut(seat)...)
	}
	m.ask(m.choice(seat, m.sentences(offers...), topicPotion, targets))
}

func (m *moderator) afterHunt() {
	now, pack := m.now(), m.livingWith(werewolf)
	now.Prey = m.targetOf(now.Hunter)
	if plan := phrase.OneLine(m.moves[now.Hunter].Say); plan != "" && len(pack) > 1 {
		m.frame.Tell = append(m.frame.Tell, world.Tell{To: world.To(pack...), From: now.Hunter, Text: plan})
	}
	m.confide(pack, hunted, len(m.Rounds), now.Prey)
	if now.Checked = m.nightTarget(seer); now.Checked != "" {
		verdict := foundGood
		if m.Cards[now.Checked] == werewolf {
			verdict = foundWolf
		}
		m.confide(m.holders(seer), verdict, now.Checked)
	}
	if now.Guarded = m.nightTarget(guard); now.Guarded != "" {
		m.confide(m.holders(guard), guarded, len(m.Rounds), now.Guarded)
	}
	if m.witchWaits() {
		m.Stage = witching
		m.wake(witch, m.askWitch)
	}
	if len(m.frame.Ask) == 0 {
		m.afterWitch()
	}
}

// nightTarget ignores the answer to an idle question.
func (m *moderator) nightTarget(c card) string {
	if !m.canAct(c) {
		return ""
	}
	return m.targetOf(m.holder(c))
}

func (m *moderator) afterWitch() {
	now := m.now()
	if now.Poisoned = m.nightTarget(witch); now.Poisoned != "" {
		m.confide(m.holders(witch), poisoned, len(m.Rounds), now.Poisoned)
	}
	if now.IsCured = m.moves[m.holder(witch)].Target == m.say(cure); now.IsCured {
		m.confide(m.holders(witch), cured, len(m.Rounds), now.Prey)
	}
	now.Died = m.where(func(seat string) bool {
		return seat == now.Poisoned || seat == now.Prey && seat != now.Guarded && !now.IsCured
	})
	m.dawn()
}
