package sandbox

import (
	"fmt"
	"path/filepath"
	"strings"
)

// mise gets the versions that the user has chosen and installed. Without them its shims
// would run the system's, and say nothing.
func (p plan) mise() tool {
	data, own := hostPath("MISE_DATA_DIR", userData(), "mise"), filepath.Join(p.tools(), "mise")
	// Trust guards the user against a project's settings, which here can do no more than the command.
	t := tool{variables: variables{
		"MISE_TRUSTED_CONFIG_PATHS": "/",
		"MISE_CEILING_PATHS":        realPath(homeFolder()), // it would stop at the closed settings there
	}}
	if p.Container != nil {
		return t // the image has its own tools
	}
	t.variables["MISE_DATA_DIR"] = own
	if !exists(data) {
		return t
	}
	const manifest = "/installs/.mise-installs.toml"
	for folder, pattern := range map[string]string{"/installs": "*/*", "/plugins": "*", "/shims": "*"} {
		t.shared = append(t.shared, share{data + folder, pattern, own + folder})
	}
	// A shim with no version to run takes the next program on PATH, and knows only these shims for its own.
	t.adapt = func(env variables) []string {
		env["PATH"] = strings.ReplaceAll(env["PATH"], data+"/shims", own+"/shims")
		return nil
	}
	t.settings = []setting{{from: data + manifest, to: own + manifest}}

	// The folders above the workspace are closed, so their choices join the global ones, the nearest last.
	files := []string{hostPath("MISE_GLOBAL_CONFIG_FILE", hostPath("MISE_CONFIG_DIR", userConfig(), "mise"), "config.toml")}
	for _, folder := range foldersAbove(p.Workspace) {
		files = append(files, filepath.Join(folder, "mise.toml"), filepath.Join(folder, ".mise.toml"))
	}
	for i, file := range files {
		to := filepath.Join(p.home(), fmt.Sprintf(".config/mise/conf.d/%03d.toml", i))
		t.settings = append(t.settings, setting{from: file, to: to, keep: keepMiseVersions})
	}
	return t
}

// keepMiseVersions leaves out [env] and the tasks, where people keep their keys.
func keepMiseVersions(content string) string {
	var kept strings.Builder
	isPublic := false
	for line := range strings.Lines(content) {
		if header, ok := strings.CutPrefix(strings.TrimSpace(line), "["); ok {
			table, _, _ := strings.Cut(strings.ReplaceAll(strings.TrimLeft(header, "[ "), "]", "."), ".")
			isPublic = table == "tools" || table == "settings" || table == "alias" || table == "tool_alias"
		}
		if isPublic {
			kept.WriteString(line)
		}
	}
	return kept.String()
}
