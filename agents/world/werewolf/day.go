package werewolf

import (
	"maps"
	"slices"

	"teamtui/agents/world"
	"teamtui/internal/phrase"
)

// dayMoves is the most that a day takes, so that with the night's four a round takes 18.
const dayMoves = 14

// closers is how many of the last speakers vote as they speak. The very last has heard everyone, and so loses nothing by it.
func closers(living int) int { return max(1, 2*living-dayMoves) }

func hasLastWords(voters int) bool { return 2*voters-closers(voters) < dayMoves }

func (m *moderator) dawn() {
	now, living := m.now(), m.living()
	now.HasDawned = true
	if len(now.Died) == 0 {
		m.announce(nobodyDied, len(m.Rounds))
	} else {
		m.announce(someDied, len(m.Rounds), m.list(now.Died))
	}
	if _, isOver := m.ending(); isOver {
		m.finish()
		return
	}
	first := m.dice(len(m.Rounds)).IntN(len(living))
	m.Stage, m.Queue = talking, slices.Concat(living[first:], living[:first])
	m.announce(speakingOrder, m.list(m.Queue))
	m.askSpeaker()
}

// votesAsItSpeaks is never so of the human, whose moves cost nothing and are easiest to type one at a time.
func (m *moderator) votesAsItSpeaks() bool {
	return len(m.Queue) <= closers(len(m.living())) && m.Queue[0] != m.request.Human
}

func (m *moderator) askSpeaker() {
	seat := m.Queue[0]
	q := m.speech(seat, m.say(askSpeech), world.Phrase{})
	if m.Cards[seat].weighsClaims() {
		q.topic = topicSpeech
	}
	q.fields = append(q.fields, m.claimField())
	if m.votesAsItSpeaks() {
		vote := m.ballot(seat)
		q.prompt, q.fields = m.sentences(q.prompt, vote.prompt), append(q.fields, vote.fields...)
		maps.Copy(q.fallback, vote.fallback)
	}
	m.ask(q)
}

func (m *moderator) ballot(seat string) question {
	return m.choice(seat, m.say(askVote), topicVote, m.livingBut(seat))
}

func (m *moderator) afterSpeech() {
	seat, now := m.Queue[0], m.now()
	for _, c := range allCards {
		if m.moves[seat].Claim == m.name(c) && m.claimOf(seat) != c {
			now.Claims = with(now.Claims, seat, c)
			m.announce(claims, seat, m.name(c))
		}
	}
	m.speak(seat)
	if m.votesAsItSpeaks() {
		now.Votes = with(now.Votes, seat, m.targetOf(seat))
	}
	if m.Queue = m.Queue[1:]; len(m.Queue) > 0 {
		m.askSpeaker()
		return
	}
	m.Stage = voting
	for _, voter := range m.living() {
		if _, hasVoted := now.Votes[voter]; !hasVoted {
			m.ask(m.ballot(voter))
		}
	}
}

func (m *moderator) speak(seat string) {
	tell := world.Tell{To: world.All(), From: seat, Text: phrase.OneLine(m.moves[seat].Say)}
	if tell.Text == "" {
		tell.From, tell.Text = "", m.say(silent, seat)
	}
	m.frame.Tell = append(m.frame.Tell, tell)
}

func (m *moderator) afterVote() {
	now, voters := m.now(), m.living()
	for seat := range m.moves {
		now.Votes = with(now.Votes, seat, m.targetOf(seat))
	}
	now.IsCounted = true
	leaders := m.leaders(*now)
	if len(leaders) == 1 {
		now.Exiled = leaders[0]
	}
	m.announce(votesCast, len(m.Rounds), m.ballots(*now), m.verdict(*now))
	switch _, isOver := m.ending(); {
	case isOver:
		m.finish()
	case now.Exiled != "" && hasLastWords(len(voters)):
		m.Stage = parting
		m.ask(m.speech(now.Exiled, m.say(askLastWords), world.Phrase{}))
	default:
		m.nightfall()
	}
}

// leaders have the most votes, and at least one.
func (g game) leaders(r round) []string {
	most := 1
	for _, seat := range g.seats {
		most = max(most, len(g.votersFor(r, seat)))
	}
	return g.where(func(seat string) bool { return len(g.votersFor(r, seat)) == most })
}

// ballots says who voted for whom.
func (m *moderator) ballots(r round) string {
	var groups []string
	for _, seat := range m.seats {
		if voters := m.votersFor(r, seat); len(voters) > 0 {
			groups = append(groups, m.say(votesFor, seat, len(voters), m.list(voters)))
		}
	}
	if voters := m.votersFor(r, ""); len(voters) > 0 {
		groups = append(groups, m.say(abstained, m.list(voters)))
	}
	return m.sentences(groups...)
}

func (m *moderator) verdict(r round) string {
	switch leaders := m.leaders(r); len(leaders) {
	case 0:
		return m.say(noVotes)
	case 1:
		return m.say(exiled, leaders[0], len(m.votersFor(r, leaders[0])), len(r.Votes))
	}
	return m.say(tied)
}

func with[V any](bySeat map[string]V, seat string, value V) map[string]V {
	if bySeat == nil {
		bySeat = map[string]V{}
	}
	bySeat[seat] = value
	return bySeat
}
