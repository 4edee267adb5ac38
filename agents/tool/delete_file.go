package tool

func init() {
	type arguments struct {
		Path string `json:"path"`
	}
	define(definition{
		name: "delete_file", access: ChangesFiles, place: 60,
		description: "Stage the deletion of a file.",
		schema:      `{"type":"object","properties":{"path":{"type":"string"}},"required":["path"]}`,
	}, func(files Files, a arguments) (Result, error) {
		return staged(files.Delete(a.Path))
	})
}
