package script

import (
	"slices"
	"strings"
)

// installers lists, by program, the subcommands that fetch packages.
var installers = map[string]string{
	"pip":        "install,download,wheel",
	"pipx":       "install",
	"uv":         "add,sync,lock,pip install,pip sync,pip compile,tool install,python install",
	"poetry":     "install,add,update,lock,sync",
	"pipenv":     "install,sync,update",
	"pdm":        "install,add,sync,update",
	"npm":        "install,i,ci,add,update",
	"pnpm":       "install,i,add,update",
	"yarn":       "install,add,upgrade",
	"bun":        "install,i,add",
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
	"composer":   "install,require,update",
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

// valueFlags are the options before a subcommand that take a value.
var valueFlags = strings.Fields("-C --prefix --cwd --dir --directory --project --python --filter --cache-dir --proxy -o")

// UsesNetwork reports whether a script runs a known installer. curl and wget
// do not count, since a check may call its own server on loopback.
func UsesNetwork(script string) bool {
	return slices.ContainsFunc(parseCalls(script, noFiles), func(c call) bool {
		return c.installs() || c.launched().installs() || c.module().matches(fetchers) || c.name() == "uv" && slices.Contains(c.args, "--with")
	})
}

func noFiles(string) (string, bool) { return "", false }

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
