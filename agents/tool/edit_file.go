package tool

func init() {
	type arguments struct {
		Path string  `json:"path"`
		Old  string  `json:"old"`
		New  *string `json:"new"`
	}
	define(definition{
		name: "edit_file", access: ChangesFiles, place: 50,
		description: "Stage the replacement of old, which must occur exactly once in the file, by new.",
		schema:      `{"type":"object","properties":{"new":{"type":"string"},"old":{"type":"string"},"path":{"type":"string"}},"required":["path","old","new"]}`,
	}, func(files Files, a arguments) (Result, error) {
		if a.New == nil {
			return missing("new")
		}
		return staged(files.Edit(a.Path, a.Old, *a.New))
	})
}
