package tool

func init() {
	type arguments struct {
		onPath
		Content *string `json:"content" also:"contents text filetext filecontent"`
	}
	define(definition{
		name: "write_file", access: ChangesFiles, place: 40,
		description: "Write a whole file. Read one that exists first.",
		schema:      `{"type":"object","properties":{"path":{"type":"string"},"content":{"type":"string"}},"required":["path","content"]}`,
	}, func(files Files, a arguments) (Result, error) {
		if a.Path == "" {
			return missing("path")
		} else if a.Content == nil {
			return missing("content")
		}
		return staged(files.Write(a.Path, *a.Content))
	})
}
