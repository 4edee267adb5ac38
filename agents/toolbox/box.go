// Package toolbox keeps the user's own functions, classes and scripts as plain files, and
// finds those that bear on a task. It never runs or imports them. A file that is edited
// by hand is read again at the next use, and any number of processes can share the folder.
package toolbox

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"teamtui/internal/locale"
	"teamtui/internal/settings"
)

// folder is the toolbox's name in the config folder and in a workspace, and so its Python package.
const folder = "toolbox"

// Tool is a function, a class or a script. A script has its file's name, and its command as signature.
type Tool struct {
	Name        string `json:"name"`
	File        string `json:"file"` // in the toolbox, such as money.py
	Signature   string `json:"signature"`
	Description string `json:"description"`
}

// Box is the user's toolbox. It is safe for concurrent use.
type Box struct{ dir string }

// Open does no I/O. Nothing is on disk until a tool is added.
func Open(dirs settings.Dirs) *Box { return &Box{filepath.Join(dirs.Config, folder)} }

// Path returns where a tool's file is kept.
func (b *Box) Path(file string) string { return filepath.Join(b.dir, file) }

// Empty reports whether no file is registered, at the cost of one stat.
func (b *Box) Empty() bool {
	_, err := os.Stat(b.Path(indexFile))
	return errors.Is(err, os.ErrNotExist)
}

// Add registers a Python file's public functions and classes, or only those in names, or a
// script as a whole. The description goes to the tools that have none, or to all if none
// lacks one. The file keeps its base name, respelled where an import or a shell needs it.
func (b *Box) Add(file, source, description string, names []string, replace bool) ([]Tool, error) {
	name, err := storedName(file)
	if err != nil {
		return nil, err
	}
	if source, err = plainText(name, []byte(source)); err != nil {
		return nil, err
	}
	outlines, err := outlineAll(map[string]string{name: source})
	if err != nil {
		return nil, err
	}
	added, err := newEntry(name, outlines[name], summary(description), names)
	if err != nil {
		return nil, err
	} else if err := os.MkdirAll(b.dir, 0o700); err != nil {
		return nil, err
	}
	err = b.update(func(ix *index) error {
		_, absent := os.Lstat(b.Path(name))
		if kept, _ := ReadSource(b.Path(name)); !replace && absent == nil && (ix.Files[name] != nil || kept != source) {
			return locale.Errorf("the toolbox has a %s already; replace it with --replace, or rename the new file", name)
		}
		info, err := b.write(name, []byte(source))
		if err == nil {
			added.Stamp, ix.Files[name] = stampOf(info), added
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return added.tools(name), nil
}

// List returns every tool, by file and then in the file's order.
func (b *Box) List() ([]Tool, error) {
	ix, err := b.current()
	var tools []Tool
	for _, file := range ix.names() {
		tools = append(tools, ix.Files[file].tools(file)...)
	}
	return tools, err
}

// Faults tells the human which tools an edit by hand has put out of use, and why.
func (b *Box) Faults() ([]string, error) {
	ix, err := b.current()
	var faults []string
	for _, file := range ix.names() {
		if fault := ix.Files[file].Fault; fault != "" {
			faults = append(faults, locale.Stored(fault))
		}
	}
	return faults, err
}

// Has reports whether Remove would know a name. A toolbox that cannot be read may have any.
func (b *Box) Has(name string) bool {
	ix, err := b.current()
	file, _, _ := ix.locate(name)
	return err != nil || file != ""
}

// Remove takes NAME, FILE:NAME, or FILE for all of a file's tools. A file is
// deleted with its last tool, unless another file still needs it.
func (b *Box) Remove(name string) error {
	if b.Empty() {
		return noTool(name)
	}
	return b.update(func(ix *index) error {
		file, rest, err := ix.locate(name)
		if err != nil {
			return err
		}
		if e := ix.Files[file]; len(rest) > 0 {
			e.Tools, e.Only = rest, nil
			for _, t := range rest {
				e.Only = append(e.Only, t.Name)
			}
			return nil
		}
		delete(ix.Files, file)
		for other := range ix.Files {
			if source, _ := ReadSource(b.Path(other)); slices.Contains(needs(source), file) {
				return nil
			}
		}
		return os.Remove(b.Path(file))
	})
}

// locate returns the file that has a tool, and the file's other tools.
func (ix *index) locate(name string) (file string, rest []record, err error) {
	if ix.Files[name] != nil {
		return name, nil, nil
	}
	var places []string
	for _, each := range ix.names() {
		tools := ix.Files[each].Tools
		if at := slices.IndexFunc(tools, func(t record) bool { return t.Name == name || each+":"+t.Name == name }); at >= 0 {
			file, rest = each, slices.Concat(tools[:at], tools[at+1:])
			places = append(places, each+":"+name)
		}
	}
	if len(places) == 0 {
		err = noTool(name)
	} else if len(places) > 1 {
		err = locale.Errorf("several files have a %s; name one of %s", name, strings.Join(places, ", "))
	}
	return file, rest, err
}

func noTool(name string) error {
	return locale.Errorf("there is no tool %q; `teamtui tools` lists them", name)
}
