package tool

import "cmp"

const maxListBytes = 8 << 10

func init() {
	type arguments struct {
		Path string `json:"path"`
	}
	define(definition{
		name: "list_files", access: Reads, place: 10,
		description: "List the workspace's files, or those under path.",
		schema:      `{"type":"object","properties":{"path":{"type":"string"}}}`,
	}, func(files Files, a arguments) (Result, error) {
		paths, err := files.List(a.Path)
		return Result{Text: cmp.Or(FileMap(paths, maxListBytes), "There are no files.")}, err
	})
}
