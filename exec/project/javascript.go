package project

import (
	"encoding/json"
	"slices"
	"strings"

	"teamtui/exec/script"
	"teamtui/internal/lazy"
)

var javascript = language{
	name: "javascript", manifests: []string{"package.json"}, tests: packageTests,
	extensions: []string{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte"},
	names:      func(u *unit) []string { return []string{packageOf(u.folder).Name} },
}

type packageFile struct {
	Name           string
	Scripts        struct{ Test string }
	PackageManager string
}

func packageOf(f folder) (pkg packageFile) {
	_ = json.Unmarshal([]byte(f.text("package.json")), &pkg) // a field of another type leaves the rest
	return pkg
}

var (
	placeholder = lazy.Regexp(`^\s*(?:(?:echo\b[^&;|]*|exit \d+|true|:)\s*(?:&&|;)?\s*)*$`)
	mochaBails  = lazy.Regexp(`\bmocha\b[^&;|]* (?:--bail|-b)\b[^&;|]*$`)
	// eachMember runs the tests of a workspace's packages. Turbo and Nx also build what those need, so they are not passed by.
	eachMember = lazy.Regexp(`\bnpm\b[^&;|]* (?:--workspaces|-ws|--ws)\b|\bpnpm\b[^&;|]* (?:-r|--recursive)\b|\byarn workspaces\b|\blerna run\b`)
	buildsAll  = lazy.Regexp(`\b(?:turbo|nx)\b[^&;|]*\btest\b`)
	oneMember  = lazy.Regexp(`(?:\bcd|--prefix|--cwd|--dir|-C|--workspace|-w|--filter|\byarn workspace)[ =]["']?(?:\./)?([\w@./-]*\w)`)
)

func packageTests(u *unit) string {
	test := packageOf(u.folder).Scripts.Test
	if placeholder().MatchString(test) || isTestedFromAbove(u) || onlyDelegates(u, test) {
		return ""
	}
	command, separator := "npm test", " --"
	switch manager := managerOf(u); manager {
	case "yarn":
		command, separator = "yarn test", ""
	case "pnpm", "bun":
		command, separator = manager+" run test", ""
	}
	if mochaBails().MatchString(test) {
		command += separator + " --no-bail"
	}
	return "CI=1 " + command
}

func isTestedFromAbove(u *unit) bool {
	for parent := u.parent; parent != nil; parent = parent.parent {
		if parent.command == "" {
			continue
		}
		test := packageOf(parent.folder).Scripts.Test
		isNamed := slices.ContainsFunc(captured(oneMember, test), func(name string) bool {
			return name == parent.pathTo(u.folder) || name == packageOf(u.folder).Name
		})
		if isNamed || (eachMember().MatchString(test) || buildsAll().MatchString(test)) && isMember(u, parent) {
			return true
		}
	}
	return false
}

// isMember goes by the first folder on the way to a package, which the workspace's patterns name.
func isMember(u, workspace *unit) bool {
	first, _, _ := strings.Cut(workspace.pathTo(u.folder), "/")
	return slices.ContainsFunc(captured(word, workspace.texts("package.json", "pnpm-workspace.yaml", "lerna.json")), func(pattern string) bool {
		return strings.HasPrefix(pattern+"/", first+"/")
	})
}

// onlyDelegates reports whether the packages within a unit can be tested one by one in its place.
func onlyDelegates(u *unit, test string) bool {
	isTested := func(child *unit) bool { return !placeholder().MatchString(packageOf(child.folder).Scripts.Test) }
	switch {
	case !slices.ContainsFunc(u.children, isTested) || buildsAll().MatchString(test) || strings.ContainsAny(test, "&;|"):
		return false
	case eachMember().MatchString(test):
		return true
	}
	hasTests := func(u *unit) bool { return slices.ContainsFunc(u.sources, script.IsTest) }
	return discovers().MatchString(test) && !hasTests(u) && !slices.ContainsFunc(u.children, func(child *unit) bool { return !isTested(child) && hasTests(child) })
}

var discovers = lazy.Regexp(`^(?:jest|vitest|mocha|node --test)\b`)

// managerOf looks upward, since a workspace has one lock file.
func managerOf(u *unit) string {
	for ; u != nil; u = u.parent {
		if named, _, _ := strings.Cut(packageOf(u.folder).PackageManager, "@"); named != "" {
			return named
		}
		switch {
		case u.has("pnpm-lock.yaml") || u.has("pnpm-workspace.yaml"):
			return "pnpm"
		case u.has("yarn.lock"):
			return "yarn"
		case u.has("bun.lock") || u.has("bun.lockb"):
			return "bun"
		case u.has("package-lock.json"):
			return "npm"
		}
	}
	return "npm"
}
