package staging

import (
	"strings"
	"testing"

	"teamtui/agents/model"
	"teamtui/agents/reply"
)

const shapes = "package shapes\n\nfunc Area() int {\n\treturn 1\n}\n\nfunc Edge() int {\n\treturn 2\n}\n\nfunc Side() int {\n\treturn 3\n}\n"

func told(text string) model.Message { return model.Message{Role: model.User, Content: text} }

func TestAWholeFileLosesNothingByMistake(t *testing.T) {
	w := newWorkspace(t, map[string]string{"geo/shapes.go": shapes})
	result := func(name string, pairs ...string) model.Message {
		return model.Message{Role: model.ToolResult, Content: Stage(w, withTools(call(name, pairs...)), Helpers{}).Answers[0].Text}
	}
	const path = "geo/shapes.go"
	whole, changed := result("read_file", "path", path), strings.Replace(shapes, "return 3", "return 4", 1)
	edit := model.Message{Role: model.Assistant, ToolCalls: []model.ToolCall{call("edit_file", "path", path, "old", "7", "new", "3")}}
	for name, c := range map[string]struct {
		seen                   model.Message
		path, content, refusal string
	}{
		"unread":              {told("go"), path, changed, "not read, from line 12"},
		"partly read":         {result("read_file", "path", path, "end_line", "9"), path, changed, "not read, from line 12"},
		"read":                {whole, path, changed, ""},
		"in the prompt":       {told(reply.Fence("go", shapes)), path, changed, ""},
		"found by a search":   {result("search", "pattern", "return"), path, changed, ""},
		"made by its edit":    {edit, path, changed, ""},
		"only added to":       {told("go"), path, shapes + "\nvar N = 1\n", ""},
		"a snippet":           {whole, path, "func Side() int {\n\treturn 4\n}\n", "without Area, Edge"},
		"one function less":   {whole, path, strings.Split(shapes, "\nfunc Side")[0], ""},
		"elided":              {whole, path, changed + "\n// ... existing code ...\n", "leaves code out"},
		"numbered":            {whole, path, whole.Content, "line numbers"},
		"without its folder":  {whole, "shapes.go", changed, "much like geo/shapes.go"},
		"a copy on purpose":   {whole, "./shapes.go", changed, ""},
		"only the same name":  {whole, "shapes.go", "package main\n", ""},
		"a new file of notes": {told("go"), "NOTES", "one\n", ""},
	} {
		byTool, byBlock := withTools(call("write_file", "path", c.path, "content", c.content)), withTools()
		byBlock.Text = "```go path=" + c.path + "\n" + c.content + "```"
		byTool.Messages, byBlock.Messages = []model.Message{c.seen}, []model.Message{c.seen}
		byTool.Known[path], byBlock.Known[path] = shapes, shapes
		tool, block := Stage(w, byTool, Helpers{}), Stage(w, byBlock, Helpers{})
		if isTaken := len(tool.Draft.Changes) == 1; isTaken != (c.refusal == "") || !strings.Contains(tool.Answers[0].Text, c.refusal) {
			t.Errorf("%s: the tool gave %q", name, tool.Answers[0].Text)
		}
		if isTaken := len(block.Draft.Changes) == 1; isTaken != (c.refusal == "") || !strings.Contains(strings.Join(block.Problems, ""), c.refusal) {
			t.Errorf("%s: the block gave %q", name, block.Problems)
		}
	}
}

func TestWhatCountsAsHavingReadAFile(t *testing.T) {
	w := newWorkspace(t, map[string]string{"a.go": shapes})
	write := func(path string) model.ToolCall {
		return call("write_file", "path", path, "content", "package other\n")
	}
	for name, c := range map[string]struct {
		calls   []model.ToolCall
		helpers Helpers
		want    string
	}{
		"not a read in the same reply": {[]model.ToolCall{call("read_file", "path", "a.go"), write("a.go")}, Helpers{}, "not read"},
		"not an edit":                  {[]model.ToolCall{call("edit_file", "path", "a.go", "old", "1", "new", "5"), write("a.go")}, Helpers{}, "not read"},
		"not a rename":                 {[]model.ToolCall{call("rename_file", "path", "a.go", "to", "b.go"), write("b.go")}, Helpers{}, "not read"},
		"a deletion says it is meant":  {[]model.ToolCall{call("delete_file", "path", "a.go"), write("a.go")}, Helpers{}, "Done."},
		"without tools it is shown":    {[]model.ToolCall{write("a.go")}, Helpers{NoTools: true}, shapes},
	} {
		work := withTools(c.calls...)
		work.Messages = []model.Message{told("go")}
		if got := Stage(w, work, c.helpers).Answers[len(c.calls)-1].Text; !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestAToolsTextIsNeitherEscapedTwiceNorElided(t *testing.T) {
	w := newWorkspace(t, map[string]string{"f.py": "pass\n# ... more code ...\n"})
	for _, c := range []struct {
		call    model.ToolCall
		isTaken bool
	}{
		{call("write_file", "path", "g.py", "content", `import os\nprint("it's")\n`), false},
		{call("write_file", "path", "g.md", "content", `It's here.\nIt's short.\nThat's all.`), false},
		{call("write_file", "path", "g.json", "content", `{"text":"a\nb\nc"}`), true},
		{call("write_file", "path", "g.sh", "content", `printf a\\nb\\n`+"\n"), true},
		{call("edit_file", "path", "f.py", "old", "pass", "new", `a = 1\nb = 2\nc = 3`), false},
		{call("edit_file", "path", "f.py", "old", "pass", "new", `print('a\nb\n')`), true},
		{call("edit_file", "path", "f.py", "old", "pass", "new", "a = 1\n# 其余代码不变"), false},
		{call("write_file", "path", "f.py", "content", "a = 1\n# ... more code ...\n"), true},
	} {
		if staged := Stage(w, withTools(c.call), Helpers{}); (len(staged.Draft.Changes) == 1) != c.isTaken {
			t.Errorf("%s gave %q", c.call.Arguments, staged.Answers[0].Text)
		}
	}
}
