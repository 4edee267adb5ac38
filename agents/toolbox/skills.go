package toolbox

import (
	"path"
	"path/filepath"
	"strings"

	"teamtui/internal/settings"
)

const (
	skillsFolder = ".minecraft" // no tool's file begins with a dot
	skillEnding  = ".js"
)

// Skills is the part of the toolbox with the Minecraft bot's skills: JavaScript files that each declare a function
// of the file's name, which takes a count. It has a folder and an index of its own, so no other team is offered one.
type Skills struct{ box *Box }

// OpenSkills does no I/O.
func OpenSkills(dirs settings.Dirs) Skills {
	return Skills{&Box{filepath.Join(dirs.Config, folder, skillsFolder)}}
}

// Keep adds or replaces a skill, whose opening comment describes it.
func (s Skills) Keep(name, source string) error {
	_, err := s.box.Add(name+skillEnding, source, "", nil, true)
	return err
}

// Source is a skill's text as it is now.
func (s Skills) Source(name string) (string, error) {
	return ReadSource(s.box.Path(name + skillEnding))
}

// List returns them by name.
func (s Skills) List() ([]Tool, error) { return asSkills(s.box.List()) }

// Find returns those that bear on a query, the best first.
func (s Skills) Find(query string, most int) ([]Tool, error) {
	return asSkills(s.box.Find(query, most))
}

// Faults tells which an edit by hand has put out of use.
func (s Skills) Faults() ([]string, error) { return s.box.Faults() }

// Remove takes a skill's name or its file.
func (s Skills) Remove(name string) error {
	file := strings.TrimSuffix(strings.TrimPrefix(name, skillsFolder+"/"), skillEnding) + skillEnding
	if !s.box.Has(file) {
		return noTool(name)
	}
	return s.box.Remove(file)
}

func asSkills(tools []Tool, err error) ([]Tool, error) {
	for i, t := range tools {
		name := strings.TrimSuffix(t.File, skillEnding)
		tools[i] = Tool{Name: name, File: path.Join(skillsFolder, t.File), Signature: name + "(count)", Description: t.Description}
	}
	return tools, err
}
