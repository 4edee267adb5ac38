package setup

import (
	"fmt"
	"image"
	"strings"
	"time"

	"teamtui/internal/locale"
	"teamtui/internal/settings"
	"teamtui/internal/visible"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

// widest keeps lines readable on a wide terminal, where the form stands in the middle.
const widest = 84

// sheet is the form as it is being drawn.
type sheet struct {
	paint.Box
	width, height int
	// note, the wait or the problem, has its room before any list.
	note []string
}

func (s *sheet) add(lines ...string) { s.Lines = append(s.Lines, lines...) }

func (s *sheet) say(ink paint.Ink, text string) { s.add(ink.Wrap(text, s.width)...) }

// Draw returns the form for the inside of a frame.
func (f *Form) Draw(width, height int) paint.Box {
	s := &sheet{width: min(width, widest), height: height}
	s.Title, s.note = paint.Bold.Of(locale.T("Welcome to teamtui")), f.note(s.width)
	s.add("")
	if f.step != atMenu {
		s.add(f.trail(), "")
	}
	switch f.step {
	case atMenu:
		f.drawMenu(s)
	case atAddress:
		s.say(paint.Plain, locale.T("The server's address. Most end in /v1."))
		f.drawField(s, "https://HOST/v1")
	case atKey:
		f.drawKey(s)
	case atModel:
		f.drawModels(s)
	case atEnd:
		f.drawEnd(s)
	}
	s.add(s.note...)
	s.Keys = f.hints()
	margin := (width - s.width) / 2
	if s.Lines = paint.Margin(paint.Spaces(margin), s.Lines); s.Cursor != nil {
		s.Cursor.X += margin
	}
	return s.Box
}

func (f *Form) note(width int) []string {
	marked := func(ink paint.Ink, mark, text string) []string {
		return append([]string{""}, f.look.Hang(ink.Of(mark+" "), ink.Wrap(text, max(width-2, 1)))...)
	}
	switch {
	case f.waiting != nil:
		return marked(f.look.Accent, "●", locale.F("%s… %d s", f.waiting.label, int(time.Since(f.waiting.since).Seconds())))
	case f.problem != "":
		return marked(f.look.Danger, "✗", f.problem)
	}
	return nil
}

func (f *Form) hints() string {
	look := f.look
	choose, next, back := look.Key("↑↓", locale.T("choose")), look.Key("enter", locale.T("go on")), look.Key("esc", locale.T("back"))
	switch {
	case f.waiting != nil:
		return look.Key("esc", f.waiting.escape)
	case f.step == atMenu:
		return paint.Join("  ", choose, next, look.Key("esc", locale.T("quit")))
	case f.step == atModel:
		return paint.Join("  ", choose, look.Key("enter", locale.T("test and save")), back)
	case f.step == atEnd:
		return paint.Join("  ", next, look.Key("esc", locale.T("quit")))
	case f.offersToSkipList():
		return paint.Join("  ", next, look.Key("tab", locale.T("skip the list, and type a model's name")), back)
	}
	return paint.Join("  ", next, look.Key("ctrl+u", locale.T("clear")), back)
}

// trail shows the steps, and how far the human has come.
func (f *Form) trail() string {
	names := map[step]string{
		atMenu: f.provider.Name, atAddress: locale.T("Address"), atKey: locale.T("API key"), atModel: locale.T("Model"), atEnd: locale.T("Test call"),
	}
	var marks []string
	for _, at := range append(f.steps(), atEnd) {
		switch {
		case at < f.step || f.step == atEnd:
			marks = append(marks, names[at]+f.look.Success.Of(" ✓"))
		case at == f.step:
			marks = append(marks, (paint.Bold + f.look.Accent).Of(names[at]+" ◆"))
		default:
			marks = append(marks, f.look.Muted.Of(names[at]))
		}
	}
	return strings.Join(marks, f.look.Muted.Of(" → "))
}

func (f *Form) drawList(s *sheet, menu *scroll.Menu, row func(i int) string) {
	f.page = max(s.height-len(s.Lines)-len(s.note), 1)
	s.add(menu.Lines(f.look, f.page, row)...)
	if menu.Count > 0 {
		s.Status = f.look.Muted.Of(fmt.Sprintf("%d/%d", menu.Selected+1, menu.Count))
	}
	if menu.Below() {
		s.More = f.look.Warning.Of(locale.T("↓ more"))
	}
}

func (f *Form) drawMenu(s *sheet) {
	const nameWidth = 19
	if f.waiting != nil {
		s.say(paint.Plain, locale.F("The key for %s is in the system keyring.", f.settings.Endpoint.Host()))
		return
	}
	s.say(paint.Plain, f.intro)
	s.add("")
	f.drawList(s, &f.menu, func(i int) string {
		return f.look.Fit(paint.Bold.Of(f.options[i].name), nameWidth) + f.look.Muted.Of(f.options[i].detail)
	})
}

func (f *Form) drawField(s *sheet, placeholder string) {
	lines, caret := f.field().Prompt(f.look.Accent.Of("› "), placeholder, s.width, 1)
	s.add("", lines[0])
	if f.waiting == nil {
		s.Cursor = &image.Point{X: caret.X, Y: len(s.Lines) - 1}
	}
}

func (f *Form) drawKey(s *sheet) {
	s.say(paint.Plain, locale.F("Paste your key for %s", f.keyFor.BaseURL))
	placeholder := locale.T("leave it empty if the server needs none")
	if f.hosted() {
		placeholder = ""
	}
	f.drawField(s, placeholder)
	s.add("")
	if f.ownKey != "" {
		s.say(f.look.Muted, locale.F("This is the key from %s. Keep it, or paste another.", f.ownKey))
	} else {
		s.say(f.look.Muted, locale.T("It goes to this address alone. It is kept in the system keyring, or else in a file that only you can read."))
	}
}

func (f *Form) drawModels(s *sheet) {
	list := &f.models
	if list.listed {
		s.say(paint.Plain, locale.T("Choose a model. One short call tests it."))
		f.drawField(s, locale.T("type to filter, or type a name that is not listed"))
	} else {
		s.say(paint.Plain, locale.T("The server gave no list of models. Name one, and one short call tests it."))
		f.drawField(s, locale.T("the model's name"))
	}
	s.add("")
	f.drawList(s, &list.menu, func(i int) string {
		name := visible.Line(list.rows[i])
		switch {
		case list.typed && i == len(list.rows)-1:
			return name + "  " + f.look.Muted.Of(locale.T("as typed"))
		case list.rows[i] == list.usual:
			return name + "  " + f.look.Muted.Of(locale.T("the default"))
		}
		return name
	})
}

func (f *Form) drawEnd(s *sheet) {
	r, dirs := f.result, f.settings.Dirs
	s.say(f.look.Success, "✓ "+locale.F("%s answered in %.1f s.", describe(r.endpoint), r.took.Seconds()))
	s.add("")
	s.say(paint.Plain, map[settings.KeyPlace]string{
		settings.NoKey:         locale.T("This server takes no key."),
		settings.InEnvironment: locale.T("The key stays in your environment, and is not stored."),
		settings.InKeyring:     locale.T("The key is in the system keyring."),
		settings.InKeysFile:    locale.F("No system keyring took the key, so it is in a file that only you can read: %s", dirs.KeysFile()),
	}[r.place])
	s.say(paint.Plain, locale.F("The address and the model are in %s", dirs.ConfigFile()))
	s.add("")
	if r.overruled != "" {
		s.say(f.look.Warning, "! "+locale.F("%s comes before what you have saved. Remove it to use this model.", r.overruled))
		s.add("")
	}
	s.say(f.look.Muted, locale.T("`teamtui setup` changes this later, and `teamtui doctor` checks it."))
}
