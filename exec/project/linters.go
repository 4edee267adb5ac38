package project

import (
	_ "embed"

	"teamtui/internal/lazy"
)

//go:embed lint.py
var pythonLint string

// A linter's script prints "path:line: message" for each fault, and nothing when its program is absent.
// It starts in its tool's folder, and has the tool's option in place of OPTION.
type linter struct {
	title  string
	tool   string // for which the project must be configured, or ""
	suits  lazy.Pattern
	reads  scope
	script string
}

// scope is what a linter looks at.
type scope int

const (
	changedFiles   scope = iota // in $files
	changedFolders              // in $files
	wholePackage                // so that it finds what a change breaks in other files
)

var (
	pythonCode = lazy.Regexp(`\.pyi?$`)
	goCode     = lazy.Regexp(`\.go$`)
	webCode    = lazy.Regexp(`\.(?:[cm]?[jt]sx?|vue|svelte)$`)
)

// Modules that are not downloaded yet are no fault of the change.
const goFaults = `grep -Ev 'GOPROXY=off|could not import'`

var linters = []linter{
	// Without -S, a .pth file or sitecustomize.py could run the project's code.
	{"compile, imports, pyflakes if present", "", lazy.Regexp(`\.py$`), changedFiles, "python -I -S -B - \"${files[@]}\" <<'PYTHON'\n" + pythonLint + "PYTHON"},
	// Node cannot read JSX, Flow or decorators, which a bundler allows in a .js file.
	{"node --check", "", lazy.Regexp(`\.[cm]?js$`), changedFiles, `for f in "${files[@]}"; do
  grep -Eq '</[A-Za-z>]|/>|@flow|^ *@[A-Za-z]|\{[{%]' "$f" || node --check "$f" 2>&1 |
    F=$f awk '!n && /:[0-9]+$/ { n = $0; sub(/.*:/, "", n) }
      /^SyntaxError/ && !/outside a module|token .export/ { print ENVIRON["F"] ":" n ": " $0 }'
done`},
	{"bash -n", "", lazy.Regexp(`\.(?:ba)?sh$`), changedFiles, `for f in "${files[@]}"; do
  head -n 1 "$f" | grep -Eq '^#!.*[zkc]sh' || bash -O extglob -n "$f" 2>&1 | grep -m 1 -E 'syntax error|unexpected EOF'
done`},
	// Naming one analyzer turns off those that judge style. Type errors always show.
	{"go vet", GoVet, goCode, changedFolders, `for d in "${files[@]}"; do go vet -printf "$d" 2>&1; done | sed 's/^vet: //' | ` + goFaults},
	// This compiles every package and links none.
	{"go build", GoVet, goCode, wholePackage, `go list -e -export -f '{{with .Error}}{{.Err}}{{end}}' ./... 2>&1 | ` + goFaults},
	{"golangci-lint", "golangci-lint", goCode, changedFolders, `golangci-lint run $(golangci-lint run --help | grep -q path-mode && echo --path-mode=abs) \
  --allow-parallel-runners --max-issues-per-linter=0 --max-same-issues=0 "${files[@]}" | grep -E '^[^:]+\.go:' | grep -v '(typecheck)$\|: : #' | ` + goFaults},
	{"ruff", "ruff", pythonCode, changedFiles, `ruff check --no-fix --no-cache --force-exclude --output-format=concise "${files[@]}"`},
	{"flake8", "flake8", pythonCode, changedFiles, `flake8 --format=default --no-show-source "${files[@]}"`},
	// Two modules of one name stop mypy, and then it can still check the changed files.
	{"mypy", "mypy", pythonCode, wholePackage, `check() { mypy --no-pretty --no-color-output --hide-error-end "$@"; }
{ check OPTION || [ $? = 1 ] || { present PATHS; check "${files[@]}"; }; } | grep ': error: '`},
	{"pyright", "pyright", pythonCode, wholePackage, `pyright | sed -n 's/^ *\(.*:[0-9]*:[0-9]*\) - \(error: \)/\1: \2/p'`},
	{"eslint", "eslint", webCode, changedFiles, `eslint --quiet --no-color --format=stylish "${files[@]}" |
  awk '/^\// { file = $0 } $2 == "error" && $1 ~ /^[0-9]+:[0-9]+$/ { $1 = file ":" $1 ":"; $2 = "error:"; print }'`},
	{"biome", "biome", webCode, changedFiles, `biome lint --reporter=github --max-diagnostics=none "${files[@]}" |
  sed -n 's/^::error title=\([^,]*\),file=\(.*\),line=\([0-9]*\),endLine=[^:]*::\(.*\)/\2:\3: \4 (\1)/p'`},
	{"tsc", "tsc", webCode, wholePackage, `"$(command -v vue-tsc || echo tsc)" OPTION --pretty false | sed -n 's/^\([^ ].*\)(\([0-9]*\),\([0-9]*\)): error /\1:\2:\3: error /p'`},
	{"cargo clippy", "clippy", lazy.Regexp(`\.rs$`), wholePackage, `cargo clippy --offline --quiet --workspace --all-targets --message-format=short 2>&1`},
}
