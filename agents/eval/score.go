package eval

import (
	"context"
	"crypto/rand"
	_ "embed" // for the Python programs
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"teamtui/agents/staging"
	"teamtui/exec/harness"
	"teamtui/exec/sandbox"
	"teamtui/exec/script"
	"teamtui/exec/terminal"
	"teamtui/exec/verdict"
	"teamtui/internal/phrase"
)

const maxWhy = 200

//go:embed python/guard.py
var guard string

// guardOrders is the argument of guard.py.
type guardOrders struct {
	Added  []string `json:"added"`
	Script string   `json:"script"`
	Hidden []string `json:"hidden"`
	Proof  string   `json:"proof"`
}

// score runs the hidden test, and returns why it failed or "". An error means that it could not be run.
func (s *site) score(ctx context.Context, task Task) (why string, err error) {
	orders := guardOrders{Added: s.addedModules(task), Script: pythonScript(task.Test), Proof: rand.Text()}
	for _, file := range task.Hidden {
		orders.Hidden = append(orders.Hidden, file.Path)
	}
	if err := s.place(task.Hidden); err != nil {
		return "", err
	}
	encoded, _ := json.Marshal(orders) // strings always encode
	command, guarded := task.Test, fmt.Sprintf("python3 -c %s %s", script.Quote(guard), script.Quote(string(encoded)))
	if orders.Script != "" {
		command = guarded
	} else if len(orders.Added) > 0 {
		command = guarded + "\n" + task.Test
	}
	result, judged, err := s.runTest(ctx, command, task)
	if err != nil {
		return "", err
	}
	output, proven := strings.ReplaceAll(result.Text, orders.Proof, ""), strings.Contains(result.Text, orders.Proof)
	switch {
	case result.TimedOut:
		return fmt.Sprintf("the test took over %s", task.Timeout), nil
	case result.ExitCode != 0:
		return lastLine(fmt.Sprintf("exit status %d\n%s", result.ExitCode, output)), nil
	case orders.Script != "" && !proven:
		return "the solution ended the test early", nil
	case judged.Status != verdict.Passed:
		return judged.Why, nil
	case !strings.Contains(output, task.Prints):
		return fmt.Sprintf("the test did not print %q", task.Prints), nil
	}
	return "", nil
}

// runTest runs a hidden test as a check, but for a function's, which is known to decide whatever the solution prints.
func (s *site) runTest(ctx context.Context, command string, task Task) (terminal.Result, verdict.Verdict, error) {
	if task.Solution != "" {
		result, err := s.run(ctx, command, task.Timeout)
		return result, verdict.Verdict{Status: verdict.Passed}, err
	}
	check := harness.Check{Script: command, Read: staging.Reader(s.workspace), List: func(string) []string { return nil }, Mask: strings.Clone}
	for _, file := range task.Hidden {
		check.Kept = append(check.Kept, file.Path)
	}
	h, err := harness.New(check)
	if err != nil {
		return terminal.Result{}, verdict.Verdict{}, err
	}
	defer h.Close()
	result, err := s.runSpec(ctx, h.Instrument(sandbox.Spec{}), task.Timeout)
	return result, h.Verdict(harness.Ending{ExitCode: result.ExitCode, TimedOut: result.TimedOut, Output: result.Text}), err
}

// pythonScript gives the file that a command runs, if that is all that it does.
func pythonScript(command string) string {
	if match := regexp.MustCompile(`^python3? +([\w./-]+\.py)$`).FindStringSubmatch(command); match != nil {
		return match[1]
	}
	return ""
}

// addedModules lists the top-level Python modules and packages that the task neither has nor asks for.
func (s *site) addedModules(task Task) (added []string) {
	known := regexp.MustCompile(`[\w.]+\.py\b|\w+/`).FindAllString(task.Request, -1)
	for _, file := range slices.Concat(task.Files, task.Hidden) {
		known = append(known, strings.SplitAfter(file.Path, "/")[0])
	}
	entries, _ := os.ReadDir(s.workspace.Dir()) // a workspace that cannot be read fails its test
	for _, entry := range entries {
		name := entry.Name()
		_, noPackage := os.Stat(filepath.Join(s.workspace.Dir(), name, "__init__.py"))
		isModule := noPackage == nil || slices.Contains([]string{".py", ".pyc", ".so"}, filepath.Ext(name))
		if isModule && name[0] != '.' && !slices.Contains(known, name) && !slices.Contains(known, name+"/") {
			added = append(added, name)
		}
	}
	return added
}

func lastLine(text string) string {
	return phrase.Clip(phrase.LastLine(text), maxWhy)
}
