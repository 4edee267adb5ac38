package main

import (
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func programOf(t *testing.T, files int) program {
	t.Helper()
	if _, err := osexec.LookPath("python3"); err != nil {
		t.Skip("needs python3")
	}
	p, err := newProgram(files)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// The limits are half of MetaGPT's tokens in docs/speed.md, but one file may send 32,000 characters.
func TestTeamtuiDeliversEachProgramWithinItsBudget(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "teamtui")
	if output, err := osexec.Command("go", "build", "-o", binary, "teamtui/cmd/teamtui").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for files, limit := range map[int]figures{
		1:  {calls: 5, sent: 8000, uncached: 8000},
		5:  {calls: 5, sent: 13900, uncached: 8800},
		20: {calls: 25, sent: 105000, uncached: 30000},
	} {
		got, err := measure(teamtui, binary, programOf(t, files), pace{})
		if err != nil {
			t.Fatal(err)
		}
		if got.calls != limit.calls || got.sent > limit.sent || got.uncached > limit.uncached {
			t.Errorf("%d files took %+v, want at most %+v", files, got, limit)
		}
	}
}

func TestAToolThatDeliversNothingGetsNoFigures(t *testing.T) {
	_, err := measure(teamtui, "true", programOf(t, 1), pace{})
	if err == nil || !strings.Contains(err.Error(), "was not delivered") || !strings.Contains(err.Error(), "no prompt shows passing tests") {
		t.Errorf("got %v", err)
	}
}

func TestDeliveredTestsMustPass(t *testing.T) {
	p, dir := programOf(t, 1), t.TempDir()
	source, _ := p.render("source", p.Modules[0])
	test, _ := p.render("test", p.Modules[0])
	for name, content := range map[string]string{"main.py": source + "FACTORS['km'] = 1.0\n", "test_main.py": test} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := p.verify(dir); err == nil || !strings.Contains(err.Error(), "tests fail") {
		t.Errorf("got %v", err)
	}
}
