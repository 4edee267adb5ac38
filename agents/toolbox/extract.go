package toolbox

import (
	_ "embed" // for the Python program

	"teamtui/internal/locale"
)

//go:embed extract.py
var extractor string

// Extract makes a module of the last cell's functions and classes, with the imports, constants and
// definitions that they need. The rest of the cells would load the data again on every import.
func Extract(cells []string) (file, source string, err error) {
	var module struct{ Name, Source, Fault string }
	if err := askPython(extractor, cells, &module); err != nil {
		return "", "", err
	} else if module.Fault != "" {
		return "", "", locale.Errorf("the cell cannot be a tool: %s", module.Fault)
	}
	return module.Name + ".py", module.Source, nil
}
