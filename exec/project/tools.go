package project

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"teamtui/exec/script"
	"teamtui/internal/lazy"
)

// Tool is a linter, type checker or formatter for which a folder is configured. Its JSON is stored.
type Tool struct {
	Name   string   `json:"name"`
	Dir    string   `json:"dir,omitempty"`    // "" for the workspace, or else with a slash at its end
	Option string   `json:"option,omitempty"` // what its settings add to its command
	Uses   []string `json:"uses,omitempty"`   // the other folders whose types it sees, written like Dir
}

// GoVet is the name of the tool that every Go module has.
const GoVet = "go vet"

// A sign shows that a folder is configured for a tool: a file of the tool's own, or a mention in a shared one.
type sign struct {
	tool     string
	file     lazy.Pattern
	mention  lazy.Pattern // may be nil
	language *language    // if the tool must start at the top of each package, or sees the packages that it uses
	option   func(settings string) string
}

var signs = []sign{
	{tool: "ruff", file: lazy.Regexp(`^\.?ruff\.toml$`), mention: lazy.Regexp(`\[tool\.ruff|ruff-pre-commit|\bruff (?:check|format)\b`)},
	{tool: "flake8", file: lazy.Regexp(`^\.flake8$`), mention: lazy.Regexp(`\[flake8\]|id: flake8\b`)},
	{tool: "black", mention: lazy.Regexp(`\[tool\.black\]|id: black\b|\bblack (?:--|\.)`)},
	{tool: "mypy", file: lazy.Regexp(`^\.?mypy\.ini$`), mention: lazy.Regexp(`\[(?:tool\.)?mypy[\].]`), language: &python, option: mypyTarget},
	{tool: "pyright", file: lazy.Regexp(`^pyrightconfig\.json$`), mention: lazy.Regexp(`\[tool\.pyright\]`), language: &python},
	{tool: "eslint", file: lazy.Regexp(`^(?:\.eslintrc(?:\.\w+)?|eslint\.config\.[cm]?[jt]s)$`), mention: lazy.Regexp(`"eslintConfig"\s*:`)},
	{tool: "biome", file: lazy.Regexp(`^biome\.jsonc?$`)},
	{tool: "prettier", file: lazy.Regexp(`^(?:\.prettierrc(?:\.\w+)?|prettier\.config\.[cm]?[jt]s)$`), mention: lazy.Regexp(`"prettier"\s*:`)},
	{tool: "tsc", file: lazy.Regexp(`^tsconfig\.json$`), language: &javascript, option: tscMode},
	{tool: GoVet, file: lazy.Regexp(`^go\.mod$`), language: &golang},
	{tool: "golangci-lint", file: lazy.Regexp(`^\.golangci\.(?:ya?ml|toml|json)$`), language: &golang},
	{tool: "clippy", file: lazy.Regexp(`^\.?clippy\.toml$`), mention: lazy.Regexp(`lints\.clippy\]|\bcargo(?: \+\S+)? clippy\b|id: clippy\b`), language: &rust},
	{tool: "rustfmt", file: lazy.Regexp(`^Cargo\.toml$`), option: rustEdition},
	{tool: "clang-format", file: lazy.Regexp(`^[._]clang-format$`)},
}

var (
	sharedSettings = []string{"pyproject.toml", "setup.cfg", "tox.ini", "package.json", "Cargo.toml", ".pre-commit-config.yaml", "Makefile", "justfile"}
	// ownSettings is a quick test of a file's name, before the patterns.
	ownSettings = []string{".", "_clang", "ruff.", "mypy.", "pyrightconfig.", "eslint.", "biome.", "prettier.", "tsconfig.", "go.mod", "clippy."}
	mypyFiles   = lazy.Regexp(`(?m)^\[(?:tool\.)?mypy\](?:\r?\n(?:[^\[\n].*)?)*?\n(?:files|packages|modules)\s*=`)
	edition     = lazy.Regexp(`(?m)^edition\s*=\s*["'](\d+)`)
)

func mypyTarget(settings string) string {
	if mypyFiles().MatchString(settings) {
		return ""
	}
	return "."
}

// tscMode builds a project with references, of which tsc would otherwise check none.
func tscMode(settings string) string {
	if strings.Contains(settings, `"references"`) {
		return "--build"
	}
	return "--noEmit"
}

// rustEdition is "" for a crate that has its workspace's.
func rustEdition(settings string) string {
	if found := captured(edition, settings); found != nil {
		return "--edition=" + found[0]
	}
	return ""
}

// Tools finds what a repository is configured for. Whether each is installed shows only when it runs.
func Tools(files []string, read func(path string) (string, bool)) (tools []Tool) {
	root := repository(files, read)
	settings := settingsByFolder(root, files)
	dirs := slices.Sorted(maps.Keys(settings))
	slices.SortStableFunc(dirs, shallowFirst)
	for _, dir := range dirs[:min(len(dirs), maxUnits)] {
		texts := map[string]string{}
		for _, name := range settings[dir] {
			texts[name], _ = read(dir + name)
		}
		for _, s := range signs {
			if tool, found := s.in(dir, texts); found {
				tools = append(tools, tool)
			}
		}
	}
	return placed(root, tools)
}

func settingsByFolder(root folder, all []string) map[string][]string {
	settings := map[string][]string{}
	for _, file := range root.files {
		dir, name := path.Split(file)
		isSettings := slices.Contains(sharedSettings, name) || slices.ContainsFunc(ownSettings, func(start string) bool { return strings.HasPrefix(name, start) })
		if isSettings && name != ".gitignore" && !example().MatchString(dir) && (name == "go.mod" || name == "tsconfig.json" || !script.IsTest(dir+"_")) {
			settings[dir] = append(settings[dir], name)
		}
	}
	for _, file := range all {
		if strings.HasPrefix(file, ".github/workflows/") {
			settings[""] = append(settings[""], file)
		}
	}
	return settings
}

func (s sign) in(dir string, texts map[string]string) (tool Tool, found bool) {
	var settings strings.Builder
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		isShared := slices.Contains(sharedSettings, name) || strings.Contains(name, "/")
		if s.file != nil && s.file().MatchString(name) || isShared && s.mention != nil && s.mention().MatchString(texts[name]) {
			found = true
			settings.WriteString(texts[name] + "\n")
		}
	}
	tool = Tool{Name: s.tool, Dir: dir}
	if found && s.option != nil {
		tool.Option = s.option(settings.String())
	}
	return tool, found
}

// placed moves the tools of Go and Rust to the packages that their settings govern, and tells type checkers what they use.
func placed(root folder, tools []Tool) (all []Tool) {
	units, uses := map[*language][]*unit{}, map[*language]map[*unit][]string{}
	for _, tool := range tools {
		l := signs[slices.IndexFunc(signs, func(s sign) bool { return s.tool == tool.Name })].language
		if l != nil && units[l] == nil {
			units[l] = l.units(root)
			uses[l] = dependencies(units[l])
		}
		var home *unit
		for _, u := range units[l] {
			if strings.HasPrefix(tool.Dir, u.dir) && (home == nil || len(u.dir) > len(home.dir)) {
				home = u
			}
		}
		switch {
		case tool.Name == "golangci-lint" || tool.Name == "clippy":
			for _, u := range units[l] {
				isKnown := slices.ContainsFunc(all, func(other Tool) bool { return other.Name == tool.Name && other.Dir == u.dir })
				if (u == home || strings.HasPrefix(u.dir, tool.Dir)) && u.has(l.manifests[0]) && !isKnown {
					all = append(all, Tool{Name: tool.Name, Dir: u.dir})
				}
			}
		case tool.Name == "rustfmt" && tool.Option == "":
			if workspace, found := nearest(all, tool.Dir, tool.Name); found {
				tool.Option = workspace.Option
			}
			all = append(all, tool)
		default:
			tool.Uses = uses[l][home]
			all = append(all, tool)
		}
	}
	return all
}

// nearest finds the tool that governs a file. Within one folder the earlier name wins.
func nearest(tools []Tool, file string, names ...string) (best Tool, found bool) {
	for _, tool := range tools {
		if rank := slices.Index(names, tool.Name); rank >= 0 && strings.HasPrefix(file, tool.Dir) &&
			(!found || cmp.Or(len(tool.Dir)-len(best.Dir), slices.Index(names, best.Name)-rank) > 0) {
			best, found = tool, true
		}
	}
	return best, found
}
