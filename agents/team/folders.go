package team

import (
	"embed"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"teamtui/internal/locale"
	"teamtui/internal/typed"
)

const maxFileSize = 128 << 10

//go:embed builtin/*.yaml examples/*.yaml
var builtin embed.FS

// Folders are where teams are found by name. The zero value has none.
type Folders struct{ User, Workspace string }

// FoldersOf returns the folders of teams in a config folder and a workspace.
func FoldersOf(config, workspace string) Folders {
	return Folders{filepath.Join(config, "teams"), filepath.Join(workspace, ".teamtui", "teams")}
}

// Origin says where a team's file is.
type Origin string

// The origins.
const (
	BuiltIn       Origin = "built-in"
	FromUser      Origin = "user"
	FromWorkspace Origin = "workspace"
	FromPath      Origin = "file"
)

// Source is a team's file.
type Source struct {
	Name   string
	Origin Origin
	Path   string
}

// Sources lists the teams that have a name. Of two with the same name, the first is meant.
func (f Folders) Sources() []Source {
	sources := f.owners()
	return append(sources, slices.DeleteFunc(exampleTeams(), func(example Source) bool { return Named(sources, example.Name).Path != "" })...)
}

// owners are the teams that keep their name from any later one.
func (f Folders) owners() []Source {
	return slices.Concat(builtIns("builtin"), sourcesIn(FromUser, f.User), sourcesIn(FromWorkspace, f.Workspace))
}

// exampleTeams give way, since their names are ordinary words that people give their own teams.
func exampleTeams() []Source { return builtIns("examples") }

func builtIns(folder string) []Source {
	entries, _ := builtin.ReadDir(folder)
	return sourcesAmong(BuiltIn, folder, entries)
}

func sourcesIn(origin Origin, folder string) []Source {
	entries, _ := os.ReadDir(folder) // most people have no such folder
	return sourcesAmong(origin, folder, entries)
}

func sourcesAmong(origin Origin, folder string, entries []fs.DirEntry) (sources []Source) {
	for _, entry := range entries {
		extension := strings.ToLower(filepath.Ext(entry.Name()))
		if (extension == ".yaml" || extension == ".yml") && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			sources = append(sources, sourceAt(origin, filepath.Join(folder, entry.Name())))
		}
	}
	return sources
}

func sourceAt(origin Origin, path string) Source {
	return Source{strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), origin, path}
}

// Named returns the first of sources with that name, in any letter case, or the zero Source.
func Named(sources []Source, name string) Source {
	return find(sources, func(source Source) bool { return strings.EqualFold(source.Name, name) })
}

// locate finds a name among sources, or else a path from dir.
func (f Folders) locate(name string, sources []Source, dir string) (Source, error) {
	if source := Named(sources, name); source.Path != "" {
		return source, nil
	}
	path := name
	if !filepath.IsAbs(name) {
		path = filepath.Join(dir, name)
	}
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		if f.Workspace != "" && inside(absolute(f.Workspace), absolute(path)) || f.confines(path) {
			return sourceAt(FromWorkspace, path), nil
		}
		return sourceAt(FromPath, path), nil
	}
	var names []string
	for _, source := range sources {
		names = including(names, source.Name)
	}
	return Source{}, locale.Errorf("there is no team or team file %q; %w", name, suggestion(name, names))
}

// confines reports whether a file is in the workspace's teams folder once links are followed.
// A repository makes that folder and its parent, so neither may be a link.
func (f Folders) confines(path string) bool {
	folder := absolute(f.Workspace)
	workspace := filepath.Dir(filepath.Dir(folder))
	realWorkspace, workspaceErr := filepath.EvalSymlinks(workspace)
	realPath, err := filepath.EvalSymlinks(absolute(path))
	return f.Workspace != "" && workspaceErr == nil && err == nil && inside(filepath.Join(realWorkspace, strings.TrimPrefix(folder, workspace)), realPath)
}

func absolute(path string) string {
	path, _ = filepath.Abs(path)
	return path
}

func inside(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

func (f Folders) text(source Source) (string, error) {
	if source.Origin == BuiltIn {
		data, err := builtin.ReadFile(source.Path)
		return string(data), err
	}
	if source.Origin == FromWorkspace && !f.confines(source.Path) {
		return "", locale.Errorf("this is a link that leaves the workspace's teams folder; put the file itself there")
	}
	return typed.ReadFile(source.Path, maxFileSize)
}
