package ui

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/agents/orders"
	"teamtui/internal/scripted"
	"teamtui/ui/pane"
)

func plainScreen(m *model) string { return ansi.Strip(m.View().Content) }

// follow updates the screen until it shows some texts.
func follow(t testing.TB, m *model, texts ...string) {
	t.Helper()
	lacks := func(text string) bool { return !strings.Contains(plainScreen(m), text) }
	for m.Update(changed{}); slices.ContainsFunc(texts, lacks); m.Update(changed{}) {
		select {
		case <-m.changes:
		case <-time.After(patience):
			t.Fatalf("waited in vain for %q:\n%s", texts, plainScreen(m))
		}
	}
}

// ask starts a job that no gate holds up, and does not wait for it.
func ask(t testing.TB, m *model) {
	t.Helper()
	rules := engine.SetRules{Rules: engine.Rules{Mode: engine.NoGates, AllowExposed: true}}
	if err := m.Session.Decide(t.Context(), app.Order(rules), app.Say{Text: "greet me"}); err != nil {
		t.Fatal(err)
	}
}

func placeOf(m *model, p pane.Pane) image.Rectangle {
	if i := slices.IndexFunc(m.layout.tiles, func(t tile) bool { return t.pane == p }); i >= 0 {
		return m.layout.tiles[i].Rectangle
	}
	return image.Rectangle{}
}

func TestPanesAndTabsKeepTheirPlacesThroughAJob(t *testing.T) {
	m := newTestModel(t, nil)
	settle(t, m, orders.Say{Text: "greet me"})
	places := func() (all []string) {
		m.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
		for _, tab := range m.layout.tabs {
			all = append(all, fmt.Sprint("tab ", tab.Min))
		}
		for _, size := range []tea.WindowSizeMsg{{Width: 120, Height: 35}, {Width: 200, Height: 50}} {
			m.Update(size)
			all = append(all, fmt.Sprint("gate ", placeOf(m, m.gates).Min))
			for _, t := range m.layout.tiles {
				all = append(all, fmt.Sprintf("%p from %d to %d", t.pane, t.Min.X, t.Max.X))
			}
		}
		return all
	}
	first := places()
	for m.gates.Gate().Kind != engine.AcceptanceGate {
		settle(t, m, engine.Approve{Gate: m.gates.Gate().ID})
		if now := places(); !slices.Equal(now, first) {
			t.Fatalf("at the gate of %s:\n%q\nwas:\n%q", m.gates.Gate().Step, now, first)
		}
	}
	for _, size := range []tea.WindowSizeMsg{{Width: 80, Height: 24}, {Width: 120, Height: 35}, {Width: 200, Height: 50}} {
		m.Update(size)
		for i, key := range []string{"1", "2", "3"} {
			m.chooseNumber("pane_" + key)
			if m.Update(changed{}); placeOf(m, m.roles[i]).Dy() < m.layout.body.Dy()*3/4 {
				t.Errorf("pane %s has the focus, but not the room:\n%s", key, plainScreen(m))
			}
		}
	}
}

func TestATaskTakesTheSeatOfOneThatIsDoneAndMovesNoOther(t *testing.T) {
	script, first := withTasks(4), make(chan struct{})
	script["tests"], script["T1"][0].Hold = never, first
	script["T2"], script["T3"], script["T4"] = never, never, never
	m := newTestModel(t, script)
	m.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
	ask(t, m)
	follow(t, m, "╭ Engineer T1 ●", "╭ Engineer T2 ●", "╭ Engineer T3 ●", "╭ 4 QA ●")
	seats := func() (all []string) {
		for _, role := range m.seats {
			all = append(all, fmt.Sprint(role.Task.ID, placeOf(m, role)))
		}
		return all
	}
	before := strings.Join(seats(), " ")
	close(first)
	follow(t, m, "╭ Engineer T4 ●")
	if now := strings.Join(seats(), " "); now != strings.Replace(before, "T1", "T4", 1) {
		t.Errorf("the seats were %s, and are %s", before, now)
	}
}

func TestFixRoundsAreDivided(t *testing.T) {
	wrong := func(word string) string { return file("greet.sh", "echo "+word) }
	a := start(t, scripted.Script{"code": says(wrong("one")), "fix": says(wrong("two"), wrong("hello"))}).toAcceptance()
	a.press("tab", "3").shows("── fix ──", "── fix · round 2 ──")
}

func TestLongChoicesWrapAtEightyColumns(t *testing.T) {
	long := strings.Repeat("Keep counting the hours beyond a day, ", 3)
	m := newTestModel(t, scripted.Script{"spec": says("## Questions\n1. Which?\n- a) " + long + "first (default)\n- b) " + long + "second\n" + spec)})
	m.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
	settle(t, m, orders.Say{Text: "greet me"})
	typeInto(m, "tab", "c")
	if menu := ansi.Strip(strings.Join(m.layout.footer, "\n")); !strings.Contains(menu, "first  default") || !strings.Contains(menu, "day, second") || strings.Count(menu, "Keep") != 6 {
		t.Errorf("the choices are:\n%s", menu)
	}
	typeInto(m, "down")
	checkSizes(t, "long choices", m)
}

func TestAGateInFocusIsOpenAlsoWhileTheProgramRuns(t *testing.T) {
	a := start(t, nil).toAcceptance().press("tab", "s").shows("name?").hides("1 of 1 check passed")
	a.press("ctrl+]", "tab").shows("┏ ◆ Accept the work?", "1 of 1 check passed", "name?")
}

func TestAClickOnTheWelcomeLeavesIt(t *testing.T) {
	m := newTestModel(t, nil)
	m.Update(tea.MouseClickMsg{X: 10, Y: 10, Button: tea.MouseLeft})
	expect(t, m, "What shall the team build?", "┏")
}

func TestAQuestionStaysInSightBesideACommand(t *testing.T) {
	m := newTestModel(t, scripted.Script{"spec": says("In which language?")})
	settle(t, m, orders.Say{Text: "greet me"})
	typeInto(m, "!echo $((6*7))", "enter")
	follow(t, m, "42", "In which language?", "Type in the input to answer")
}
