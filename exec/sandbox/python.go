package sandbox

import (
	"cmp"
	_ "embed" // for the Python programs
	"fmt"
	"os"
	osexec "os/exec"
	"path/filepath"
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
	for _, folder := range []string{filepath.Join(p.Workspace, ".venv"), filepath.Join(p.Workspace, "venv"), activePython()} {
		if hasPython(folder) && (p.Container == nil || suitsItsPython(folder)) {
			return folder
		}
	}
	return p.pythonFolder("python")
}

// suitsItsPython is false for an environment that was made on the host, if its link
// leads to another version of Python in the image.
func suitsItsPython(folder string) bool {
	return isFolder(filepath.Join(folder, "lib", filepath.Base(realPath(filepath.Join(folder, "bin", "python")))))
}

// pythonFolder is a place in the cache for what serves one Python only, so each image has its own.
func (p plan) pythonFolder(name string) string {
	if p.Container != nil {
		name += fmt.Sprintf("-%.12s", p.Container.Image)
	}
	return filepath.Join(p.tools(), name)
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
	python := findPython(p)
	if !hasPython(python) {
		base, err := osexec.LookPath("python3")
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
	env["PIP_PREFIX"], env["PYTHONPATH"] = prefix, filepath.Join(prefix, "lib", version, "site-packages")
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
