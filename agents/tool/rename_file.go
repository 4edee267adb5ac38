package tool

func init() {
	type arguments struct {
		Path string `json:"path"`
		To   string `json:"to"`
	}
	define(definition{
		name: "rename_file", access: ChangesFiles, place: 70,
		description: "Stage the move of a file to another path.",
		schema:      `{"type":"object","properties":{"path":{"type":"string"},"to":{"type":"string"}},"required":["path","to"]}`,
	}, func(files Files, a arguments) (Result, error) {
		if a.To == "" {
			return missing("to")
		}
		return staged(files.Rename(a.Path, a.To))
	})
}
