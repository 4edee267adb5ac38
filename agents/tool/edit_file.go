package tool

import (
	"fmt"

	"teamtui/agents/model"
)

const editFile = "edit_file"

type editArguments struct {
	onPath
	Old string  `json:"old" also:"oldstring oldstr oldtext search find"`
	New *string `json:"new" also:"newstring newstr newtext replace replacement"`
	All bool    `json:"replace_all" also:"all"`
}

func init() {
	define(definition{
		name: editFile, access: ChangesFiles, place: 50,
		description: "Replace old by new. It must occur exactly once in the file, unless replace_all is set.",
		schema: `{"type":"object","properties":{"path":{"type":"string"},"old":{"type":"string"},"new":{"type":"string"},` +
			`"replace_all":{"type":"boolean"}},"required":["path","old","new"]}`,
	}, func(files Files, a editArguments) (Result, error) {
		if a.Path == "" {
			return missing("path")
		} else if a.New == nil {
			return missing("new")
		}
		count, err := files.Edit(a.Path, a.Old, *a.New, a.All)
		if count > 1 {
			return Result{Text: fmt.Sprintf("Done, in %d places.", count)}, err
		}
		return staged(err)
	})
}

// Inserted gives the file and the new text of a call that edits one.
func Inserted(call model.ToolCall) (path, text string) {
	var a editArguments
	if call.Name != editFile || decode([]byte(call.Arguments), &a) != nil || a.New == nil {
		return "", ""
	}
	return a.Path, *a.New
}
