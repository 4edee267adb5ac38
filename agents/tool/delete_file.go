package tool

func init() {
	define(definition{
		name: "delete_file", access: ChangesFiles, place: 60,
		description: "Delete a file.",
		schema:      `{"type":"object","properties":{"path":{"type":"string"}},"required":["path"]}`,
	}, func(files Files, a onPath) (Result, error) {
		if a.Path == "" {
			return missing("path")
		}
		return staged(files.Delete(a.Path))
	})
}
