package main

import (
	"os"
	"path/filepath"
	"testing"

	"teamtui/internal/scripted"
)

func TestWhatAKillLeavesInTheTempFolderIsClearedAway(t *testing.T) {
	hangsOnOldCode := check("grep -q hello greet.sh || { touch started; sleep 600; }\nsh greet.sh | grep hello")
	w, temp := newWorld(t, scripted.Script{"tests": says(hangsOnOldCode, tests)}), t.TempDir()
	w.env = append(w.env, "TMPDIR="+temp)
	hasCopy := func() bool {
		marks, _ := filepath.Glob(filepath.Join(temp, "*", "copy", "started"))
		return len(marks) > 0
	}
	job := func() {
		w.write("greet.sh", "echo goodbye\n")
		w.unattended(0, "greet me")
	}
	w.write("greet.sh", "echo goodbye\n")
	hanging := w.start("--gates", "none", "greet me")
	w.eventually("a check runs on the old code", hasCopy)
	if job(); !hasCopy() {
		t.Fatal("a copy that is in use was removed")
	}
	hanging.kill()
	job()
	w.eventually("the temp folder is empty", func() bool {
		left, _ := os.ReadDir(temp)
		return len(left) == 0
	})
}
