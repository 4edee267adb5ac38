package stories

import (
	"strings"
	"testing"

	"teamtui/exec/workspace"
)

func TestMemoryCommandAddsEditsAndForgets(t *testing.T) {
	w := newWorld(t, nil)
	for _, step := range []struct {
		args, want string
		status     int
	}{
		{"", "No lessons found", 0},
		{"add --role engineer Keep money in cents", "Kept", 0},
		{"add --scope user 注释用中文\x1b[2J", "注释用中文␛[2J", 0},
		{"MONEY", "1  engineer (" + workspace.RealPath(w.dir) + ", 2): Keep money in cents\n", 0},
		{"中文 --json", `"role":"","project":"","importance":2`, 0},
		{"edit 1 --role all --scope user --importance 3", "1  all (user, 3): Keep money in cents", 0},
		{"edit 1 Keep money in pence", "1  all (user, 3): Keep money in pence", 0},
		{"edit 1", "give the new text", 2},
		{"edit 1 --importance 0", "give 1, 2 or 3", 2},
		{"edit 1 --scope world", "give project or user", 2},
		{"edit one text", "not a lesson's number", 2},
		{"forget 1 9", "no lesson 9", 2},
		{"forget 1 2 1", "Forgot 2", 0},
		{"", "No lessons found", 0},
	} {
		if output, status := w.plain("", strings.Fields("memory "+step.args)...); status != step.status || !strings.Contains(output, step.want) {
			t.Fatalf("memory %s exits %d with %q, want %d with %q", step.args, status, output, step.status, step.want)
		}
	}
}
