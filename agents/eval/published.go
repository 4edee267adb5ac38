package eval

import (
	"bytes"
	"cmp"
	"compress/gzip"
	_ "embed" // for the Python programs
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"teamtui/agents/reply"
	"teamtui/internal/locale"
)

const (
	solutionFile    = "solution.py"
	functionTimeout = 30 * time.Second
)

//go:embed python/function_test.py
var functionTest string

// record has the fields of HumanEval, and those of MBPP in its original and its sanitized form.
type record struct {
	ID         json.RawMessage `json:"task_id"`
	Prompt     string          `json:"prompt"`
	EntryPoint string          `json:"entry_point"`
	Test       string          `json:"test"`

	Text    string   `json:"text"`
	Code    string   `json:"code"`
	Imports []string `json:"test_imports"`
	SetUp   string   `json:"test_setup_code"`
	Asserts []string `json:"test_list"`
}

func loadPublished(path string) ([]Task, error) {
	text, err := readPublished(path)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("[")) {
		_, _ = decoder.Token() // the bracket just seen
	}
	var tasks []Task
	seen := map[string]bool{}
	for decoder.More() {
		var r record
		if err := decoder.Decode(&r); err != nil {
			return nil, locale.Errorf("task %d is not the JSON of HumanEval or MBPP (%w); for tasks of your own, name their folder", len(tasks)+1, err)
		}
		task, err := r.task()
		if err != nil {
			return nil, locale.Errorf("task %d %w", len(tasks)+1, err)
		} else if seen[task.ID] {
			return nil, locale.Errorf("two tasks have the task_id %s; change or remove one", task.ID)
		}
		tasks, seen[task.ID] = append(tasks, task), true
	}
	if rest := string(bytes.TrimSpace(text[decoder.InputOffset():])); rest != "" && rest != "]" {
		return nil, locale.Errorf("the text after task %d is not a task; remove it", len(tasks))
	}
	return tasks, nil
}

func readPublished(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var source io.Reader = file
	if strings.EqualFold(filepath.Ext(path), ".gz") {
		if source, err = gzip.NewReader(file); err != nil {
			return nil, err
		}
	}
	return readText(source)
}

func (r record) task() (Task, error) {
	id, about := strings.Trim(string(r.ID), `"`), cmp.Or(r.Prompt, r.Text)
	_ = json.Unmarshal(r.ID, &id) // a number stays as it is written
	switch {
	case id == "":
		return Task{}, locale.Errorf("has no task_id")
	case r.Prompt != "" && r.EntryPoint != "" && r.Test != "":
		request := fmt.Sprintf("Write `%s` with this Python code, and complete the function `%s`.\n\n%s", solutionFile, r.EntryPoint, reply.Fence("python", strings.TrimSpace(r.Prompt)))
		return functionTask(id, request, hiddenTest{Given: r.Prompt, Names: []string{r.EntryPoint}, Test: r.Test + "\ncheck(" + r.EntryPoint + ")\n"}), nil
	case about != "" && len(r.Asserts) > 0:
		test := strings.Join(slices.Concat(r.Imports, []string{r.SetUp}, r.Asserts), "\n")
		names, signatures := called(r.Code, test)
		if len(names) == 0 {
			return Task{}, locale.Errorf("has a test_list that calls no function of its code")
		}
		request := fmt.Sprintf("%s\nPut it in `%s`, with this signature:\n\n%s", about, solutionFile, reply.Fence("python", strings.Join(signatures, "\n")))
		return functionTask(id, request, hiddenTest{Names: names, Test: borrowedImports(r.Code, test) + test}), nil
	}
	return Task{}, locale.Errorf("has neither HumanEval's prompt, entry_point and test, nor MBPP's prompt or text, code and test_list")
}

// called finds what a test uses of the published solution. A model could not guess these names, and is shown no assert.
func called(code, test string) (names, signatures []string) {
	definition := regexp.MustCompile(`(?m)^def +(\w+) *\([^)]*\)|^class +(\w+).*(?:\s+def +__init__ *\([^)]*\))?`)
	for _, match := range definition.FindAllStringSubmatch(strings.ReplaceAll(code, "\r", ""), -1) {
		name := match[1] + match[2]
		if regexp.MustCompile(`\b`+name+` *\(`).MatchString(test) && !slices.Contains(names, name) {
			names, signatures = append(names, name), append(signatures, strings.TrimRight(match[0], ": ")+":")
		}
	}
	return names, signatures
}

// borrowedImports gives a test the modules that it counts on the published solution to import.
func borrowedImports(code, test string) (imports string) {
	for _, match := range regexp.MustCompile(`(?m)^import +(\w+)`).FindAllStringSubmatch(code, -1) {
		if strings.Contains(test, match[1]+".") {
			imports += match[0] + "\n"
		}
	}
	return imports
}

// hiddenTest is what function_test.py reads.
type hiddenTest struct {
	Given string   `json:"given"` // code that both the solution and the test start from
	Names []string `json:"names"` // all that the test takes from the solution
	Test  string   `json:"test"`
}

func functionTask(id, request string, test hiddenTest) Task {
	encoded, _ := json.Marshal(test) // strings always encode
	return Task{
		ID: id, Request: strings.TrimSpace(request), Solution: solutionFile, Test: "python3 hidden_test.py", Timeout: functionTimeout,
		Hidden: []File{{"hidden_test.py", []byte(functionTest), 0o644}, {"hidden_test.json", encoded, 0o644}},
	}
}
