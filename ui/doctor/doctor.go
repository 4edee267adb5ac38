// Package doctor reports whether teamtui can work on this machine, and what to do where it cannot.
//
// It goes on past anything that is broken, changes nothing and never prints a key. It contacts
// the session's model server alone, and only if the settings are whole and the address is trusted.
package doctor

import (
	"context"
	"io"

	"teamtui/exec/secret"
	"teamtui/internal/locale"
	"teamtui/internal/settings"
)

// Options says what Run examines, and how it reports.
type Options struct {
	// Workspace is an absolute path, and Model the --model flag.
	Workspace, Model string
	Version          string
	Out              io.Writer
	JSON             bool
	// Width is that of the terminal, or 0 if Out is none. Lines then stay whole, and waits are not shown.
	Width int
}

// An examination is one run of the doctor.
type examination struct {
	*report
	settings settings.Settings
	// These say why the settings, their language and the sandbox cannot be used.
	broken, badLanguage, noSandbox error
}

// Run prints each finding as it is made. It returns false after a problem, or if ctx ends first.
func Run(ctx context.Context, o Options) (healthy bool) {
	s, broken := settings.Load(o.Workspace, o.Model)
	x := examination{report: &report{Options: o, secrets: secret.New(s.Secrets)}, settings: s, broken: broken, badLanguage: locale.Use(s.Language)}
	if o.JSON {
		_ = locale.Use("en") // It always speaks English.
	}
	areas := []struct {
		id, title string
		examine   func(context.Context)
	}{
		{"settings", locale.T("Settings"), x.examineSettings},
		{"files", locale.T("Teams, themes and MCP servers"), x.examineFiles},
		{"model", locale.T("Model"), x.examineModel},
		{"sandbox", locale.T("Sandbox"), x.examineSandbox},
		{"toolchains", locale.T("Toolchains, as commands see them"), x.examineToolchains},
	}
	x.begin()
	for _, area := range areas {
		x.open(area.id, area.title)
		if area.examine(ctx); ctx.Err() != nil {
			return false
		}
		if s.Dirs == (settings.Dirs{}) { // Without its folders there is nothing more to look at.
			break
		}
	}
	x.end()
	return x.count[problem] == 0
}
