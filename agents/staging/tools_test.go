package staging

import (
	"fmt"
	"strings"
	"testing"

	"teamtui/agents/model"
)

func rawCall(name, arguments string) model.ToolCall {
	return model.ToolCall{ID: name, Name: name, Arguments: arguments}
}

func TestWhatTheReadingToolsAnswer(t *testing.T) {
	w := newWorkspace(t, map[string]string{
		"a.txt": "\ufeffone\r\ntwo\r\nthree\r\nfour\r\nfive\r\nsix\r\n", "src/b.go": "\tTwo\n", "src/deep/c.ts": "two\n", "empty": "",
		"gbk.c": "// \xbc\xdb\xb8\xf1 rate\n", "west.c": "// g\xe9n\xe9r\xe9 rate\n", "wide.c": "\xff\xfer\x00a\x00t\x00e\x00\n\x00",
		"sjis.py": "# coding: shift_jis\n# \x93\xfa\x96\x7b\n", "blob": "rate\x00\x01", "min.js": strings.Repeat("x;", 5000) + "needle" + strings.Repeat("y;", 5000),
	})
	for _, c := range [][3]string{
		{"read_file", `{"path":"a.txt","start_line":2,"end_line":3}`, "2\ttwo\n3\tthree\n[The file has 6 lines; go on with start_line=4.]"},
		{"read_file", `{"file_path":"a.txt","offset":"1","limit":1}`, "1\tone\n[The file has 6 lines; go on with start_line=2.]"},
		{"read_file", `{"filePath":"a.txt","view_range":[5,-1],"explanation":"to see"}`, "5\tfive\n6\tsix\n"},
		{"read_file", `{"path":"a.txt","line":-1,"end_line":null}`, "6\tsix\n"},
		{"read_file", `{"path":"a.txt","start_line":9}`, "[The file has 6 lines.]"},
		{"read_file", `{"path":"empty"}`, "[The file has 0 lines.]"},
		{"read_file", `{"path":"a.txt","start_line":3,"end_line":2}`, "Error: end_line 2 is before start_line 3"},
		{"read_file", `{"path":"a.txt","file":"empty"}`, "Error: the arguments file and path mean the same and differ; give only one"},
		{"read_file", `{"path":"gbk.c"}`, "1\t// 价格 rate\n\n[Read as GB18030. Only a command can change this file.]"},
		{"read_file", `{"path":"blob"}`, "Error: blob is not UTF-8 text; work on it with a command"},
		{"read_file", `{}`, "Error: the argument path is missing"},
		{"search", `{"pattern":"rate"}`, "gbk.c:1: // 价格 rate\nwest.c:1: // généré rate\nwide.c:1: rate"},
		{"search", `{"query":"价格|日本"}`, "gbk.c:1: // 价格 rate\nsjis.py:2: # 日本"},
		{"search", `{"pattern":"one|two|six","path":"a.txt","context":1}`, "a.txt:1: one\na.txt:2: two\na.txt-3- three\n--\na.txt-5- five\na.txt:6: six"},
		{"search", `{"pattern":"two","-i":"True","include":"*.{go,ts}"}`, "src/b.go:1: \tTwo\nsrc/deep/c.ts:1: two"},
		{"search", `{"pattern":"^t","offset":1,"limit":1}`, "a.txt:3: three\n[There are more; narrow the search, or go on with offset=2.]"},
		{"search", `{"pattern":"needle"}`, "min.js:1: …" + strings.Repeat("x;", 40) + "needle" + strings.Repeat("y;", 77) + "…"},
		{"search", `{"pattern":"two","path":"nowhere"}`, "There are no such files to search; list_files shows what there is."},
		{"list_files", `{"pattern":"src/**/*.ts"}`, "src/deep/c.ts"},
		{"delete_file", `{"path":"a.txt","dry_run":true}`, `Error: the tool has no argument "dry_run", so nothing was done; it takes: path`},
	} {
		staged := Stage(w, withTools(rawCall(c[0], c[1])), Helpers{})
		if got := staged.Answers[0].Text; got != c[2] || len(staged.Draft.Changes) > 0 {
			t.Errorf("%s %s gave %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestALongFileIsReadInPagesThatLeaveNothingOut(t *testing.T) {
	w := newWorkspace(t, map[string]string{"f": strings.Repeat("a line of some length\n", 5000)})
	lines := 0
	for next, pages := 1, 0; next > 0 && pages < 5; pages++ {
		page := Stage(w, withTools(call("read_file", "path", "f", "start_line", fmt.Sprint(next))), Helpers{}).Answers[0].Text
		lines, next = lines+strings.Count(page, "a line"), 0
		_, _ = fmt.Sscanf(page[strings.LastIndexAny(page, "=\n")+1:], "%d", &next)
	}
	if lines != 5000 {
		t.Errorf("read %d lines", lines)
	}
}

func TestACommandIsUnderstoodInOtherForms(t *testing.T) {
	for arguments, want := range map[string]string{
		`{"cmd":"ls","description":"look"}`:      "ls",
		`{"command":["bash","-lc","ls | wc"]}`:   "ls | wc",
		`{"command":["grep","-n","a b"]}`:        "grep -n 'a b'",
		`{"command":"make","workdir":"my part"}`: "cd -- 'my part' || exit\nmake",
	} {
		if got := Stage(newWorkspace(t, nil), withTools(rawCall("run", arguments)), Helpers{}); got.Run.Script != want {
			t.Errorf("%s gave %q, %v", arguments, got.Run.Script, got.Answers)
		}
	}
}

func TestAnEditCanReplaceEveryOccurrence(t *testing.T) {
	w := newWorkspace(t, map[string]string{"f": "old\r\nx = old\r\nold"})
	staged := Stage(w, withTools(
		call("edit_file", "path", "f", "old", "old", "new", "$1"),
		rawCall("edit_file", `{"file_path":"f","old_string":"old\n","new_string":"$1\n","replace_all":true}`),
	), Helpers{})
	if !strings.Contains(staged.Answers[0].Text, "set replace_all") || staged.Answers[1].Text != "Done, in 3 places." || staged.Draft.Changes[0].After != "$1\r\nx = $1\r\n$1" {
		t.Errorf("got %+v", staged)
	}
}

func TestAFailedEditOfALongLineShowsOnlyTheLikelyPart(t *testing.T) {
	w := newWorkspace(t, map[string]string{"f.css": strings.Repeat("a{top:0}", 9000) + ".menu{color:red}" + strings.Repeat("b{top:0}", 9000)})
	for old, want := range map[string]string{".menu{color: red}": ".menu{color:red}", "top:0": "more than once"} {
		if got := Stage(w, withTools(call("edit_file", "path", "f.css", "old", old, "new", "x")), Helpers{}).Answers[0].Text; len(got) > 500 || !strings.Contains(got, want) {
			t.Errorf("%q gave %d bytes: %.500s", old, len(got), got)
		}
	}
}

func TestAPatchIsStagedWholeOrNotAtAll(t *testing.T) {
	w := newWorkspace(t, map[string]string{"a.py": "x = 1\r\ny = 2\r\n", "old.py": "gone\n"})
	const text = "*** Begin Patch\n*** Add File: new.py\n+z = 3\n*** Delete File: old.py\n*** Update File: a.py\n*** Move to: b.py\n@@\n x = 1\n-y = 2\n+y = 4\n*** End Patch"
	for _, patching := range []model.ToolCall{call("apply_patch", "input", text), call("run", "command", "apply_patch <<'EOF'\n"+text+"\nEOF")} {
		var got []string
		for _, change := range Stage(w, withTools(patching), Helpers{}).Draft.Changes {
			got = append(got, change.Path+":"+change.After)
		}
		if want := "new.py:z = 3\n old.py: a.py: b.py:x = 1\r\ny = 4\r\n"; strings.Join(got, " ") != want {
			t.Errorf("%s gave %q", patching.Name, got)
		}
	}
	staged := Stage(w, withTools(call("apply_patch", "patch", strings.Replace(text, "-y = 2", "-y = 9", 1))), Helpers{})
	if len(staged.Draft.Changes) > 0 || !strings.Contains(staged.Answers[0].Text, "y = 2") {
		t.Errorf("got %+v", staged)
	}
	work := withTools(call("apply_patch", "input", text))
	work.Tools = []string{"read_file"}
	if staged := Stage(w, work, Helpers{}); len(staged.Draft.Changes) > 0 {
		t.Errorf("a role that cannot edit staged %+v", staged.Draft.Changes)
	}
}
