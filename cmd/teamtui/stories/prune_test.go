package stories

import (
	"os"
	"path/filepath"
	"testing"

	"teamtui/internal/scripted"
)

func (w *world) checkpointed() string {
	packs, _ := filepath.Glob(filepath.Join(w.home, "data", "checkpoints", "*", "content"))
	if len(packs) == 0 {
		return absent
	}
	data, _ := os.ReadFile(packs[0])
	return string(data)
}

func TestDeletingASessionFreesOnlyWhatNoOtherNeeds(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": says(command("echo made by $(cat data.txt) > data.txt"))})
	session := func(data string) string {
		w.write("data.txt", data)
		return w.unattended(1, "@engineer go").events[0].ID
	}
	deletes := func(id string) {
		output, _ := w.plain("", "sessions", "delete", id)
		contains(t, output, "Deleted")
	}
	first, second, third := session("the first"), session("the second"), session("the third")
	w.rewind("code") // what its command made is now only on a branch that was left

	deletes(first)
	lacks(t, w.checkpointed(), "the first")
	contains(t, w.checkpointed(), "made by the second")

	open := w.start("--resume", third)
	open.gate("code")
	deletes(second)
	contains(t, w.checkpointed(), "made by the second")
	open.ends(3)
	lacks(t, w.checkpointed(), "the second")

	w.rewind("")
	w.holds("data.txt", "made by the third\n")
	w.rewind("code")
	w.holds("data.txt", "the third")
	deletes(third)
	same(t, []string{w.checkpointed()}, absent)
}
