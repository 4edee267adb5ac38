package toolbox

import (
	_ "embed" // for the Python program
	"slices"
	"strings"

	"teamtui/internal/locale"
)

//go:embed extract.py
var extractor string

// Extract makes a module of the last cell's functions and classes, with the imports, constants and
// definitions that they need. The rest of the cells would load the data again on every import.
func Extract(cells []string) (file, source string, err error) {
	var module extracted
	if err := askPython(extractor, cells, &module); err != nil {
		return "", "", err
	} else if module.Fault != "" {
		return "", "", locale.Errorf("the cell cannot be a tool: %s", module.Fault)
	}
	return strings.ToLower(module.Names[0]) + ".py", module.Source, nil
}

type extracted struct {
	Names         []string
	Source, Fault string
}

// Proven names the public functions and classes that Extract would take, and that the checked code uses.
func Proven(cells, checked []string) []string {
	var module extracted
	last := "\n" + cells[len(cells)-1]
	if !strings.Contains(last, "\ndef ") && !strings.Contains(last, "\nclass ") || askPython(extractor, cells, &module) != nil {
		return nil
	}
	uses := map[string]int{}
	for _, word := range identifier().FindAllString(strings.Join(checked, "\n"), -1) {
		uses[word]++
	}
	return slices.DeleteFunc(module.Names, func(name string) bool { return uses[name] < 2 || name[0] == '_' })
}
