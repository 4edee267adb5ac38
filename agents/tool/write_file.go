package tool

func init() {
	type arguments struct {
		Path    string  `json:"path"`
		Content *string `json:"content"`
	}
	define(definition{
		name: "write_file", access: ChangesFiles, place: 40,
		description: "Stage a whole file.",
		schema:      `{"type":"object","properties":{"content":{"type":"string"},"path":{"type":"string"}},"required":["path","content"]}`,
	}, func(files Files, a arguments) (Result, error) {
		if a.Content == nil {
			return missing("content")
		}
		return staged(files.Write(a.Path, *a.Content))
	})
}
