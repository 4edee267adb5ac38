package project

import (
	_ "embed"
	"fmt"
	"path"
	"slices"
	"strings"

	"teamtui/exec/script"
	"teamtui/internal/lazy"
)

//go:embed lint.py
var pythonLint string

// A linter prints one line for each fault, and nothing when its tool is absent.
// Its script has the quoted paths in place of PATHS.
type linter struct {
	title  string
	suits  lazy.Pattern
	script string
}

var (
	// Without -S, a .pth file or sitecustomize.py could run the project's code.
	pythonLinter = linter{"compile, imports, pyflakes if present", lazy.Regexp(`\.py$`), "python -I -S -B - PATHS <<'PYTHON'\n" + pythonLint + "PYTHON"}
	// Naming one analyzer turns off those that judge style. Type errors always show.
	// Faults in other packages, and modules not yet downloaded, are not the change's.
	goLinter = linter{"go vet", lazy.Regexp(`\.go$`), `for d in PATHS; do
  (cd "$d" && GOFLAGS= GOPROXY=off GOTOOLCHAIN=local go vet -printf . 2>&1) | sed 's/^vet: //' |
    grep -E '^(\./)?[^/[:space:]][^/]*\.go:[0-9]+:[0-9]+: ' | grep -Ev 'GOPROXY=off|could not import' |
    while read -r fault; do printf '%s/%s\n' "$d" "${fault#./}"; done
done`}
	// Node cannot read JSX, Flow or decorators, which a bundler allows in a .js file.
	nodeLinter = linter{"node --check", lazy.Regexp(`\.[cm]?js$`), `for f in PATHS; do
  grep -Eq '</[A-Za-z>]|/>|@flow|^ *@[A-Za-z]|\{[{%]' "$f" || node --check "$f" 2>&1 |
    F=$f awk '!n && /:[0-9]+$/ { n = $0; sub(/.*:/, "", n) }
      /^SyntaxError/ && !/outside a module|token .export/ { print ENVIRON["F"] ":" n ": " $0 }'
done`}
	shellLinter = linter{"bash -n", lazy.Regexp(`\.(?:ba)?sh$`), `for f in PATHS; do
  head -n 1 "$f" | grep -Eq '^#!.*[zkc]sh' || bash -O extglob -n "$f" 2>&1 | grep -m 1 -E 'syntax error|unexpected EOF'
done`}
)

const (
	// maxPathBytes for each linter keeps the script within the 128 KB of one argument.
	maxPathBytes = 28 << 10
	namesShown   = 4
)

// Lint is a script of the cheap real tools that suit the changed files, or "".
// It runs none of the project's code, writes nothing in the workspace, passes over
// files that do not exist, and fails only if it prints a fault. Its first line is
// a comment that says what it does. changed includes deleted files, which can break others.
func Lint(changed []string, tools []Tool) string {
	changed = slices.Sorted(slices.Values(changed))
	hasModule := slices.ContainsFunc(changed, func(file string) bool { return path.Base(file) == "go.mod" }) ||
		slices.ContainsFunc(tools, func(tool Tool) bool { return tool.Name == GoVet })
	var titles, scripts []string
	for _, l := range []linter{pythonLinter, goLinter, nodeLinter, shellLinter} {
		var paths []string
		for _, file := range changed {
			switch {
			case !l.suits().MatchString(file) || foreign().MatchString(file):
			case l.title != goLinter.title:
				paths = append(paths, script.Quote(file))
			case hasModule:
				paths = append(paths, script.Quote(path.Dir(file)))
			}
		}
		if slices.Sort(paths); len(paths) > 0 {
			title, text := l.over(slices.Compact(paths))
			titles, scripts = append(titles, title), append(scripts, text)
		}
	}
	if len(scripts) == 0 {
		return ""
	}
	return "# " + strings.Join(titles, "; ") + "\nset +e +o pipefail\n! {\n" + strings.Join(scripts, "\n") + "\n} 2>/dev/null | grep -a .\n"
}

// over names the paths before the tool, since a report may show only the start of the title.
func (l linter) over(paths []string) (title, script string) {
	fit := 0
	for size := 0; fit < len(paths) && size < maxPathBytes; fit++ {
		size += len(paths[fit]) + 1
	}
	title = "lint " + strings.Join(paths[:min(fit, namesShown)], " ")
	if fit > namesShown {
		title += fmt.Sprintf(" and %d more", fit-namesShown)
	}
	if fit < len(paths) {
		title += fmt.Sprintf(" (%d left unchecked)", len(paths)-fit)
	}
	return title + " with " + l.title, strings.Replace(l.script, "PATHS", strings.Join(paths[:fit], " "), 1)
}

var (
	finding    = lazy.Regexp(`(?m)^(.+?)(?::\d+(?::\d+)?|: line \d+): ([^\r\n]+)`)
	lineNumber = lazy.Regexp(` \(detected at line \d+\)| (?:on|at) line \d+|(\.go):\d+(?::\d+)?`)
)

// Findings gives the problems in Lint's output as "path: message" without line
// numbers, sorted, so that those from before a change can be told from new ones.
// A problem that occurs twice is listed twice.
func Findings(output string) (findings []string) {
	for _, m := range finding().FindAllStringSubmatch(output, -1) {
		findings = append(findings, path.Clean(m[1])+": "+lineNumber().ReplaceAllString(m[2], "$1"))
	}
	slices.Sort(findings)
	return findings
}

// IsSyntaxError reports whether a finding's message says that its file does not parse.
func IsSyntaxError(message string) bool {
	message = strings.ToLower(message)
	return slices.ContainsFunc([]string{"syntax", "indent", "expected", "never closed", "unterminated"}, func(word string) bool {
		return strings.Contains(message, word)
	})
}
