package stories

import (
	"strings"
	"testing"
)

func TestToolsCommandAddsRanksAndRemoves(t *testing.T) {
	needsPython(t)
	w := newWorld(t, nil)
	w.write("money.py", "def to_cents(price):\n    'Convert a price\\x1b[2J.'\ndef share(bill): pass\n")
	w.write("a:b.sh", "# Count rows.\nwc -l\n")
	for _, step := range []struct {
		args, want string
		status     int
	}{
		{"", "No tools found", 0},
		{"add money.py", "no description for share", 2},
		{"add absent.py", "no such file", 2},
		{"add .", "not a file", 2},
		{"add money.py:to_cents", "money.py  to_cents(price)\n    Convert a price␛[2J.\n", 0},
		{"add money.py --description 分摊账单", "--replace", 2},
		{"add money.py:to_cents,share --description 分摊账单 --replace", "share(bill)", 0},
		{"add a:b.sh", "bash toolbox/a_b.sh", 0},
		{"账单 --json", `{"name":"share","file":"money.py","signature":"share(bill)","description":"分摊账单"}`, 0},
		{"weather", "No tools found", 0},
		{"remove share", "Removed share", 0},
		{"remove share", "no tool", 2},
		{"", "to_cents(price)", 0},
	} {
		output, status := w.plain("", strings.Fields("tools "+step.args)...)
		if contains(t, output, step.want); status != step.status {
			t.Fatalf("tools %s exits %d, want %d", step.args, status, step.status)
		}
	}
}
