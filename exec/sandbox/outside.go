package sandbox

import (
	osexec "os/exec"
	"path/filepath"
	"slices"
	"strings"

	"teamtui/exec/script"
)

// Outside returns a script as the user must type it in the workspace. Their shell lacks
// the Python environment that commands get, so its programs are named by their paths.
func (s *Sandbox) Outside(text string) string {
	if text == "" || s.Engine() != "" {
		return text
	}
	p, _ := s.outline(Spec{})
	p.Cache = realPath(s.config.Cache)
	hasLeftTop := false
	return script.WithPrograms(text, func(program string) string {
		hasLeftTop = hasLeftTop || program == "cd" || program == "pushd"
		if strings.HasSuffix(program, ".py") {
			return p.outside("python", hasLeftTop) + " " + program
		}
		return p.outside(program, hasLeftTop)
	})
}

func (p plan) outside(program string, hasLeftTop bool) string {
	python, added := findPython(p), p.pythonFolder("python-packages")
	if strings.Contains(program, "/") {
		return program
	}
	var prefix string
	if libraries := librariesIn(added); len(libraries) > 0 && python != p.pythonFolder("python") && !withinAny(python, []string{p.Workspace}) {
		prefix = "PYTHONPATH=" + script.Quote(strings.Join(libraries, ":")) + " "
		if path := filepath.Join(added, "bin", program); exists(path) {
			return prefix + script.Quote(path)
		}
	}
	path := filepath.Join(python, "bin", program)
	found, _ := osexec.LookPath(program)
	addsNothing := python == p.pythonFolder("python") && p.PoetryEnvironment == "" && len(librariesIn(python)) == 0
	switch {
	case !exists(path):
		return program
	case found == path, addsNothing && found != "":
		return prefix + program
	case addsNothing && program == "python":
		return "python3"
	}
	if inside, err := filepath.Rel(p.Workspace, path); err == nil && filepath.IsLocal(inside) && !hasLeftTop {
		path = inside
	}
	return prefix + script.Quote(path)
}

// librariesIn lists the folders under a prefix in which a package is installed.
func librariesIn(prefix string) (folders []string) {
	for _, library := range []string{"lib", "lib64"} {
		for _, version := range matches(filepath.Join(prefix, library), "python3*") {
			folder := realPath(filepath.Join(prefix, library, version, "site-packages"))
			if len(matches(folder, "*.dist-info")) > 0 && !slices.Contains(folders, folder) {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}
