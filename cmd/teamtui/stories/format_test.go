package stories

import (
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"teamtui/internal/scripted"
)

// The stored session has an edited spec, shared-out tasks, a tool call, a rejection, a
// failure and its fix, and a rewind from acceptance. Never write it again: add one for each new format.
func TestASessionOfFormatOneOpensWholeAndGoesOn(t *testing.T) {
	w := newWorld(t, scripted.Script{"review": says("## Verdict\npass\n## Findings\nAs good as then.")})
	sessions := filepath.Join(w.home, "data", "sessions")
	packed, err := os.Open("testdata/format-1.db.gz")
	if err != nil {
		t.Fatal(err)
	}
	defer packed.Close()
	unpacked, err := gzip.NewReader(packed)
	if err != nil {
		t.Fatal(err)
	}
	data, err := io.ReadAll(unpacked)
	if err := errors.Join(err, os.MkdirAll(sessions, 0o700), os.WriteFile(filepath.Join(sessions, "stored.db"), data, 0o600)); err != nil {
		t.Fatal(err)
	}
	for path, content := range map[string]string{"greet.sh": "echo hello\n", "part2.txt": "part\n", "test_greet.sh": "sh greet.sh | grep hello\n"} {
		w.write(path, content)
	}

	export, _ := w.plain("", "sessions", "export", "stored")
	contains(t, export, "问候 me", "it is very brief", "list_files", "be kinder", "echo goodbye", "0 of 1 check passed", "Rewound.")
	timeline, _ := w.plain("", "rewind", "stored")
	contains(t, timeline, "code.T2", "the end of this branch: accepted")

	r := w.start("--resume", "stored", "-C", w.dir)
	r.approve("check", "review", "tests", "check") // QA is asked for the test that AC2 lacks
	contains(t, r.gate("accept").Text, "**AC1** passed", "it is very brief", "As good as then.")
	r.ends(1)
	contains(t, w.called("review", 1)[0].Last(), "问候 me", "echo hello")
}
