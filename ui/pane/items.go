package pane

import (
	"slices"
	"strings"

	"teamtui/agents/record"
	"teamtui/agents/wording"
	"teamtui/exec/verdict"
	"teamtui/internal/locale"
	"teamtui/internal/phrase"
	"teamtui/internal/visible"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

// Item is a row in the list of the evidence.
type Item struct {
	Source Source // the zero one if there is nothing to open
	Tick   string // the name by which it is ticked or allowed, or ""
	Ticked bool
	Gone   bool   // it is a test that no longer runs
	Send   string // the name by which it is sent to the team, or ""

	key             string // the same at the next gate
	mark, text, tag string
	details         func(width int) []string
}

// Items is the pane that lists the findings, criteria, tests and gaps at acceptance, above all of the selected one.
type Items struct {
	look   *paint.Look
	items  []Item
	chosen map[string]bool // by Send
	menu   scroll.Menu
}

// NewItems returns an empty list.
func NewItems(look *paint.Look) *Items { return &Items{look: look, chosen: map[string]bool{}} }

// Set replaces the items, and keeps to the selected one.
func (l *Items) Set(e record.Evidence, findings []record.Finding) {
	selected := l.Selected().key
	l.items = nil
	for _, finding := range findings {
		l.addFinding(finding)
	}
	for _, criterion := range e.Criteria {
		l.addCriterion(criterion, e.Checks)
	}
	for _, gap := range e.Gaps {
		l.addGap(gap)
	}
	for _, test := range oddTests(l.look, e.Checks) {
		l.addOddTest(test)
	}
	l.menu.Count, l.menu.Selected = len(l.items), max(slices.IndexFunc(l.items, func(item Item) bool { return item.key == selected }), 0)
}

func (l *Items) addFinding(finding record.Finding) {
	l.items = append(l.items, Item{
		Source: Source{Path: finding.Path, Line: finding.Line}, Send: finding.ID, key: finding.ID,
		mark: paint.Bold.Of(finding.ID) + " ", tag: trialOf(l.look, finding),
		text:    paint.Join(" ", l.look.Accent.Of(visible.Line(finding.Place())), visible.Line(phrase.OneLine(finding.Text))),
		details: func(width int) []string { return bodyOf(l.look, finding, width) },
	})
}

func (l *Items) addCriterion(criterion record.CriterionResult, checks []record.CheckResult) {
	look := l.look
	item := Item{
		key: "criterion " + criterion.ID, mark: markOfCriterion(look, criterion), text: visible.Line(phrase.OneLine(wording.Criterion(criterion.Criterion))),
		tag: inkOf(look, criterion.Result).Of(locale.T(string(criterion.Result))),
		details: func(width int) []string {
			return append(look.Prose(wording.Criterion(criterion.Criterion), width), proofOf(look, criterion, width)...)
		},
	}
	if item.Ticked = criterion.Result == record.Ticked; item.Ticked || criterion.Result == record.ToJudge {
		item.Tick = criterion.ID
	}
	l.items = append(l.items, item)
	var scripts []string
	for _, i := range criterion.Checks {
		scripts = append(scripts, checks[i].Command.Script)
	}
	for _, test := range testsOf(criterion) {
		row := Item{
			Source: Source{Path: test.File, Line: test.Line, Name: test.Name}, key: item.key + " " + test.Name,
			mark: "  " + markOfTest(look, test.Status), text: visible.Line(test.Name),
			details: func(width int) []string { return describeTest(look, test.Test, width) },
		}
		if test.File == "" {
			row.Source = Source{Script: strings.Join(scripts, "\n\n")}
		}
		if seen := criterion.Seen; seen != nil && seen.Test == test.Name {
			row.tag = look.Muted.Of(locale.T("seen to fail"))
			row.details = func(width int) []string {
				return append(describeTest(look, test.Test, width), describeSighting(look, *seen, width)...)
			}
		}
		l.items = append(l.items, row)
	}
}

func describeTest(look *paint.Look, test verdict.Test, width int) []string {
	return slices.Concat(paint.Plain.Verbatim(test.Name, width), look.Muted.Verbatim(test.File, width), look.Warning.Wrap(test.Message, width))
}

func describeSighting(look *paint.Look, seen record.Sighting, width int) []string {
	lines := look.Muted.Wrap(howSeen(seen), width)
	if seen.Break == nil {
		return lines
	}
	return append(lines, drawBreak(look, *seen.Break, width)...)
}

// drawBreak shows a line, and what it was changed to.
func drawBreak(look *paint.Look, gap record.Gap, width int) []string {
	lines := look.Hang(look.Removed.Of("- "), look.Code.Verbatim(gap.Code, width-2))
	if gap.Broken == record.Deleted {
		return lines
	}
	return append(lines, look.Hang(look.Added.Of("+ "), look.Code.Verbatim(gap.Broken, width-2))...)
}

func (l *Items) addGap(gap record.Gap) {
	look, tag := l.look, locale.T("no test notices a break")
	if gap.Broken == "" {
		tag = locale.T("no test runs it")
	}
	l.items = append(l.items, Item{
		Source: Source{Path: gap.Path, Line: gap.Line}, Send: gap.Place(), key: gap.Place() + " " + gap.Broken,
		text: look.Accent.Of(visible.Line(gap.Place())) + " " + look.Code.Of(visible.Line(gap.Code)), tag: look.Warning.Of(tag),
		details: func(width int) []string {
			return append(look.Code.Verbatim(gap.Code, width), look.Warning.Wrap(describeGap(gap), width)...)
		},
	})
}

func (l *Items) addOddTest(test oddTest) {
	item := Item{
		Source: Source{Path: test.File, Name: test.Name}, Gone: test.gone, Ticked: test.allowed, key: "test " + test.Name,
		mark: test.ink.Of(test.mark + " "), text: visible.Line(test.Name), tag: test.ink.Of(test.what),
		details: func(width int) []string {
			lines := append(paint.Plain.Verbatim(test.Name, width), test.ink.Wrap(test.what, width)...)
			if test.gone {
				lines = append(lines, l.look.Muted.Wrap(locale.T("It passed before the change, and is now missing or skipped."), width)...)
			}
			return lines
		},
	}
	if test.gone {
		item.Tick = test.Name
	}
	l.items = append(l.items, item)
}

// Count is the number of items.
func (l *Items) Count() int { return len(l.items) }

// Selected is the zero Item in an empty list.
func (l *Items) Selected() Item {
	if len(l.items) == 0 {
		return Item{}
	}
	return l.items[l.menu.Selected]
}

// Scroll selects another item.
func (l *Items) Scroll(lines int) { l.menu.Move(max(min(lines, len(l.items)), -len(l.items))) }

// Toggle chooses the selected finding or gap for sending, or takes that back.
func (l *Items) Toggle() { l.chosen[l.Selected().Send] = !l.chosen[l.Selected().Send] }

// ToggleAll chooses every finding and gap or, if all are chosen, none.
func (l *Items) ToggleAll() {
	all := l.Sendable()
	choose := len(l.Chosen()) < len(all)
	for _, name := range all {
		l.chosen[name] = choose
	}
}

// Sendable names the findings and gaps.
func (l *Items) Sendable() (names []string) {
	for _, item := range l.items {
		if item.Send != "" {
			names = append(names, item.Send)
		}
	}
	return slices.Compact(names)
}

// Chosen names those that are to be sent.
func (l *Items) Chosen() []string {
	return slices.DeleteFunc(l.Sendable(), func(name string) bool { return !l.chosen[name] })
}

// Draw keeps the same room for the details of every item, so that the list stands still.
func (l *Items) Draw(width, height int) paint.Box {
	look, rowWidth := l.look, min(width-2, readingWidth)
	box := paint.Box{Title: paint.Bold.Of(locale.T("Evidence"))}
	if n := len(l.Chosen()); n > 0 {
		box.Status = look.Accent.Of(locale.F("%d chosen", n))
	}
	if len(l.items) == 0 {
		return box
	}
	room := max(min(len(l.items), height*3/5), 1)
	box.Lines = l.menu.Lines(look, room, func(i int) string {
		item := l.items[i]
		if l.chosen[item.Send] {
			item.mark = (paint.Bold + look.Accent).Of("[x] ") + item.mark
		} else if item.Send != "" {
			item.mark = look.Muted.Of("[ ] ") + item.mark
		}
		return look.Spread(item.mark+item.text, look.Cut(item.tag, rowWidth/2), rowWidth)
	})
	place := look.Muted.Of(locale.F("%d of %d", l.menu.Selected+1, len(l.items)))
	box.Lines = slices.Concat(box.Lines, []string{divider(look, place, width)}, l.Selected().details(min(width, readingWidth)))
	if len(box.Lines) > height && height > 0 {
		box.Lines = append(box.Lines[:height-1], look.Muted.Of("…"))
	}
	box.More = moreIf(look, l.menu.Below())
	return box
}
