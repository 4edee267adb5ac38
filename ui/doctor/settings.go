package doctor

import (
	"cmp"
	"context"
	"os"
	"strings"

	"teamtui/agents/team"
	"teamtui/internal/locale"
	"teamtui/internal/settings"
	"teamtui/themes"
	"teamtui/ui"
)

func (x *examination) examineSettings(context.Context) {
	s := x.settings
	x.fail("settings", x.broken, "")
	if s.Dirs == (settings.Dirs{}) {
		return
	}
	x.add(finding{Name: "config", Status: good, Detail: s.Dirs.ConfigFile()})
	x.add(finding{Name: "data", Status: good, Detail: s.Dirs.Data})
	x.listSettings()
	x.fail("preferences", ui.CheckPreferences(s), "")
	x.fail("language", x.badLanguage, "")
	if _, err := s.CurrentGrants(); err != nil && !x.told(err) {
		x.fail("grants", err, "")
	}
	if err := s.DotenvProblem(); err != nil && !x.told(err) {
		x.add(finding{Name: ".env", Status: warning, Detail: locale.Explain(err), Remedy: locale.T("Mend that line before you rely on this file.")})
	}
	for _, path := range s.FilesWithKeys() {
		if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o044 != 0 {
			x.add(finding{
				Name: "api_key", Status: warning, Detail: locale.F("%s holds a key, and other users may read it", path),
				Remedy: locale.T("Run chmod 600 on it, or move the key with `teamtui setup`."),
			})
		}
	}
}

func (x *examination) told(err error) bool {
	return x.broken != nil && strings.Contains(x.broken.Error(), err.Error())
}

// listSettings gives a human the settings that have no value on one line.
func (x *examination) listSettings() {
	var unset []string
	for _, setting := range x.settings.Describe() {
		if x.broken != nil && setting.Source == settings.Default {
			continue // The part that is broken may set it.
		} else if setting.Value == "" && !x.JSON {
			unset = append(unset, setting.Name)
			continue
		}
		if setting.Name == "api_key" && setting.Value != "" {
			setting.Value = locale.T("set, and not shown")
		}
		words := map[string]string{settings.Default: locale.T("default"), settings.Keyring: locale.T("keyring")}
		x.add(finding{Name: setting.Name, Status: good, Detail: setting.Value, Source: cmp.Or(words[setting.Source], setting.Source)})
	}
	if len(unset) > 0 {
		x.add(finding{Name: locale.T("not set"), Status: skipped, Detail: strings.Join(unset, ", ")})
	}
}

func (x *examination) examineFiles(context.Context) {
	x.examineTeams()
	loaded := 0
	_, chosen := themes.Load(x.settings.Theme) // The settings have reported this one.
	for _, name := range themes.Names() {
		if _, err := themes.Load(name); err == nil {
			loaded++
		} else if chosen == nil || chosen.Error() != err.Error() {
			x.fail(name, err, "")
		}
	}
	x.add(finding{Name: "themes", Status: good, Detail: locale.F("%d can be used", loaded)})
	x.examineServers()
}

func (x *examination) examineTeams() {
	folders, loaded := team.FoldersOf(x.settings.Dirs.Config, x.settings.Workspace), 0
	sources := folders.Sources()
	for _, source := range sources {
		_, err := folders.Load(source)
		switch first := team.Named(sources, source.Name); {
		case err != nil:
			x.fail(source.Name, err, locale.T("Mend the file; `teamtui teams check FILE` checks it alone."))
		case first != source:
			x.add(finding{
				Name: source.Name, Status: warning, Detail: locale.F("%s is hidden by another team of that name", source.Path),
				Remedy: locale.T("Rename the file."),
			})
		default:
			loaded++
		}
	}
	x.add(finding{Name: "teams", Status: good, Detail: locale.F("%d can be used", loaded)})
}

// examineServers reads the definitions, and starts no server.
func (x *examination) examineServers() {
	servers, problems := x.settings.MCPServers()
	for _, err := range problems {
		if !x.told(err) {
			x.fail("mcp", err, "")
		}
	}
	usable := 0
	for _, server := range servers {
		switch {
		case server.Broken != nil:
			x.fail(server.Name, server.Broken, "")
		case !server.Approved:
			x.add(finding{
				Name: server.Name, Status: warning, Detail: locale.F("this MCP server, from %s, is not approved", server.File),
				Remedy: locale.T("Read it with `teamtui mcp`. If you trust it, use `teamtui mcp approve`."),
			})
		case server.InForce && !server.Disabled:
			usable++
		}
	}
	x.add(finding{Name: "mcp", Status: good, Detail: locale.F("%d can be used", usable)})
}
