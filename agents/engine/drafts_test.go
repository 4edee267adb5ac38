package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"teamtui/agents/engine"
)

func TestALongFileIsNotStoredWholeWithEachEdit(t *testing.T) {
	var long strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&long, "old%d = 1\n", i)
	}
	p, want := newPlayer(t), long.String()
	p.disk.put("long.py", want)
	p.play("team default\nsay @engineer rename some")
	stored := func() (size int) {
		for _, event := range p.log {
			_, data, err := engine.Encode(event)
			p.must(err)
			size += len(data)
		}
		return size
	}
	edit := func(line int) {
		old, next := fmt.Sprintf("old%d =", line), fmt.Sprintf("# renamed\nnew%d =", line)
		p.must(p.input("tools code", fmt.Sprintf(`edit_file {"path": "long.py", "old": %q, "new": %q}`, old, next)))
		want = strings.Replace(want, old, next, 1)
	}
	edit(7)
	before := stored()
	for _, line := range []int{0, 150, 5000, 9999} {
		edit(line)
	}
	if grown := stored() - before; grown > len(want)/2 {
		t.Errorf("four small edits of %d bytes took %d in the log", len(want), grown)
	}
	p.play("resume\nreply code\n| Done.\napprove code")
	if p.disk.files()["long.py"] != want {
		t.Error("the file does not hold the edits")
	}
}
