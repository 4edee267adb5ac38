package staging

import (
	"strings"
	"testing"

	"teamtui/agents/model"
	"teamtui/exec/secret"
)

func TestAnEditLeavesTheInsideOfASecretAlone(t *testing.T) {
	const value = "pw-test-9f8a7b6c5d4e3f2a1b0c9d8e7f6a5b4c3d2e1f"
	const kept = value + "\r\n" + "pw-test-9f8a7b6c5d4e3f2a1b0c9d8e7f" + "\r\n"
	vault := secret.New([]string{value})
	w := newWorkspace(t, map[string]string{"f": "test secret\r\n" + kept})
	for old, want := range map[string]string{"test": "x secret\r\n" + kept, "secret": "test x\r\n" + kept} {
		staged := Stage(w, withTools(call("edit_file", "path", "f", "old", old, "new", "x", "replace_all", "true")), Helpers{Mask: vault.Mask, Reveal: vault.Reveal})
		if changes := staged.Draft.Changes; len(changes) != 1 || changes[0].After != want {
			t.Errorf("%q gave %+v, %+v", old, changes, staged.Answers)
		}
	}
}

func TestLineNumbersStayOutOfFiles(t *testing.T) {
	w := newWorkspace(t, map[string]string{"x.py": "A = 1\nB = 2\n", "list": "1\tone\n2\ttwo\n"})
	write := func(path, content string) model.ToolCall { return call("write_file", "path", path, "content", content) }
	for _, c := range []struct {
		call    model.ToolCall
		isTaken bool
	}{
		{call("edit_file", "path", "x.py", "old", "A = 1\nB = 2", "new", "1\tA = 10\n2\tB = 2"), false},
		{call("apply_patch", "input", updateX("-A = 1\n+1\tA = 10\n+2\tC = 3\n")), false},
		{write("y.go", "     9\tfunc f() {\r\n    10\t\treturn\r\n"), false},
		{write("y.TSV", "1\tAda\n2\tBo\n"), true},
		{write("y.txt", "id\tname\n1\tAda\n2\tBo\n"), true},
		{write("y.sql", "1\tAda\t36\n2\tBo\t41\n"), true},
		{write("codes", "200\tOK\n404\tNot Found\n"), true},
		{call("edit_file", "path", "list", "old", "two", "new", "two\n3\tthree\n4\tfour"), true},
	} {
		work := withTools(c.call)
		work.Messages = []model.Message{told("go")}
		staged := Stage(w, work, Helpers{})
		if got := staged.Answers[0].Text; (len(staged.Draft.Changes) == 1) != c.isTaken || strings.Contains(got, "line numbers") == c.isTaken {
			t.Errorf("%s gave %q", c.call.Arguments, got)
		}
	}
}
