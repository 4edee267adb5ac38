package doctor

import (
	"context"
	"errors"

	"teamtui/exec/browser"
	"teamtui/exec/sandbox"
	"teamtui/internal/locale"
)

// examineBrowser starts it, since being installed is not enough.
func (x *examination) examineBrowser(ctx context.Context, box *sandbox.Sandbox) {
	f := finding{Name: "browser", Status: good}
	program, err := browser.Find(box, x.settings.Browser)
	if err == nil {
		x.await(locale.T("Starting the browser"), func() {
			var b *browser.Browser
			if b, err = browser.Start(ctx, box, program, sandbox.Spec{}, browser.Options{}); err == nil {
				b.Close()
				f.Detail, f.Source = b.Version, program.Path
			}
		})
	}
	if err != nil {
		f.Status, f.Detail, f.Remedy = warning, locale.Stored(err.Error()), remedyForBrowser(box, err)
	}
	x.add(f)
}

func remedyForBrowser(box *sandbox.Sandbox, err error) string {
	switch {
	case box.Engine() != "":
		return locale.T("To have pages opened and checked, use an image that has Chromium.")
	case errors.Is(err, browser.ErrSnap):
		return locale.T("To have pages opened and checked, install the .deb of Google Chrome or Microsoft Edge.")
	case errors.Is(err, browser.ErrMissing):
		return locale.T("To have pages opened and checked, install Chromium, Google Chrome or Microsoft Edge. On Debian: sudo apt install chromium")
	case box.Level() == "landlock":
		return locale.T("Allow user namespaces, or install chromium-headless-shell.")
	}
	return locale.T("Set `browser` in config.yaml to the path of a Chromium, Chrome or Edge that starts.")
}
