package sandbox

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const terminalType = "xterm-256color"

var (
	// fileVariables name certificates and packages that installers must read.
	fileVariables = []string{
		"SSL_CERT_FILE", "SSL_CERT_DIR", "NIX_SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "GIT_SSL_CAINFO",
		"NODE_EXTRA_CA_CERTS", "NPM_CONFIG_CAFILE", "CARGO_HTTP_CAINFO", "PIP_CERT", "PIP_FIND_LINKS", "UV_FIND_LINKS",
	}
	// machineVariables name programs, folders and locales that an image does not share with the host.
	machineVariables = slices.Concat(toolchainVariables, []string{
		"PATH", "LANG", "PYENV_VERSION", "MISE_ENV", "GOTOOLCHAIN",
		"CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "PKG_CONFIG_PATH", "LD_LIBRARY_PATH", "SDKROOT", "DEVELOPER_DIR",
	})
	machinePrefixes = []string{"LC_", "CGO_", "RUSTUP_"}
	passedVariables = slices.Concat(fileVariables, []string{
		"LANGUAGE", "TZ", "USER", "LOGNAME", "COLORTERM", "NO_COLOR",
		"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY",
		"GOPROXY", "GONOPROXY", "GOPRIVATE", "GOSUMDB", "GONOSUMDB", "GOINSECURE", "GOFLAGS",
		"PYTHONUNBUFFERED", "PYTHONUTF8", "RUSTFLAGS", "RUST_BACKTRACE",
		"PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL", "PIP_NO_INDEX", "PIP_TRUSTED_HOST", "PIP_PROXY", "PIP_TIMEOUT", "PIP_DEFAULT_TIMEOUT",
		"UV_INDEX", "UV_INDEX_URL", "UV_DEFAULT_INDEX", "UV_EXTRA_INDEX_URL", "UV_NATIVE_TLS", "UV_HTTP_TIMEOUT", "UV_PYTHON_INSTALL_MIRROR",
		"NPM_CONFIG_REGISTRY", "NPM_CONFIG_PROXY", "NPM_CONFIG_HTTPS_PROXY", "COREPACK_NPM_REGISTRY", "YARN_REGISTRY",
	})
	passedPrefixes = []string{"SDL_", "CARGO_HTTP_", "CARGO_NET_", "CARGO_REGISTRIES_"}
)

// variables is an environment, by name.
type variables map[string]string

func hostVariables() variables { return variablesOf(os.Environ()) }

func variablesOf(pairs []string) variables {
	env := variables{}
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		env[name] = value
	}
	return env
}

func (env variables) list() (pairs []string) {
	for _, name := range slices.Sorted(maps.Keys(env)) {
		pairs = append(pairs, name+"="+env[name])
	}
	return pairs
}

func (env variables) prependPath(folder string) {
	env["PATH"] = folder + ":" + cmp.Or(env["PATH"], "/usr/local/bin:/usr/bin:/bin")
}

// namedFiles lists the files and folders that the variables tell installers to read.
func (env variables) namedFiles() (paths []string) {
	for name, value := range env {
		if slices.Contains(fileVariables, strings.ToUpper(name)) && filepath.IsAbs(value) {
			paths = append(paths, filepath.Clean(value))
		}
	}
	return paths
}

func (env variables) without(secrets []string) variables {
	maps.DeleteFunc(env, func(_, value string) bool { return holdsSecret(value, secrets) })
	return env
}

func isListed(name string, names, prefixes []string) bool {
	hasPrefix := slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	return slices.Contains(names, name) || hasPrefix && !namesCredential(name)
}

// environment returns the listed part of teamtui's own, on top of an image's, with the
// home folder and the cache moved to where the command can write.
func (s *Sandbox) environment(p plan) variables {
	env := variables{}
	if p.Container != nil {
		env = variablesOf(p.Container.imageVariables).without(s.config.Secrets)
	}
	for name, value := range hostVariables().without(s.config.Secrets) {
		upper := strings.ToUpper(name)
		if !isListed(upper, passedVariables, passedPrefixes) && (p.Container != nil || !isListed(upper, machineVariables, machinePrefixes)) {
			continue
		}
		// A proxy that wants a login lets nothing through without it.
		if isProxy := strings.HasSuffix(upper, "_PROXY"); !isProxy || !p.Network {
			value = withoutLogin(value)
		}
		env[name] = value
	}
	maps.Copy(env, variables{
		"HOME": p.home(), "TMPDIR": p.tmp(), "PWD": p.Workspace, "TERM": terminalType,
		"XDG_CACHE_HOME":  filepath.Join(p.tools(), "cache"),
		"SDL_AUDIODRIVER": "dummy", // no sound server is in reach, and games fail without a driver
	})
	if p.hasOwnMounts() {
		env["TMPDIR"] = "/tmp"
	}
	if p.Level == levelSeatbelt {
		env[userTempVariable] = p.userTempName()
	}
	env["XDG_RUNTIME_DIR"] = env["TMPDIR"] // without it, SDL prints an error in a passing test
	if cmp.Or(env["LC_ALL"], env["LC_CTYPE"], env["LANG"]) == "" {
		env["LANG"] = "C.UTF-8"
	}
	return env
}

// grantDisplay lets the command reach the X11 and Wayland servers that teamtui sees.
func grantDisplay(p *plan, env variables) {
	if display := os.Getenv("DISPLAY"); display != "" {
		number, _, _ := strings.Cut(display[strings.LastIndex(display, ":")+1:], ".")
		env["DISPLAY"] = display
		env["XAUTHORITY"] = cmp.Or(os.Getenv("XAUTHORITY"), filepath.Join(homeFolder(), ".Xauthority"))
		p.Read = append(p.Read, env["XAUTHORITY"])
		p.Display = append(p.Display, "/tmp/.X11-unix/X"+number)
		p.X11 = true
	}
	if socket := os.Getenv("WAYLAND_DISPLAY"); socket != "" {
		if !filepath.IsAbs(socket) {
			socket = filepath.Join(os.Getenv("XDG_RUNTIME_DIR"), socket)
		}
		env["WAYLAND_DISPLAY"] = socket
		p.Display = append(p.Display, socket)
	}
	p.Window = true
}
