package setup

import (
	"context"
	"errors"
	"time"

	"teamtui/agents/model/client"
	"teamtui/internal/locale"
	"teamtui/internal/settings"
)

// result is what a finished set-up has done.
type result struct {
	endpoint settings.Endpoint
	took     time.Duration
	place    settings.KeyPlace
	// overruled is the source of a setting that comes before what was saved, or "".
	overruled string
}

func (f *Form) awaitKeyring(locked *settings.KeyringError) {
	f.await(locale.T("Waiting for the system keyring; unlock it if it asks"), locale.T("enter the key instead"), func(ctx context.Context) func() {
		err := locked.Wait(ctx)
		return func() {
			if err != nil {
				f.offerProviders(err)
				return
			}
			f.finish(Proceed)
		}
	})
}

// answered checks the answers so far, and shows what is wrong with them.
func (f *Form) answered(key, name string) (settings.Endpoint, bool) {
	e, err := f.settings.Answered(settings.Answers{Provider: f.provider, Address: f.address.Text(), Key: key, Model: name})
	if err != nil {
		f.problem = locale.Explain(err)
	}
	return e, err == nil
}

// askForKey offers the key that the user has for the address. One that was found for another address
// is taken back, and so is one that was typed for another host.
func (f *Form) askForKey() {
	e, valid := f.answered("", "")
	if !valid {
		return
	}
	f.address.SetText(e.BaseURL)
	if f.keyFor.Hostname() != e.Hostname() || f.ownKey != "" && f.keyFor.BaseURL != e.BaseURL {
		f.key.SetText("")
		f.ownKey = ""
	}
	if f.step, f.keyFor, f.listFailed = atKey, e, false; f.key.Text() != "" {
		return
	}
	if key, source := f.settings.OwnKey(e.BaseURL); key != "" {
		f.key.SetText(key)
		f.ownKey = source
	}
}

func (f *Form) fetchModels() {
	e, valid := f.answered(f.key.Text(), "")
	if !valid {
		return
	}
	if _, known := e.Provider(); e.Key == "" && (known || f.hosted()) {
		f.problem = locale.F("%s needs a key: paste one from your account there.", e.Host())
		return
	}
	f.listFailed = false
	f.await(locale.F("Asking %s for its models", e.Host()), locale.T("cancel"), func(ctx context.Context) func() {
		names, err := client.List(ctx, e)
		return func() {
			if err == nil {
				f.showModels(names)
				return
			}
			// Some servers keep their list from a key that may call a model, so there is a way on.
			f.fail(err, e)
			f.listFailed = true
		}
	})
}

func (f *Form) showModels(names []string) {
	f.step, f.listFailed = atModel, false
	f.models.fill(names)
}

func (f *Form) testModel() {
	e, valid := f.answered(f.key.Text(), f.models.selected())
	if !valid {
		return
	}
	if e.Model == "" {
		f.problem = locale.T("Type the model's name.")
		return
	}
	f.models.chosen = e.Model
	f.await(locale.F("Calling %s", describe(e)), locale.T("cancel"), func(ctx context.Context) func() {
		started := time.Now()
		_, err := client.TestCall(ctx, e)
		took := time.Since(started)
		return func() {
			if err != nil {
				f.fail(err, e)
				return
			}
			f.save(result{endpoint: e, took: took})
		}
	})
}

// fail says what went wrong, at the step where it can be mended.
func (f *Form) fail(err error, e settings.Endpoint) {
	failed, is := errors.AsType[*client.CallError](err)
	if !is {
		f.problem = locale.Explain(err)
		return
	}
	advice := locale.T("Press Enter to try again.")
	switch {
	case failed.Cause == client.BadKey && e.Key == "":
		f.step, advice = atKey, locale.T("Paste the server's key.")
	case failed.Cause == client.BadKey:
		f.step, advice = atKey, locale.T("Paste the key again, and check that it is for this provider and region.")
	case failed.Cause == client.NoCredit:
		advice = locale.T("Add credit and press Enter, or go back for another key.")
	case failed.Cause == client.BadModel || failed.Cause == client.BadAddress && f.step == atModel && f.models.listed:
		advice = locale.T("Choose another model, or press Enter to try again.")
	case failed.Cause == client.BadAddress && f.hosted():
		advice = locale.T("Check your network or HTTPS_PROXY, and press Enter to try again.")
	case failed.Cause == client.BadAddress:
		f.step, advice = atAddress, locale.T("Check that the server is running and that the address is right. Most end in /v1.")
	}
	f.problem = locale.Stored(failed.What) + "\n" + advice
}

func (f *Form) save(r result) {
	s := f.settings
	f.await(locale.T("Saving; unlock the system keyring if it asks"), locale.T("keep the key in a file"), func(ctx context.Context) func() {
		var err error
		if r.place, err = s.SaveEndpoint(ctx, r.endpoint); err == nil {
			r.overruled = s.Overruled(r.endpoint)
		}
		return func() {
			if err != nil {
				f.problem = locale.Explain(err)
				return
			}
			f.step, f.result = atEnd, r
		}
	})
	f.waiting.finishes = true
}
