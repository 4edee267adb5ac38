package townmap

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"teamtui/agents/world"
)

func TestASmallTown(t *testing.T) {
	m := Map{world.Row{{Text: "08:00"}}, []Plot{{"面包房", []Person{{Name: "麦婶", Doing: "揉面"}}}, {Name: "Green"}, {"Inn", []Person{{Name: "Al"}, {Name: "Bo"}, {Name: "Cy"}}}}}
	want := `08:00
╭ 面包房 ──────────────┬ Green ───────────────╮
│ 麦婶 揉面            │                      │
│                      │                      │
├ Inn ─────────────────┼──────────────────────┤
│ Al Bo Cy             │                      │
│                      │                      │
╰──────────────────────┴──────────────────────╯
`
	got := ""
	for _, row := range m.Draw(47, 8) {
		got += row.Text() + "\n"
	}
	if got != want {
		t.Error("\n" + got)
	}
}

func TestAnyMapFitsAndCountsEveryone(t *testing.T) {
	text := rapid.StringOfN(rapid.RuneFrom([]rune("ab 灯芯\x1b\n")), 1, 32, -1)
	rapid.Check(t, func(t *rapid.T) {
		m := Map{Heading: world.Row{{Text: text.Draw(t, "heading")}}, Plots: make([]Plot, rapid.IntRange(1, 40).Draw(t, "places"))}
		people := rapid.IntRange(1, 50).Draw(t, "people")
		for i := range m.Plots {
			m.Plots[i].Name = text.Draw(t, "place")
		}
		for range people {
			plot := &m.Plots[rapid.IntRange(0, len(m.Plots)-1).Draw(t, "at")]
			plot.People = append(plot.People, Person{Name: "@" + text.Draw(t, "name"), Doing: text.Draw(t, "doing")})
		}
		width, height := rapid.IntRange(36, 95).Draw(t, "width"), rapid.IntRange(5, 26).Draw(t, "height")
		rows, all := m.Draw(width, height), ""
		for _, row := range rows[1:] {
			if all += row.Text(); ansi.StringWidth(row.Text()) != ansi.StringWidth(rows[1].Text()) || ansi.StringWidth(row.Text()) > width {
				t.Fatalf("a row is ragged or too wide: %q", row.Text())
			}
		}
		counted := strings.Count(all, "@")
		for _, rest := range regexp.MustCompile(`\+\d+`).FindAllString(all, -1) {
			n, _ := strconv.Atoi(rest)
			counted += n
		}
		if len(rows) > height || counted != people || strings.ContainsAny(all, "\x1b\n") {
			t.Fatalf("%d rows, and %d of %d people: %q", len(rows), counted, people, all)
		}
	})
}
