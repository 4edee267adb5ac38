package sandbox

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml"

	"teamtui/internal/lazy"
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
	if content == "" || yaml.Unmarshal([]byte(content), &public) != nil {
		return ""
	}
	text, _ := yaml.Marshal(public) // these types always encode
	return string(text)
}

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

// adaptYarn leads Yarn to the copies of the user's settings. It looks for them in every folder above a
// project, and stops at one that it cannot read. Without mounts it finds the real ones there, closed.
func (p plan) adaptYarn(env variables) []string {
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
	if !p.hasOwnMounts() && len(instead) > 0 {
		table, _ := json.Marshal(instead) // strings always encode
		env.preload(p, ".read-instead.cjs", fmt.Sprintf(readInstead, table))
	}
	return nil
}
