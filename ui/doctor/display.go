package doctor

import (
	"context"
	"errors"

	"teamtui/exec/drive"
	"teamtui/exec/sandbox"
	"teamtui/exec/steps"
	"teamtui/internal/locale"
)

// examineDisplay starts one, since being installed is not enough.
func (x *examination) examineDisplay(ctx context.Context, box *sandbox.Sandbox) {
	f := finding{Name: "Xvfb", Status: good, Detail: locale.T("roles can try a window on a virtual display")}
	var err error
	x.await(locale.T("Starting a virtual display"), func() {
		_, err = drive.Use(ctx, box, sandbox.Spec{}, steps.List{{Do: steps.Window, What: "true"}}, drive.Options{})
	})
	if err != nil {
		f.Status, f.Detail = warning, locale.Stored(err.Error())
	}
	switch {
	case errors.Is(err, drive.ErrNotApart):
		f.Status = skipped
	case err != nil && box.Engine() != "":
		f.Remedy = locale.T("To have windows tried, use an image that has Xvfb and xdotool.")
	case err != nil:
		f.Remedy = locale.T("To have windows tried, install Xvfb and xdotool. On Debian: sudo apt install xvfb xdotool")
	}
	x.add(f)
}
