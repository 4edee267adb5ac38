package league

import (
	"slices"
	"strings"

	"teamtui/agents/memory"
	"teamtui/internal/locale"
)

// poolGames keeps the work for each game the same in a long run.
const poolGames = 50

// poolFor gives the lessons of the games after one, going round, and never its own: those would show its deal.
func poolFor(game int, games []Game, parts []string) (pool []memory.Lesson) {
	for step := range min(poolGames, len(games)-1) {
		for _, lesson := range games[(game+1+step)%len(games)].Lessons {
			if parts == nil || hasPart(parts, lesson.Role) {
				pool = append(pool, lesson)
			}
		}
	}
	return pool
}

func hasPart(parts []string, part string) bool {
	return slices.ContainsFunc(parts, func(named string) bool { return strings.EqualFold(strings.TrimSpace(named), part) })
}

func (l *League) checkPoolParts(games []Game) error {
	var parts []string
	for _, game := range games {
		for _, seat := range game.Seats {
			parts = append(parts, seat.Part)
		}
	}
	slices.Sort(parts)
	parts = slices.Compact(parts)
	for _, part := range l.PoolParts {
		if !hasPart(parts, strings.TrimSpace(part)) {
			return locale.Errorf("--pool: this world has no part %q; its parts are %s", part, strings.Join(parts, ", "))
		}
	}
	return nil
}
