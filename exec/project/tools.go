package project

import "path"

// Tool is a linter, type checker or formatter for which a folder is configured. Its JSON is stored.
type Tool struct {
	Name string `json:"name"`
	Dir  string `json:"dir,omitempty"` // "" for the workspace, or else with a slash at its end
}

// GoVet is the name of the tool that every Go module has.
const GoVet = "go vet"

// Tools finds what a repository is configured for. Whether each is installed shows only when it runs.
func Tools(files []string, _ func(path string) (string, bool)) (tools []Tool) {
	for _, file := range files {
		if dir, name := path.Split(file); name == "go.mod" {
			tools = append(tools, Tool{GoVet, dir})
		}
	}
	return tools
}
