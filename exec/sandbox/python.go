package sandbox

import (
	"cmp"
	_ "embed" // for the Python programs
	"fmt"
	"os"
	osexec "os/exec"
	"path/filepath"
	"slices"
)

var (
	//go:embed python/make_environment.py
	makeEnvironment string
	//go:embed python/first_pip.py
	firstPip string
)

func hasPython(folder string) bool {
	return folder != "" && exists(filepath.Join(folder, "bin", "python"))
}

func activePython() string { return cmp.Or(os.Getenv("VIRTUAL_ENV"), os.Getenv("CONDA_PREFIX")) }

// findPython returns the workspace's Python environment. The one in the cache
// may not exist yet.
func findPython(p plan) string {
	for _, folder := range []string{filepath.Join(p.Workspace, ".venv"), filepath.Join(p.Workspace, "venv"), p.seenAt(activePython()), uvEnvironmentAbove(p.Workspace)} {
		yieldsToPoetry := p.PoetryEnvironment != "" && folder == os.Getenv("CONDA_PREFIX")
		if hasPython(folder) && !yieldsToPoetry && (p.Container == nil || suitsItsPython(folder)) {
			return folder
		}
	}
	return p.pythonFolder("python")
}

// uvEnvironmentAbove returns the one that the workspace shares with the other packages of a uv project, or "".
func uvEnvironmentAbove(workspace string) string {
	for _, folder := range slices.Backward(foldersAbove(workspace)) {
		if exists(filepath.Join(folder, "uv.lock")) {
			return filepath.Join(folder, ".venv")
		}
	}
	return ""
}

// suitsItsPython is false for an environment that was made on the host, if its link
// leads to another version of Python in the image.
func suitsItsPython(folder string) bool {
	return isFolder(filepath.Join(folder, "lib", filepath.Base(realPath(filepath.Join(folder, "bin", "python")))))
}

// pythonFolder is a place in the cache for what serves one Python only, so each image
// has its own, as has each of Poetry's environments.
func (p plan) pythonFolder(name string) string {
	if p.Container != nil {
		name += fmt.Sprintf("-%.12s", p.Container.Image)
	} else if p.PoetryEnvironment != "" {
		name += "-" + filepath.Base(p.PoetryEnvironment)
	}
	return p.seenAt(filepath.Join(p.tools(), name))
}

func (env variables) activate(python string) {
	env.prependPath(filepath.Join(python, "bin"))
	if python == env["CONDA_PREFIX"] {
		delete(env, "VIRTUAL_ENV")
	} else {
		env["VIRTUAL_ENV"] = python
	}
}

// withPython puts a Python environment first on PATH. Where one must be made, it
// returns a command that makes it, inside the sandbox, and then runs argv.
func withPython(p plan, env variables, argv []string) []string {
	python, base := findPython(p), "python3"
	if p.extendsPoetry(python) {
		// Poetry's own is read-only, so the one in the cache extends it and takes what is installed.
		env.prependPath(filepath.Join(p.PoetryEnvironment, "bin"))
		base = filepath.Join(p.PoetryEnvironment, "bin", "python")
	}
	if !hasPython(python) {
		base, err := osexec.LookPath(base)
		if err != nil {
			return argv
		}
		env.activate(python)
		// A broken Python must not fail other commands; its own will show the cause.
		const makeThenRun = `"$1" -I -c "$2" "$3" "$4" </dev/null >/dev/null 2>&1 || unset VIRTUAL_ENV; shift 4; exec "$@"`
		return append([]string{"/bin/sh", "-c", makeThenRun, "sh", base, makeEnvironment, python, firstPip}, argv...)
	}
	if !withinAny(realPath(python), p.writable()) {
		installInCache(p, env, python)
	} else if !exists(filepath.Join(python, "bin", "pip")) {
		lendPip(p, env)
	}
	env.activate(python)
	return argv
}

// installInCache redirects pip, since an environment outside the workspace is read-only.
func installInCache(p plan, env variables, python string) {
	libraries, _ := filepath.Glob(filepath.Join(python, "lib", "python3*", "site-packages"))
	if len(libraries) == 0 {
		return
	}
	prefix := p.pythonFolder("python-packages")
	version := filepath.Base(filepath.Dir(realPath(libraries[0])))
	// Fedora's Python puts compiled packages in lib64.
	env["PYTHONPATH"] = filepath.Join(prefix, "lib", version, "site-packages") + ":" + filepath.Join(prefix, "lib64", version, "site-packages")
	env["PIP_PREFIX"] = prefix
	env.prependPath(filepath.Join(prefix, "bin"))
}

// lendPip serves an environment without pip, as uv makes them. The next pip on
// PATH would install for another Python.
func lendPip(p plan, env variables) {
	bin := filepath.Join(p.home(), "bin")
	if os.Mkdir(bin, 0o700) != nil {
		return
	}
	for _, name := range []string{"pip", "pip3"} {
		_ = os.WriteFile(filepath.Join(bin, name), []byte(firstPip), 0o700) // without it pip fails, and says so
	}
	env.prependPath(bin)
}

func (p plan) adaptUV(env variables) []string {
	if env["UV_PYTHON_INSTALL_DIR"] == "" && (p.Container != nil || !exists(filepath.Join(homeFolder(), uvPythons))) {
		env["UV_PYTHON_INSTALL_DIR"] = filepath.Join(p.tools(), "uv-python")
	}
	// In a copy uv would build the project again before it runs anything, and that takes the network.
	if !p.Network && isMarked(p.Workspace, []string{".venv"}) {
		env["UV_NO_SYNC"] = "1"
	}
	return []string{uvEnvironmentAbove(p.Workspace)}
}
