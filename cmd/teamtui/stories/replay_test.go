package stories

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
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

// ending is how a replayed job comes out.
type ending string

const (
	endsRed      ending = "red"
	endsUnproven ending = "unproven"
	endsWithGap  ending = "green with a gap"
	endsClean    ending = "green"
)

// replayRow is a row of the table. Breaks are chosen on the even tasks, so only the odd ones measure the choice.
type replayRow struct{ tasks, solutions string }

// TestReplayOfRecordedWork gives the table in docs/evidence.md. It takes some minutes, so it runs only when asked.
func TestReplayOfRecordedWork(t *testing.T) {
	tasks := recordedTasks(t, os.Getenv("TEAMTUI_TEST_RECORDED_WORK"))
	needsPython(t)
	var mutex sync.Mutex
	endings := map[replayRow][]ending{}
	t.Cleanup(func() { t.Log("\n" + replayTable(endings)) }) // after the subtests, which are parallel
	for _, task := range tasks {
		number, err := strconv.Atoi(strings.TrimPrefix(task.ID, "HumanEval/"))
		if err != nil {
			t.Fatal(err)
		}
		for i, solution := range task.Solutions {
			row := replayRow{[]string{"even", "odd"}[number%2], "wrong"}
			if solution.Right {
				row.solutions = "right"
			}
			t.Run(fmt.Sprint(row.tasks, "-", number, "-", i), func(t *testing.T) {
				got, last := replay(t, task, solution.Code)
				t.Logf("%s, %s: %s", row.solutions, got, last.Summary)
				if got == endsUnproven {
					t.Log(last.Text)
				}
				if (got == endsRed) != slices.Contains(solution.Passes, false) {
					t.Errorf("it is %s, but its tests are recorded as %v", got, solution.Passes)
				}
				mutex.Lock()
				defer mutex.Unlock()
				endings[row] = append(endings[row], got)
			})
		}
	}
}

func replayTable(endings map[replayRow][]ending) string {
	table := "| Tasks | Solutions | Red | Green | Green, unproven | Green, with a gap | Green with a warning |\n" + strings.Repeat("| --- ", 7) + "|\n"
	for _, row := range []replayRow{{"even", "right"}, {"even", "wrong"}, {"odd", "right"}, {"odd", "wrong"}} {
		count := map[ending]int{}
		for _, e := range endings[row] {
			count[e]++
		}
		green, warned := len(endings[row])-count[endsRed], count[endsUnproven]+count[endsWithGap]
		table += fmt.Sprintf("| %s | %s | %d | %d | %d | %d | %d (%.0f%%) |\n", row.tasks, row.solutions,
			count[endsRed], green, count[endsUnproven], count[endsWithGap], warned, 100*float64(warned)/float64(max(green, 1)))
	}
	return table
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
func replay(t *testing.T, task recordedTask, code string) (ending, event) {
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
		case (e.Kind == "check" || e.Kind == "lint") && !e.OK:
			return endsRed, e
		case e.Kind != "proof":
		case !e.OK:
			return endsUnproven, e
		case strings.HasSuffix(e.Summary, "the tests miss: 0"):
			return endsClean, e
		default:
			return endsWithGap, e
		}
	}
}
