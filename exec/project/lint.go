package project

import (
	_ "embed"
	"fmt"
	"path"
	"slices"
	"strings"

	"teamtui/exec/script"
)

var (
	//go:embed enter.sh
	enterPackage string
	//go:embed lint.sh
	lintFunctions string
)

const (
	// maxPathBytes and maxJobs keep a script within the 128 KB of one argument.
	maxPathBytes = 64 << 10
	maxJobs      = 60
	namesShown   = 4
)

// job is one linter's work in one package.
type job struct {
	linter *linter
	tool   Tool
	paths  []string // from the tool's folder
}

// Lint is a script of the linters and type checkers that suit the changed files, or "". changed
// includes deleted files, which can break others. The script passes over files that do not exist,
// and fails only if it prints a fault. Its first line is a comment that says what it does.
// The project's own tools may load its settings and plugins as code, and write their caches.
func Lint(changed []string, tools []Tool) string {
	changed = slices.DeleteFunc(slices.Sorted(slices.Values(changed)), foreign().MatchString)
	for _, file := range changed {
		if dir, name := path.Split(file); name == "go.mod" {
			tools = append(slices.Clip(tools), Tool{Name: GoVet, Dir: dir})
		}
	}
	var jobs []job
	for i := range linters {
		jobs = append(jobs, linters[i].jobs(changed, tools)...)
	}
	if len(jobs) == 0 {
		return ""
	}
	isWhole, room := len(jobs) <= maxJobs, maxPathBytes/(min(len(jobs), maxJobs)+1)
	var titles, scripts []string
	for _, j := range jobs[:min(len(jobs), maxJobs)] {
		paths := fitting(j.paths, room)
		isWhole = isWhole && len(paths) == len(j.paths)
		if !slices.Contains(titles, j.linter.title) {
			titles = append(titles, j.linter.title)
		}
		scripts = append(scripts, j.script(paths))
	}
	changed = slices.DeleteFunc(changed, func(file string) bool {
		return !slices.ContainsFunc(linters, func(l linter) bool { return l.suits().MatchString(file) })
	})
	title := "lint " + listed(changed)
	if !isWhole {
		title += " (some left unchecked)"
	}
	return "# " + title + " with " + strings.Join(titles, "; ") + "\n" + enterPackage +
		strings.NewReplacer("CUT", cutMark, "OTHERS", othersMark).Replace(lintFunctions) +
		"changed=$(printf '%s\\n' " + arguments(fitting(changed, room)) + ")\n! {\n" + strings.Join(scripts, "\n") + "\n} </dev/null 2>/dev/null | report | grep -a .\n"
}

func (l *linter) jobs(changed []string, tools []Tool) (jobs []job) {
	jobOf := func(tool Tool) *job {
		i := slices.IndexFunc(jobs, func(j job) bool { return j.tool.Dir == tool.Dir })
		if i < 0 {
			i, jobs = len(jobs), append(jobs, job{linter: l, tool: tool})
		}
		return &jobs[i]
	}
	suited := matching(changed, l.suits)
	for _, file := range suited {
		if tool, found := nearest(tools, file, l.tool); found || l.tool == "" {
			if file = file[len(tool.Dir):]; l.reads == changedFolders {
				file = path.Dir(file)
			}
			j := jobOf(tool)
			j.paths = append(j.paths, "./"+file)
		}
	}
	for _, tool := range tools {
		if l.reads == wholePackage && tool.Name == l.tool && slices.ContainsFunc(suited, func(file string) bool {
			return slices.ContainsFunc(tool.Uses, func(dir string) bool { return strings.HasPrefix(file, dir) })
		}) {
			jobOf(tool)
		}
	}
	for i := range jobs {
		jobs[i].paths = slices.Compact(slices.Sorted(slices.Values(jobs[i].paths)))
	}
	return jobs
}

func (j job) script(paths []string) string {
	dir, text := script.Quote(j.tool.Dir), j.linter.script
	if j.linter.reads != wholePackage {
		text = "present PATHS\n" + text
	}
	before, after, hasPaths := strings.Cut(strings.Replace(text, "OPTION", j.tool.Option, 1), "present PATHS")
	if hasPaths {
		before += "present " + arguments(paths)
	}
	if j.linter.tool != "" {
		before = "enter " + dir + "\n" + before
	}
	return "(\n" + before + after + "\n) | place " + dir
}

// fitting returns the first paths, whose arguments take up to so many bytes.
func fitting(paths []string, room int) []string {
	for i, file := range paths {
		if room -= len(script.Quote(file)) + 1; room < 0 {
			return paths[:i]
		}
	}
	return paths
}

func arguments(paths []string) string {
	quoted := make([]string, len(paths))
	for i, file := range paths {
		quoted[i] = script.Quote(file)
	}
	return strings.Join(quoted, " ")
}

// listed names files in a title, before the tools, since a report may show only its start.
func listed(files []string) string {
	names := arguments(files[:min(len(files), namesShown)])
	if len(files) > namesShown {
		names += fmt.Sprintf(" and %d more", len(files)-namesShown)
	}
	return names
}
