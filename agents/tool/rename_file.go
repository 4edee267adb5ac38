package tool

func init() {
	type arguments struct {
		onPath
		To string `json:"to" also:"destination dest newpath target"`
	}
	define(definition{
		name: "rename_file", access: ChangesFiles, place: 70,
		description: "Move a file to another path.",
		schema:      `{"type":"object","properties":{"path":{"type":"string"},"to":{"type":"string"}},"required":["path","to"]}`,
	}, func(files Files, a arguments) (Result, error) {
		if a.Path == "" {
			return missing("path")
		} else if a.To == "" {
			return missing("to")
		}
		return staged(files.Rename(a.Path, a.To))
	})
}
