// Package setup is the form of the first minute: a provider, its address and key,
// a model from the server's list, and a test call. It also asks about an address
// in a workspace's .env, and waits for a locked keyring.
//
// No server is contacted before the human has chosen it and pressed Enter, and nothing
// is saved before a test call has succeeded. Going back a step loses no answer.
// The caller passes on keys and pastes, and calls Follow after every message.
package setup

import (
	"context"
	"errors"
	"slices"

	tea "charm.land/bubbletea/v2"

	"teamtui/internal/settings"
	"teamtui/ui/field"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

// Choice is how the form ended.
type Choice int

// The ways in which the form ends.
const (
	Quit Choice = iota
	Proceed
	PlayDemo
)

type step int

const (
	atMenu step = iota
	atAddress
	atKey
	atModel
	atEnd
)

// Form asks for what the settings lack, or for another provider if they lack nothing.
type Form struct {
	// Choice stays Quit unless the form finishes in another way.
	Choice Choice

	ctx       context.Context
	look      *paint.Look
	settings  settings.Settings
	providers []settings.Provider

	step    step
	intro   string
	options []option
	menu    scroll.Menu
	// answersFor keeps each provider's answers apart, so that one's key never goes to another.
	answersFor map[string]*answers
	*answers

	waiting  *wait
	problem  string
	page     int // the rows of a list, as last drawn
	finished bool
}

// answers are those for one provider, and what has come of them.
type answers struct {
	provider     settings.Provider
	address, key *field.Field
	// keyFor is the server that key was entered for, and ownKey says where it came from if it was not typed.
	keyFor settings.Endpoint
	ownKey string
	models modelList
	// listFailed offers to go on without the list.
	listFailed bool
	result     result
}

// New returns the form. Its work in the background ends with ctx.
func New(ctx context.Context, look *paint.Look, s settings.Settings) *Form {
	return newForm(ctx, look, s, settings.Providers())
}

func newForm(ctx context.Context, look *paint.Look, s settings.Settings, providers []settings.Provider) *Form {
	f := &Form{ctx: ctx, look: look, settings: s, providers: providers, answersFor: map[string]*answers{}}
	lack := s.Ready()
	if unconfirmed, is := errors.AsType[*settings.UnconfirmedError](lack); is {
		f.offerAddress(unconfirmed.Address)
		return f
	}
	f.offerProviders(lack)
	if locked, is := errors.AsType[*settings.KeyringError](lack); is && locked.Pending() {
		f.awaitKeyring(locked)
	}
	return f
}

func (f *Form) finish(choice Choice) { f.Choice, f.finished = choice, true }

// steps are those that the chosen provider needs. A hosted one has its address.
func (a *answers) steps() []step {
	if a.hosted() {
		return []step{atMenu, atKey, atModel}
	}
	return []step{atMenu, atAddress, atKey, atModel}
}

func (a *answers) hosted() bool { return a.provider.BaseURL != "" && !a.provider.Local }

// Press takes a key.
func (f *Form) Press(key tea.KeyPressMsg) {
	name := key.String()
	switch {
	case f.waiting != nil:
		if name == "esc" {
			f.stopWaiting()
		}
	case name == "esc":
		f.back()
	case name == "enter":
		f.problem = ""
		f.advance()
	case f.step == atEnd:
	case name == "tab" && f.offersToSkipList():
		f.problem = ""
		f.showModels(nil)
	case f.step == atMenu:
		f.menu.Move(f.movement(name) + map[string]int{"k": -1, "j": 1, "home": -f.menu.Count, "end": f.menu.Count}[name])
	case f.step == atModel && f.movement(name) != 0:
		f.models.menu.Move(f.movement(name))
	default:
		f.edit(func(text *field.Field) { text.Press(key) })
	}
}

func (f *Form) movement(key string) int {
	return map[string]int{"up": -1, "down": 1, "ctrl+p": -1, "ctrl+n": 1, "pgup": -f.page, "pgdown": f.page}[key]
}

// Paste takes pasted text, as one line.
func (f *Form) Paste(pasted string) {
	if f.waiting != nil || f.step == atMenu || f.step == atEnd {
		return
	}
	f.edit(func(text *field.Field) {
		// Nobody pastes into the middle of a key that they cannot see.
		if text.Masked {
			text.SetText("")
		}
		text.PasteLine(pasted)
	})
}

func (f *Form) field() *field.Field {
	return map[step]*field.Field{atAddress: f.address, atKey: f.key, atModel: f.models.filter}[f.step]
}

func (f *Form) edit(change func(*field.Field)) {
	text := f.field()
	before := text.Text()
	if change(text); text.Text() == before {
		return
	}
	f.problem, f.listFailed = "", false
	switch f.step {
	case atKey:
		f.ownKey = ""
	case atModel:
		f.models.match()
	}
}

func (f *Form) back() {
	if f.step == atMenu || f.step == atEnd {
		f.finished = true
		return
	}
	steps := f.steps()
	f.step, f.problem, f.listFailed = steps[slices.Index(steps, f.step)-1], "", false
}

func (f *Form) advance() {
	switch f.step {
	case atMenu:
		f.options[f.menu.Selected].take()
	case atAddress:
		f.askForKey()
	case atKey:
		f.fetchModels()
	case atModel:
		f.testModel()
	case atEnd:
		f.finish(Proceed)
	}
}

func (f *Form) offersToSkipList() bool { return f.step != atMenu && f.step != atModel && f.listFailed }
