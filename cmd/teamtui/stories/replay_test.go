package stories

import (
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"teamtui/internal/scripted"
)

type recordedTask struct {
	ID        string `json:"task_id"`
	Tests     []string
	Solutions []struct {
		Code   string
		Right  bool
		Passes []bool
	}
}

// TestReplayOfRecordedWork gives the table in docs/evidence.md. It takes some minutes, so it runs only when asked.
func TestReplayOfRecordedWork(t *testing.T) {
	var mutex sync.Mutex
	counts := map[string]int{}
	t.Run("tasks", func(t *testing.T) {
		for _, task := range recordedTasks(t, os.Getenv("TEAMTUI_TEST_RECORDED_WORK")) {
			number, _ := strconv.Atoi(strings.TrimPrefix(task.ID, "HumanEval/"))
			for i, solution := range task.Solutions {
				t.Run(fmt.Sprint(number, "-", i), func(t *testing.T) {
					result := replay(t, task, solution.Code)
					if (result == "red") != slices.Contains(solution.Passes, false) {
						t.Errorf("it is %s, but its tests are recorded as %v", result, solution.Passes)
					}
					mutex.Lock()
					defer mutex.Unlock()
					counts[fmt.Sprintf("odd: %t, right: %t, %s", number%2 == 1, solution.Right, result)]++
				})
			}
		}
	})
	for _, row := range slices.Sorted(maps.Keys(counts)) {
		t.Log(row, counts[row])
	}
}

func recordedTasks(t *testing.T, path string) (tasks []recordedTask) {
	if path == "" {
		t.Skip("needs TEAMTUI_TEST_RECORDED_WORK, the path of recorded-work.jsonl.gz")
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	for decoder := json.NewDecoder(unzipped); decoder.More(); {
		var task recordedTask
		if err := decoder.Decode(&task); err != nil {
			t.Fatal(err)
		}
		tasks = append(tasks, task)
	}
	return tasks
}

// replay follows a job up to its first red check, or to the end of its first proof.
func replay(t *testing.T, task recordedTask, code string) string {
	test := "import unittest\nfrom solution import *\n\n\nclass T(unittest.TestCase):\n"
	for i, assertion := range task.Tests {
		test += fmt.Sprintf("    def test_%d(self):\n        %s\n\n", i, strings.ReplaceAll(assertion, "\n", "\n        "))
	}
	whole := func(path, content string) string {
		return "`````text path=" + path + " literal\n" + content + "\n`````\n\n"
	}
	w := newWorld(t, scripted.Script{"code": says(whole("solution.py", code)), "tests": says(whole("test_solution.py", test) + check("python3 -m unittest test_solution"))})
	w.env = append(w.env, "TEAMTUI_COMMAND_TIMEOUT=15s")
	r := w.start("--gates", "none", "write the function")
	defer r.kill()
	for {
		switch e := r.await("output"); {
		case e.Kind == "check" && !e.OK:
			return "red"
		case e.Kind == "lint" && !e.OK:
			return "lint finding"
		case e.Kind == "proof":
			found := ""
			if !e.OK {
				found = "unproven"
			} else if !strings.HasSuffix(e.Summary, ": 0") {
				found = "warned"
			}
			return cmp.Or(found, "passed")
		}
	}
}
