package brief

import "fmt"

// ToolboxScript offers a script of the toolbox in two lines: what it does, and its command.
func ToolboxScript(name, description, command string) string {
	return fmt.Sprintf("- %s: %s\n  `%s`\n", name, description, command)
}

// ToolboxFunction offers a function or class of the toolbox in two lines: what it does, and its import.
func ToolboxFunction(signature, description, module, name string) string {
	return fmt.Sprintf("- `%s`: %s\n  `from %s import %s`\n", signature, description, module, name)
}
