package themes

import (
	"cmp"
	"embed"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"teamtui/internal/locale"
	"teamtui/internal/settings"
)

const (
	defaultTheme  = "auto"
	terminalTheme = "terminal"

	darkKind, lightKind = "dark", "light"
)

//go:embed builtin
var builtInFiles embed.FS

var parsed sync.Map // built-in families, by name

// Default returns the family that is used when none is named.
func Default() *Family { return builtIn(defaultTheme) }

// Load returns the family of a name, or the default for "". A user's file hides a built-in theme of its name.
func Load(name string) (*Family, error) {
	own := ownFiles()
	family, err := find(cmp.Or(tidy(name), defaultTheme), own)
	if family == nil && err == nil {
		err = unknown(name, own)
	}
	return family, err
}

// Names lists the user's families, and then the built-in ones.
func Names() []string { return names(ownFiles()) }

func names(own map[string]string) []string {
	all := slices.Sorted(maps.Keys(own))
	builtIns := []string{defaultTheme, darkKind, lightKind}
	entries, _ := builtInFiles.ReadDir("builtin")
	for _, entry := range entries {
		builtIns = append(builtIns, strings.TrimSuffix(entry.Name(), ".yaml"))
	}
	for _, name := range builtIns {
		if !slices.Contains(all, name) {
			all = append(all, name)
		}
	}
	return all
}

// Pinned gives the names that hold a family to its dark and to its light theme.
func (f *Family) Pinned() []string {
	if !f.Follows() || f.Name == defaultTheme {
		return nil
	}
	return []string{f.Name + "-" + darkKind, f.Name + "-" + lightKind}
}

func unknown(name string, own map[string]string) error {
	return locale.Errorf("there is no theme %q: name one of %s, with -dark or -light at the end if it is not to follow the terminal",
		name, strings.Join(names(own), ", "))
}

// tidy lets "Tokyo Night" and "added_line" be written for "tokyo-night" and "added-line".
func tidy(name string) string {
	return strings.Join(strings.Fields(strings.ToLower(strings.ReplaceAll(name, "_", " "))), "-")
}

// ownFiles gives the path of each of the user's themes.
func ownFiles() map[string]string {
	dirs, err := settings.Locate()
	if err != nil {
		return nil
	}
	folder, paths := filepath.Join(dirs.Config, "themes"), map[string]string{}
	entries, _ := os.ReadDir(folder) // most users have none
	for _, entry := range entries {
		extension := filepath.Ext(entry.Name())
		if slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(extension)) && entry.Name()[0] != '.' {
			name := tidy(strings.TrimSuffix(entry.Name(), extension))
			paths[name] = cmp.Or(paths[name], filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}

// find returns nil, and no error, for a name that nothing has.
func find(name string, own map[string]string) (*Family, error) {
	if path, found := own[name]; found {
		return readFile(name, path)
	}
	if family := builtIn(name); family != nil {
		return family, nil
	}
	for _, kind := range []string{darkKind, lightKind} {
		base, isPinned := strings.CutSuffix(name, "-"+kind)
		if name == kind {
			base, isPinned = defaultTheme, true
		}
		if isPinned {
			family, err := find(base, own)
			if family == nil {
				return nil, err
			}
			return family.pinned(name), nil
		}
	}
	return nil, nil
}

// builtIn returns nil for a name that no built-in file has.
func builtIn(name string) *Family {
	if known, found := parsed.Load(name); found {
		return known.(*Family)
	}
	path := "builtin/" + name + ".yaml"
	data, err := builtInFiles.ReadFile(path)
	if err != nil {
		return nil
	}
	family, err := parse(name, path, string(data), func() *Family { return &Family{dark: &Theme{Dark: true}, light: &Theme{}} })
	if err != nil {
		panic(fmt.Errorf("embedded theme: %w", err))
	}
	known, _ := parsed.LoadOrStore(name, family)
	return known.(*Family)
}
