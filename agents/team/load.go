package team

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"teamtui/internal/locale"
	"teamtui/internal/yamlfile"
)

// Default names the team that works unless another is chosen.
const Default = "default"

const maxExtends = 8

// Load reads a team: the first of Sources with that name, else the file at that path.
// For a file that is not valid, the error is Mistakes.
func Load(name string, folders Folders) (*Team, error) {
	source, err := folders.locate(name, folders.Sources(), ".")
	if err != nil {
		return nil, locale.Errorf("%w (`teamtui teams` lists them, and --team %s is always there)", err, Default)
	}
	return folders.Load(source)
}

// Load reads one of Sources, even if another has its name. Any error is Mistakes.
func (f Folders) Load(source Source) (*Team, error) {
	root, err := f.merged(source, nil)
	if err != nil {
		return nil, err
	}
	team, err := build(root, source.Name)
	if err != nil || source.Origin != FromWorkspace {
		return team, err
	}
	var mistakes Mistakes
	for _, role := range root.Get("roles").Elements() {
		for _, tool := range role.Get("tools").Elements() {
			if strings.HasPrefix(tool.Text, "mcp:") {
				mistakes.add(tool, locale.Errorf("a workspace's team cannot start %s; list the role under `roles` where that server is defined", tool.Text))
			}
		}
	}
	return team, mistakes.err()
}

// merged lays a file over all that it extends. Its heirs are the files that led to it.
func (f Folders) merged(source Source, heirs []Source) (*yamlfile.Node, error) {
	root, err := f.read(source)
	if err != nil {
		return nil, err
	}
	var mistakes Mistakes
	extends := root.Get("extends")
	if extends.Text == "" {
		if len(root.Get("remove").Elements()) > 0 {
			mistakes.add(root.Get("remove"), locale.Errorf("`remove` takes out what a team inherits; add `extends`"))
		}
		return root, mistakes.err()
	}
	heirs = append(heirs, source)
	parent, err := f.parent(extends.Text, heirs)
	if err != nil {
		mistakes.add(extends, err)
		return nil, mistakes
	}
	base, err := f.merged(parent, heirs)
	if err != nil {
		return nil, err
	}
	merged := root.With(mistakes.extend(base, root).Items...).Without("extends", "remove")
	return merged, mistakes.err()
}

func (f Folders) read(source Source) (*yamlfile.Node, error) {
	text, err := f.text(source)
	if err != nil {
		return nil, Mistakes{{source.Path, 1, err}}
	}
	return parse(source.Path, text)
}

var syntaxAdvice = locale.Errorf("check the indentation, and put quotes around text that holds `: `")

// parse checks what one file can get wrong by itself.
func parse(path, text string) (*yamlfile.Node, error) {
	written := yamlfile.File{Name: path, Text: text, Advice: syntaxAdvice}
	root, err := written.Parse()
	if wrong, is := errors.AsType[*yamlfile.Error](err); is {
		return nil, Mistakes{Mistake(*wrong)}
	}
	if root.Shape == yamlfile.Blank {
		return nil, Mistakes{{path, 1, locale.Errorf("the file is empty; a team has `roles` and `steps`, or `extends`")}}
	}
	_, err = decodeFile(root)
	mistakes, _ := errors.AsType[Mistakes](err)
	for i, mistake := range mistakes[:min(len(mistakes), mistakesShown)] {
		mistakes[i] = Mistake(*written.ErrorAt(mistake.Line, mistake.What))
	}
	return root, mistakes.err()
}

// parent finds what the last of heirs extends. A repository's files and the user's never mix by name.
func (f Folders) parent(name string, heirs []Source) (Source, error) {
	child := heirs[len(heirs)-1]
	sources := slices.DeleteFunc(append(f.owners(), exampleTeams()...), func(source Source) bool {
		return child.Origin == FromWorkspace && source.Origin == FromUser || child.Origin == FromUser && source.Origin == FromWorkspace
	})
	if i := slices.Index(sources, child); i >= 0 { // it may extend the example whose name it has taken
		sources = append(slices.Delete(sources, i, i+1), child)
	}
	parent, err := f.locate(name, sources, filepath.Dir(child.Path))
	if child.Origin == FromWorkspace && (err == nil && parent.Origin == FromPath || err != nil && (!filepath.IsLocal(name) || Named(f.Sources(), name).Path != "")) {
		return parent, locale.Errorf("a workspace's team extends only a built-in or a file in its own folder, and %q is neither; copy it there", name)
	} else if err != nil {
		return parent, err
	}
	var names []string
	for _, heir := range heirs {
		names = append(names, heir.Name)
	}
	if i := slices.IndexFunc(heirs, func(heir Source) bool { return absolute(heir.Path) == absolute(parent.Path) }); i >= 0 {
		return parent, locale.Errorf("these teams form a cycle: %s extends %s; take out one `extends`", strings.Join(names[i:], " extends "), parent.Name)
	} else if len(heirs) > maxExtends {
		return parent, locale.Errorf("`extends` goes more than %d files deep; merge some of them", maxExtends)
	}
	return parent, nil
}
