package sandbox

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml"

	"teamtui/internal/lazy"
	"teamtui/internal/yamlfile"
)

var classicYarnOption = lazy.Regexp(`^"?(?:(?:@[\w.-]+:)?registry|(?:https-)?proxy)"? `)

func keepYarnOptions(content string) string {
	type registry struct {
		Server string `yaml:"npmRegistryServer,omitempty"`
	}
	var public struct {
		Registry   registry            `yaml:",inline"`
		Scopes     map[string]registry `yaml:"npmScopes,omitempty"`
		HTTPProxy  string              `yaml:"httpProxy,omitempty"`
		HTTPSProxy string              `yaml:"httpsProxy,omitempty"`
		Linker     string              `yaml:"nodeLinker,omitempty"`
	}
	root, err := yamlfile.File{Text: content}.Parse()
	if err != nil || root.Shape != yamlfile.Mapping || root.Decode(&public) != nil {
		return ""
	}
	text, _ := yaml.Marshal(public) // these types always encode
	return string(text)
}

// pnpmSettings keep CI from freezing the lock file, and hard links from joining the cache to a copy.
const pnpmSettings = "frozen-lockfile=false\npackage-import-method=clone-or-copy\n"

// replacePnpmStore shows the store in the cache where the user's is. pnpm notes a store's
// path in node_modules, and adds nothing there from another, for a command or later for the user.
func (p *plan) replacePnpmStore() {
	if p.Level != levelNamespaces {
		return
	}
	usual := filepath.Join(hostPath("PNPM_HOME", userData(), "pnpm"), "store")
	users, own := cmp.Or(option(readSettings(userNpmrc()), "store-dir"), usual), filepath.Join(p.Cache, "pnpm")
	isUsable := filepath.IsAbs(users) && isFolder(users) && realPath(users) == users
	// Its place is outside what commands can write, where none can put a link instead.
	if isUsable && !within(users, p.Workspace) && !within(p.Workspace, users) && os.MkdirAll(own, 0o700) == nil {
		p.Replaced = map[string]string{users: own}
	}
}

func (p plan) pnpmStore() string {
	for users := range p.Replaced {
		return users
	}
	return filepath.Join(p.tools(), "pnpm")
}

func userNpmrc() string { return hostPath("NPM_CONFIG_USERCONFIG", homeFolder(), ".npmrc") }

// preload has Node run a program before any other. Programs that bundle
// their own Node may refuse that, so it is only for commands that need it.
func (env variables) preload(p plan, name, program string) {
	file := filepath.Join(p.home(), name)
	if os.WriteFile(file, []byte(program), 0o600) == nil {
		env["NODE_OPTIONS"] = strings.TrimSpace(env["NODE_OPTIONS"] + " --require " + strconv.Quote(file))
	}
}

// readInstead takes an object of paths, and makes Node read each one's value in its place.
const readInstead = `const fs = require("fs"), instead = new Map(Object.entries(%s));
for (const name of ["readFile", "readFileSync"]) {
  const read = fs[name];
  fs[name] = (path, ...rest) => read(instead.get(path) ?? path, ...rest);
}
`

func (p plan) adaptYarn(env variables) []string {
	caches := []string{filepath.Join(realPath(homeFolder()), ".yarn/berry/cache"), filepath.Join(userData(), "yarn/berry/cache")}
	if p.hasOwnMounts() {
		return caches
	}
	env.replaceClosedSettings(p)
	// Plug'n'Play names the cache by its path from the project, which from a copy leads elsewhere.
	for _, cache := range caches {
		route, err := filepath.Rel(p.Workspace, cache)
		place := filepath.Join(p.seenAt(p.Workspace), route)
		isOwn := withinAny(place, p.Hidden) && !withinAny(place, p.writable())
		if err == nil && isOwn && exists(cache) && os.MkdirAll(filepath.Dir(place), 0o700) == nil {
			_ = os.Symlink(cache, place) // an earlier command may have got it
		}
	}
	return caches
}

// replaceClosedSettings leads Yarn to the copies of the user's settings. It looks for them in every folder above
// a project, and stops at one that it cannot read. Without mounts it finds the real ones there, closed.
func (env variables) replaceClosedSettings(p plan) {
	instead := map[string]string{}
	for _, name := range []string{".npmrc", ".yarnrc", ".yarnrc.yml"} {
		users, own := filepath.Join(realPath(homeFolder()), name), filepath.Join(p.home(), name)
		if !exists(own) {
			own = os.DevNull
		}
		if exists(users) {
			instead[users] = own
		}
	}
	if len(instead) > 0 {
		table, _ := json.Marshal(instead) // strings always encode
		env.preload(p, ".read-instead.cjs", fmt.Sprintf(readInstead, table))
	}
}
