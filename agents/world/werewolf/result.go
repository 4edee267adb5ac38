package werewolf

import (
	"fmt"
	"strings"

	"teamtui/agents/world"
)

func (m *moderator) finish() {
	m.Stage = over
	how, _ := m.ending()
	m.announce(how)
	result := &world.Result{Scores: map[string]float64{}, Parts: map[string]string{}}
	lines := []string{"**" + m.say(how) + "**", "", m.say(resultHead), "| --- | --- | --- | --- |"}
	for _, seat := range m.seats {
		outcome := lost
		result.Scores[seat], result.Parts[seat] = 0, string(m.Cards[seat])
		if m.hasWon(seat) {
			outcome, result.Scores[seat] = won, 1
		}
		lines = append(lines, fmt.Sprintf("| %s | %s | %s | %s |", seat, m.name(m.Cards[seat]), m.fate(m.game, seat), m.say(outcome)))
	}
	lines = append(lines, "")
	for _, entry := range m.chronicle(m.game) {
		lines = append(lines, fmt.Sprintf("- **%s** %s", entry.when, m.sentences(entry.secrets, entry.outcome)))
	}
	result.Text, m.frame.Result = strings.Join(lines, "\n"), result
	if m.Experience {
		m.frame.Lessons = m.lessons()
	}
}

// fate names a cause only if the one who sees the game so knows it.
func (m *moderator) fate(seen game, seat string) string {
	n := seen.leftIn(seat)
	if n == 0 {
		return m.say(alive)
	}
	switch r := seen.Rounds[n-1]; seat {
	case r.Exiled:
		return m.say(fateExiled, n)
	case r.Poisoned:
		return m.say(fatePoisoned, n)
	}
	return m.say(fateDied, n)
}

// entry is one night or day.
type entry struct{ when, secrets, outcome string }

func (m *moderator) chronicle(seen game) (entries []entry) {
	for i, r := range seen.Rounds {
		night := entry{when: m.say(nightName, i+1), secrets: m.deeds(r)}
		if len(r.Died) > 0 {
			night.outcome = m.say(shortDied, m.list(r.Died))
		} else if r.HasDawned {
			night.outcome = m.say(shortPeace)
		}
		entries = append(entries, night)
		if r.IsCounted {
			entries = append(entries, entry{when: m.say(dayName, i+1), outcome: m.verdict(r)})
		}
	}
	return entries
}

func (m *moderator) deeds(r round) string {
	var deeds []string
	add := func(deed world.Phrase, target string) {
		if target != "" {
			deeds = append(deeds, m.say(deed, target))
		}
	}
	add(deedHunt, r.Prey)
	add(deedGuard, r.Guarded)
	add(deedCheck, r.Checked)
	add(deedPoison, r.Poisoned)
	if r.IsCured {
		add(deedCure, r.Prey)
	}
	if len(deeds) == 0 {
		return ""
	}
	return m.say(sentence, m.list(deeds))
}
