package werewolf

import (
	"slices"
	"strings"

	"teamtui/agents/world"
)

const (
	placeWidth = 18
	tableWidth = 4*placeWidth + 3
	diaryRows  = 5
)

// views are for whoever looks on: the human in their seat, or else a watcher. At the end all is shown to all.
func (m *moderator) views() world.Views {
	to, seen := world.To(), m.game
	if human := m.request.Human; m.Stage == over {
		to = world.All()
	} else if human != "" {
		to, seen = world.To(human), m.seenBy(human)
	}
	var places []place
	for _, seat := range m.seats {
		places = append(places, m.placeOf(seen, seat))
	}
	headline := m.headline(seen)
	return world.Views{
		{To: to, Rows: largeTable(places, headline, m.diary(seen))},
		{To: to, Rows: smallTable(places, headline)},
		{To: to, Rows: flatTable(places, headline)},
		{To: to, Rows: narrowList(places, headline)},
	}
}

// place is what is drawn of one seat.
type place struct {
	name, card, claim, news world.Row
	border                  world.Style
}

func (m *moderator) placeOf(seen game, seat string) place {
	name := seat
	if seat == m.request.Human {
		name = m.say(you, seat)
	}
	p := place{name: styled(world.Title, name), card: m.cardOf(seen, seat), news: m.newsOf(seen, seat)}
	switch {
	case seen.speaker() == seat:
		p.name, p.border = styled(world.Accent, "▶ "+name), world.Accent
	case !seen.isAlive(seat):
		p.name, p.border = styled(world.Muted, "✗ "+name), world.Muted
	}
	if claim := seen.claimOf(seat); claim != "" {
		p.claim = styled(world.Warning, m.say(says, m.name(claim)))
	}
	return p
}

func (g game) speaker() string {
	switch g.Stage {
	case talking:
		return g.Queue[0]
	case parting:
		return g.now().Exiled
	}
	return ""
}

func (m *moderator) cardOf(seen game, seat string) world.Row {
	switch c := seen.Cards[seat]; c {
	case "":
		return styled(world.Muted, "?")
	case werewolf:
		return styled(world.Danger, m.name(c))
	case villager, notWolf:
		return styled("", m.name(c))
	case witch:
		row := styled(world.Success, m.name(c))
		if seen.hasCure() {
			row = join(row, styled(world.Success, " ♥"))
		}
		if seen.hasPoison() {
			row = join(row, styled(world.Danger, " †"))
		}
		return row
	default:
		return styled(world.Success, m.name(c))
	}
}

// newsOf is how a seat died, or else its last vote with a dot for each that it got. A count stays up through the night.
func (m *moderator) newsOf(seen game, seat string) world.Row {
	if !seen.isAlive(seat) {
		return styled(world.Muted, m.fate(seen, seat))
	}
	r := *seen.now()
	if n := len(seen.Rounds); !r.HasDawned && n > 1 {
		r = seen.Rounds[n-2]
	}
	var row world.Row
	if vote := r.Votes[seat]; vote != "" {
		row = styled(world.Muted, "→ "+vote)
	}
	if got := len(seen.votersFor(r, seat)); got > 0 {
		row = join(row, styled(world.Danger, " "+strings.Repeat("●", got)))
	}
	return row
}

func (m *moderator) headline(seen game) world.Row {
	when, what := styled(world.Warning, "☼ "+m.say(dayName, len(seen.Rounds))), m.say(allVote)
	switch seen.Stage {
	case over:
		how, _ := seen.ending()
		if how == noWolves {
			return styled(world.Success, m.say(how))
		}
		return styled(world.Danger, m.say(how))
	case hunting, witching:
		when, what = styled(world.Accent, "☾ "+m.say(nightName, len(seen.Rounds))), m.say(allSleep)
	case talking:
		what = m.say(speaks, seen.speaker())
	case parting:
		what = m.say(lastWordsOf, seen.speaker())
	}
	return join(when, styled("", " · "+what), styled(world.Muted, " · "+m.say(aliveCount, len(seen.living()), len(seen.seats))))
}

// diary is the end of the chronicle, always of one height so that the table stands still.
func (m *moderator) diary(seen game) (rows []world.Row) {
	for _, e := range m.chronicle(seen) {
		when := styled(world.Title, " "+e.when)
		for _, line := range []world.Span{{Text: e.secrets, Style: world.Muted}, {Text: e.outcome}} {
			if line.Text != "" {
				rows, when = append(rows, join(padded(when, 10), world.Row{line})), nil
			}
		}
	}
	return append(rows[max(0, len(rows)-diaryRows):], make([]world.Row, max(0, diaryRows-len(rows)))...)
}

// around seats the places clockwise round a table.
func around(places [][]world.Row, table []world.Row) []world.Row {
	half := (len(places) + 1) / 2
	slices.Reverse(places[half:])
	return slices.Concat(abreast(places[:half], placeWidth, tableWidth), table, abreast(places[half:], placeWidth, tableWidth))
}

func each(rows []world.Row, fit func(world.Row, int) world.Row, width int) (fitted []world.Row) {
	for _, row := range rows {
		fitted = append(fitted, fit(row, width))
	}
	return fitted
}

func largeTable(places []place, headline world.Row, diary []world.Row) []world.Row {
	var cards [][]world.Row
	for _, p := range places {
		cards = append(cards, boxed(each([]world.Row{p.name, p.card, p.claim, p.news}, centred, placeWidth-2), placeWidth-2, p.border))
	}
	top := append([]world.Row{centred(headline, tableWidth-2)}, each(diary, padded, tableWidth-2)...)
	return around(cards, boxed(top, tableWidth-2, world.Muted))
}

func smallTable(places []place, headline world.Row) []world.Row {
	var cards [][]world.Row
	for _, p := range places {
		if len(p.news) == 0 {
			p.news = p.claim
		}
		cards = append(cards, each([]world.Row{p.name, p.card, p.news}, centred, placeWidth))
	}
	return around(cards, boxed([]world.Row{centred(headline, tableWidth-2)}, tableWidth-2, world.Muted))
}

// flatTable leaves room for the talk in a small window, while the human's move takes much of it.
func flatTable(places []place, headline world.Row) []world.Row {
	var cards [][]world.Row
	for _, p := range places {
		cards = append(cards, each([]world.Row{p.name, p.card}, centred, placeWidth))
	}
	headline, left := join(spaces(1), headline, spaces(1)).Cut(tableWidth)
	edge := func(cells int) world.Row { return styled(world.Muted, strings.Repeat("━", cells)) }
	return around(cards, []world.Row{join(edge(left/2), headline, edge(left-left/2))})
}

func narrowList(places []place, headline world.Row) []world.Row {
	rows := []world.Row{headline}
	for _, p := range places {
		rows = append(rows, join(padded(p.name, 16), padded(p.card, 11), p.news))
	}
	return rows
}
