package werewolf

// notWolf is what the seer learns of any other card.
const notWolf card = "not a wolf"

// seenBy is the game with all left out that a seat does not know. A seat's table is drawn from this alone.
func (g game) seenBy(seat string) game {
	own := g.Cards[seat]
	seen := game{Cards: map[string]card{seat: own}, Stage: g.Stage, Queue: g.Queue, seats: g.seats}
	if g.Stage == witching {
		seen.Stage = hunting
	}
	if own == werewolf {
		for _, wolf := range g.holders(werewolf) {
			seen.Cards[wolf] = werewolf
		}
	}
	for i, r := range g.Rounds {
		known := round{HasDawned: r.HasDawned, Died: r.Died, Claims: r.Claims, IsCounted: r.IsCounted, Exiled: r.Exiled}
		if r.IsCounted {
			known.Votes = r.Votes
		}
		switch before := (game{Rounds: g.Rounds[:i]}); {
		case !before.isAlive(seat):
		case own == werewolf:
			known.Prey = r.Prey
		case own == guard:
			known.Guarded = r.Guarded
		case own == seer && r.Checked != "":
			known.Checked, seen.Cards[r.Checked] = r.Checked, notWolf
			if g.Cards[r.Checked] == werewolf {
				seen.Cards[r.Checked] = werewolf
			}
		case own == witch:
			known.Poisoned, known.IsCured = r.Poisoned, r.IsCured
			if before.hasCure() {
				known.Prey = r.Prey
			}
		}
		seen.Rounds = append(seen.Rounds, known)
	}
	return seen
}
