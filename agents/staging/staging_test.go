package staging

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/model"
	"teamtui/agents/tool"
	"teamtui/exec/patch"
	"teamtui/exec/workspace"
)

func newWorkspace(t testing.TB, files map[string]string) *workspace.Workspace {
	t.Helper()
	w, err := workspace.Open(t.TempDir())
	for path, content := range files {
		path = filepath.Join(w.Dir(), path)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644))
	}
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// call takes a tool's name, then names and values of arguments.
func call(name string, pairs ...string) model.ToolCall {
	arguments := map[string]string{}
	for i := 0; i < len(pairs); i += 2 {
		arguments[pairs[i]] = pairs[i+1]
	}
	data, _ := json.Marshal(arguments)
	return model.ToolCall{ID: name, Name: name, Arguments: string(data)}
}

func withTools(calls ...model.ToolCall) engine.Stage {
	return engine.Stage{Blocks: true, Calls: calls, Known: map[string]string{}, Tools: tool.Names()}
}

func TestAnEditChangesOnlyWhatItQuotes(t *testing.T) {
	for name, c := range map[string]struct{ content, old, replacement, want string }{
		"CRLF file":        {"a\r\nb\r\nc\r\n", "a\nb\n", "x\ny\n", "x\r\ny\r\nc\r\n"},
		"CRLF quote":       {"a\nb\nc\n", "a\r\nb", "x", "x\nc\n"},
		"mixed ends":       {"a\nb\r\nc\n", "c", "x", "a\nb\r\nx\n"},
		"byte order mark":  {"\ufeffa\n", "a", "x", "\ufeffx\n"},
		"no final newline": {"a\nb", "b\n", "x\n", "a\nx"},
		"regexp letters":   {"f(a.*b)\n", "(a.*b)", "($1)", "f($1)\n"},
	} {
		staged := Stage(newWorkspace(t, map[string]string{"f": c.content}), withTools(call("edit_file", "path", "f", "old", c.old, "new", c.replacement)), Helpers{})
		if changes := staged.Draft.Changes; len(changes) != 1 || changes[0].After != c.want {
			t.Errorf("%s: got %+v, %+v; want %q", name, changes, staged.Answers, c.want)
		}
	}
}

func TestAnEditThatMissesGoesBackWithTheNearestLines(t *testing.T) {
	w := newWorkspace(t, map[string]string{"f.py": strings.Repeat("pass\n", 50) + "def f():\n    return total + 1\n"})
	for old, want := range map[string]string{"return total + 2": "    return total + 1", "return total + 1": "    return total + 1", "pass": "lines 1 and 2"} {
		staged := Stage(w, engine.Stage{Blocks: true, Text: "f.py\n```\n<<<<<<< SEARCH\n" + old + "\n=======\nx\n>>>>>>> REPLACE\n```"}, Helpers{})
		if len(staged.Draft.Changes) > 0 || !strings.Contains(strings.Join(staged.Problems, ""), want) {
			t.Errorf("%q gave %+v, want a problem with %q", old, staged, want)
		}
	}
}

func TestAWholeFileKeepsWhatChangedSinceTheRoleSawIt(t *testing.T) {
	w := newWorkspace(t, map[string]string{"f": "1\n2\n3\nmine\n"})
	stage := func(content string) engine.Staged {
		return Stage(w, engine.Stage{Blocks: true, Text: "```text path=f\n" + content + "```", Known: map[string]string{"f": "1\n2\n3\n4\n"}}, Helpers{})
	}
	if draft := stage("one\n2\n3\n4\n").Draft; len(draft.Changes) != 1 || draft.Changes[0].After != "one\n2\n3\nmine\n" || !draft.Edited {
		t.Errorf("got %+v", draft)
	}
	if staged := stage("1\n2\n3\nfour\n"); len(staged.Draft.Changes) > 0 || !strings.Contains(strings.Join(staged.Problems, ""), "mine") {
		t.Errorf("got %+v", staged)
	}
}

func TestToolsSeeTheRolesOwnChangesAndNotWhatIsHiddenFromIt(t *testing.T) {
	w := newWorkspace(t, map[string]string{"old.py": "value = 'new'\n", "made.py": "value = 1\n", ".gitignore": "out", "out": "value"})
	work := withTools(call("write_file", "path", "mine.py", "content", "value = 2\n"), call("search", "pattern", "val.e"), call("list_files"),
		call("read_file", "path", "made.py"), call("write_file", "path", "old.py"), call("delete_everything"), model.ToolCall{Name: "search", Arguments: "{"})
	work.Beneath = []patch.Change{{Path: "old.py", After: "value = 'old'\n"}, {Path: "made.py", Deleted: true}}
	answers := Stage(w, work, Helpers{}).Answers
	for i, want := range []string{"Done.", "mine.py:1: value = 2\nold.py:1: value = 'old'", ".gitignore\nmine.py\nold.py"} {
		if answers[i].Text != want {
			t.Errorf("%s gave %q, want %q", work.Calls[i].Name, answers[i].Text, want)
		}
	}
	for i, want := range []string{"does not exist", "content is missing", "no tool called", "not the JSON"} {
		if got := answers[3+i].Text; !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestASurveyIsBoundedAndShowsWhatTheRequestNames(t *testing.T) {
	files := map[string]string{"AGENTS.md": "Use tabs.\n", "README.md": "Helo\n", "src/app.py": "app\n", "src/other.py": "unasked\n", "说明.txt": "你好\n"}
	for i := range 900 {
		files[fmt.Sprintf("vendor/package%d/file.go", i)] = ""
	}
	overview := Survey(newWorkspace(t, files), engine.Survey{Request: "修改readme和app.py，还有说明.txt"}, brief.Surroundings{}).Overview
	text := overview.Text + overview.Named
	for _, want := range []string{"Use tabs.", "Helo", "app\n", "你好", "vendor/ (900 files)"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%s", want, text)
		}
	}
	if strings.Contains(text, "unasked") || len(text) > 2*maxMapBytes {
		t.Errorf("the overview says too much:\n%s", text)
	}
}
