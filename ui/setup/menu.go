package setup

import (
	"cmp"
	"errors"

	"teamtui/internal/locale"
	"teamtui/internal/settings"
	"teamtui/ui/field"
	"teamtui/ui/scroll"
)

type option struct {
	name, detail string
	take         func()
}

func (f *Form) offer(intro string, options ...option) {
	f.intro, f.options, f.menu = intro, options, scroll.Menu{Count: len(options)}
}

func (f *Form) demo() option {
	return option{locale.T("Play the demo"), locale.T("a scripted model; needs no key"), func() { f.finish(PlayDemo) }}
}

func (f *Form) offerAddress(address string) {
	f.offer(locale.F("The .env file of this workspace names a model server that you have not used here:\n\n%s\n\n"+
		"Your requests and the files that the team reads would go there. Use it only if you trust it.", address),
		option{locale.T("Quit"), locale.T("nothing is sent"), func() { f.finish(Quit) }},
		option{locale.T("Use this address"), locale.T("remembered for this workspace"), func() {
			if err := f.settings.ConfirmAddress(); err != nil {
				f.problem = locale.Explain(err)
				return
			}
			f.finish(Proceed)
		}},
		f.demo(),
		option{locale.T("Choose a provider"), locale.T("yours comes before the .env file"), func() { f.offerProviders(settings.ErrNoKey) }},
	)
}

// offerProviders says first what the settings lack, if anything.
func (f *Form) offerProviders(lack error) {
	now := f.settings.Endpoint
	intro := locale.T("No model is set up yet. Choose a provider, or see teamtui work first.")
	switch _, unread := errors.AsType[*settings.KeyringError](lack); {
	case lack == nil:
		intro = locale.F("You use %s now. Choose a provider to change the server, the key or the model.", describe(now))
	case unread:
		intro = locale.F("Your key cannot be read: %s.", locale.Explain(lack))
	case now.BaseURL != "":
		intro = locale.F("%s needs a key. Choose it below to enter one.", now.Host())
	}
	var options []option
	if lack != nil {
		options = append(options, f.demo())
	}
	selected := 0
	for _, p := range append(f.providers, settings.Provider{Name: locale.T("Another server")}) {
		detail := cmp.Or(p.BaseURL, locale.T("the address of your own resource"))
		if p.ID == "" {
			detail = locale.T("any OpenAI-compatible server or gateway")
		}
		if f.inUse(p) {
			selected = len(options)
		}
		options = append(options, option{p.Name, detail, func() { f.choose(p) }})
	}
	f.offer(intro, options...)
	f.menu.Selected = selected
}

// inUse reports whether the settings lead to a provider now. An address that only a workspace names does not count.
func (f *Form) inUse(p settings.Provider) bool {
	now := f.settings.Endpoint
	_, unconfirmed := errors.AsType[*settings.UnconfirmedError](f.settings.Ready())
	return now.BaseURL != "" && !unconfirmed && (now.Preset.Name == p.Name || now.Preset.ID == "" && p.ID == "")
}

func describe(e settings.Endpoint) string {
	if e.Model == "" {
		return e.Host()
	}
	return e.Model + " (" + e.Host() + ")"
}

func (f *Form) choose(p settings.Provider) {
	if f.answers = f.answersFor[p.Name]; f.answers == nil {
		f.answers = &answers{provider: p, address: field.New(f.look, ""), key: field.New(f.look, ""), models: newModelList(f.look, p.Model)}
		f.answersFor[p.Name], f.key.Masked = f.answers, true
		f.address.SetText(p.BaseURL)
		if now := f.settings.Endpoint; f.inUse(p) {
			f.models.chosen = now.Model
			if !f.hosted() {
				f.address.SetText(now.BaseURL)
			}
		}
	}
	if f.step = atAddress; f.hosted() {
		f.askForKey()
	}
}
