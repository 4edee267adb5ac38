package reply

import (
	"slices"
	"strings"

	"teamtui/internal/lazy"
)

// Task is one item of a task list.
type Task struct {
	ID, Text     string
	Files, Needs []string
}

var (
	taskItem  = lazy.Regexp(`(?i)^\s*(?:[-*+]|\d+[.、)]|#+)?\s*(?:\[[ x]\]\s*)?[*_\x60]*T-?(\d+)[*_\x60]*\s*[:：.)–—-][*_]*\s*(.*)`)
	taskID    = lazy.Regexp(`(?i)\bT-?(\d+)\b`)
	taskFiles = lazy.Regexp(`(?i)(?:\bfiles?|文件)[*_]*\s*[:：][*_]*([^;；)）\n]*)`)
	taskNeeds = lazy.Regexp(`(?i)(?:\bneeds?|\bdepends(?: on)?|依赖)[*_]*\s*[:：]([^;；)）\n]*)`)
)

// Tasks reads "- T1: … (files: a.py, b.py; needs: T2)". Lines below an item belong to it, and so do items such as T1.2.
func Tasks(section string) []Task {
	var ids []string
	lines := map[string][]string{}
	current := ""
	for line := range strings.Lines(section) {
		if match := taskItem().FindStringSubmatch(line); match != nil {
			current, line = "T"+match[1], match[2]
			if lines[current] == nil {
				ids = append(ids, current)
			}
		}
		lines[current] = append(lines[current], strings.TrimSpace(line))
	}
	tasks := make([]Task, len(ids))
	for i, id := range ids {
		task := Task{ID: id, Text: strings.TrimSpace(strings.Join(lines[id], "\n"))}
		list := task.Text
		for _, match := range taskNeeds().FindAllStringSubmatch(task.Text, -1) {
			list = strings.Replace(list, match[0], "", 1)
			for _, need := range taskID().FindAllStringSubmatch(match[1], -1) {
				task.Needs = append(task.Needs, "T"+need[1])
			}
		}
		for _, match := range taskFiles().FindAllStringSubmatch(list, -1) {
			names := strings.FieldsFunc(match[1], func(r rune) bool { return strings.ContainsRune(",，、 \t`*\"'", r) })
			task.Files = append(task.Files, slices.DeleteFunc(names, func(name string) bool { return strings.EqualFold(name, "none") || name == "and" || name == "无" })...)
		}
		tasks[i] = task
	}
	return tasks
}
