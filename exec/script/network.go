package script

import (
	"slices"
	"strings"
)

// installers lists, by program, the subcommands that fetch packages or change a project's.
var installers = map[string]string{
	"pip":        "install,download,wheel,uninstall",
	"pipx":       "install",
	"uv":         "add,remove,sync,lock,pip install,pip uninstall,pip sync,pip compile,tool install,python install",
	"poetry":     "install,add,remove,update,lock,sync",
	"pipenv":     "install,uninstall,sync,update",
	"pdm":        "install,add,remove,sync,update",
	"npm":        "install,i,ci,add,update,uninstall,un,remove,rm,prune,dedupe",
	"pnpm":       "install,i,add,update,remove,rm,uninstall,prune,dedupe",
	"yarn":       "install,add,upgrade,up,remove,dedupe",
	"bun":        "install,i,add,update,remove,rm",
	"corepack":   "install,prepare,use,up",
	"mise":       "install,i,use,upgrade",
	"mvn":        "dependency:go-offline,dependency:resolve",
	"mvnw":       "dependency:go-offline,dependency:resolve",
	"go":         "get,install,mod download,mod tidy",
	"cargo":      "add,fetch,install,update",
	"conda":      "install,create,update,env create,env update",
	"mamba":      "install,create,update,env create,env update",
	"micromamba": "install,create,update,env create",
	"gem":        "install,update",
	"bundle":     "install,add,update",
	"composer":   "install,require,remove,update",
	"dotnet":     "restore,add package",
	"playwright": "install",
	"apt":        "install,update,upgrade",
	"apt-get":    "install,update,upgrade",
	"dnf":        "install",
	"yum":        "install",
	"apk":        "add,update",
	"brew":       "install,update,upgrade",
}

// fetchers lists the commands that fetch a package in order to run it.
var fetchers = map[string]string{
	"npx": "", "uvx": "", "bunx": "",
	"pipx": "run", "uv": "tool run", "npm": "exec,create", "pnpm": "dlx,create", "yarn": "dlx,create",
}

// harmlessFlags of npx name no package to fetch.
var harmlessFlags = strings.Fields("--no-install --no --offline --prefer-offline --yes -y --quiet -q --")

// valueFlags are the options before a subcommand that take a value.
var valueFlags = strings.Fields("-C --prefix --cwd --dir --directory --project --python --filter --cache-dir --proxy -o")

// UsesNetwork reports whether a script runs a known installer. curl and wget
// do not count, since a check may call its own server on loopback.
func UsesNetwork(script string) bool {
	return UsesNetworkBeside(script, func(string) bool { return false })
}

// UsesNetworkBeside knows which programs the project's packages bring, which npx runs without fetching them.
func UsesNetworkBeside(script string, isInstalled func(program string) bool) bool {
	return slices.ContainsFunc(parseCalls(script, 0), func(c call) bool {
		at := slices.IndexFunc(c.args, func(arg string) bool { return !slices.Contains(harmlessFlags, arg) })
		runsInstalled := (c.name() == "npx" || c.name() == "bunx") && at >= 0 && isInstalled(c.args[at])
		return c.installs() || c.launched().installs() || c.module().matches(fetchers) && !runsInstalled || c.name() == "uv" && slices.Contains(c.args, "--with")
	})
}

func (c call) installs() bool {
	return c.module().matches(installers) || c.name() == "yarn" && len(operands(c.args)) == 0 && !c.asksForHelp()
}

func (c call) matches(table map[string]string) bool {
	subcommands, ok := table[c.name()]
	if !ok {
		return false
	}
	var words strings.Builder
	for i, arg := range c.args {
		if !isFlag(arg) && !strings.HasPrefix(arg, "+") && (i == 0 || !slices.Contains(valueFlags, c.args[i-1])) {
			words.WriteString(arg + " ")
		}
	}
	return slices.ContainsFunc(strings.Split(subcommands, ","), func(sub string) bool {
		return sub == "" || strings.HasPrefix(words.String(), sub+" ")
	})
}
