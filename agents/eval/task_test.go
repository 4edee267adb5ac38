package eval

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
)

// saved writes pairs of path and content, and returns the first part of the first path.
func saved(t *testing.T, files ...string) string {
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		if os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, []byte(files[i+1]), 0o644) != nil {
			t.Fatal("cannot write", path)
		}
	}
	return filepath.Join(dir, strings.Split(files[0], "/")[0])
}

const originalMBPP = `{"text": "Find the height.", "task_id": 927, "test_setup_code": "root = Node(1)\r\n", "test_list": ["assert height(root) == 1"],` +
	`"code": "class Node: \r\n\tdef __init__(self, data): \r\n\t\tself.left = None\r\ndef helper(x):\r\n\treturn 1\r\ndef height(node) : \r\n\treturn helper(node)"}`

func TestMBPPShowsOnlyTheSignaturesThatItsTestsUse(t *testing.T) {
	tasks, err := Load(saved(t, "mbpp.jsonl", "\ufeff"+originalMBPP+"\r\n\r\n"))
	want := "Find the height.\nPut it in `solution.py`, with this signature:\n\n```python\nclass Node: \n\tdef __init__(self, data):\ndef height(node):\n```"
	if err != nil || len(tasks) != 1 || tasks[0].ID != "927" || tasks[0].Request != want {
		t.Errorf("got %+v, %v", tasks, err)
	}
}

func TestAFolderReadsTheSameHoweverItWasSaved(t *testing.T) {
	want := []Task{{
		ID: "a", Request: "Greet.\nBe polite.", Test: "sh check.sh", Timeout: 90 * time.Second,
		Files: []File{{"src/x", []byte("x"), 0o644}}, Hidden: []File{{"check.sh", []byte("y"), 0o644}},
	}}
	for _, files := range [][]string{
		{"t/a/task.yaml", "request: |\n  Greet.\n  Be polite.\ntest: sh check.sh\ntimeout: 90s\n", "t/a/files/src/x", "x", "t/a/hidden/check.sh", "y", "t/README.md", "", "t/.git/x", ""},
		{"a/Task.YAML", "\ufeffRequest: |\r\n  Greet.\r\n  Be polite.\r\n\r\nTEST: sh check.sh \r\ntimeout: 90S", "a/Files/src/x", "x", "a/Hidden/check.sh", "y"},
	} {
		tasks, err := Load(saved(t, files...))
		if err != nil {
			t.Fatal(err)
		}
		if tasks[0].Sources = nil; !reflect.DeepEqual(tasks, want) {
			t.Errorf("%s: got %+v", files[0], tasks)
		}
	}
}

func TestBadTasksAreRefusedWithTheCause(t *testing.T) {
	for want, files := range map[string][]string{
		"has no tasks":            {"t.jsonl", "\n"},
		"task 2 is not the JSON":  {"t.jsonl", originalMBPP + "\n" + originalMBPP[:50]},
		"task 1 has neither":      {"t.json", `[{"task_id": 1, "prompt": "x"}]`},
		"two tasks have":          {"t.jsonl", originalMBPP + "\n" + originalMBPP},
		"text after task 1":       {"t.json", "[" + originalMBPP + "] []"},
		"invalid header":          {"t.jsonl.gz", originalMBPP},
		"b: it has no task.yaml":  {"t/a/task.yaml", "request: x\ntest: y", "t/b/task.yml", ""},
		`"tests" is unknown`:      {"t/a/task.yaml", "request: x\ntests: y"},
		"give both":               {"t/a/task.yaml", "request: x"},
		`timeout is "soon"`:       {"t/a/task.yaml", "request: x\ntest: y\ntimeout: soon"},
		"with its text indented ": {"t/a/task.yaml", "request: do this: x\ntest: y"},
	} {
		if _, err := Load(saved(t, files...)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// The intervals are those of Newcombe (1998), table I.
func TestWilsonInterval(t *testing.T) {
	for want, s := range map[string]Score{"0.2553 0.3662": {Passed: 81, Total: 263}, "0.0000 0.1611": {Total: 20}, "0.0061 0.1718": {Passed: 1, Total: 29}} {
		if _, low, high := s.Rate(); fmt.Sprintf("%.4f %.4f", low, high) != want {
			t.Errorf("%d of %d: got %f to %f, want %s", s.Passed, s.Total, low, high, want)
		}
	}
}
