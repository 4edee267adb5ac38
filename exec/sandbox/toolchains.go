package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// homeToolchains are the places in a home folder that hold tools and fonts, but
// no credentials.
var homeToolchains = []string{
	".pyenv", ".rbenv", ".rustup", ".nvm/versions", ".asdf", ".tool-versions", ".volta", ".sdkman/candidates", ".conda/envs",
	".local/lib", ".local/pipx/venvs", ".local/pipx/shared", ".local/share/pipx/venvs", ".local/share/pipx/shared",
	uvPythons, ".local/share/uv/tools", ".local/share/mise/installs", ".local/share/fnm",
	".fonts", ".local/share/fonts", "Library/Fonts",
}

const uvPythons = ".local/share/uv/python"

// toolchainVariables name the folder of a toolchain.
var toolchainVariables = []string{
	"PYENV_ROOT", "RBENV_ROOT", "RUSTUP_HOME", "GOROOT", "JAVA_HOME", "DOTNET_ROOT", "ASDF_DATA_DIR", "VOLTA_HOME",
	"VIRTUAL_ENV", "CONDA_PREFIX", "UV_PYTHON_INSTALL_DIR",
}

// toolchainMarks tell an installed toolchain from any other folder with a bin.
var toolchainMarks = []string{
	"pyvenv.cfg", "conda-meta", "lib/libpython3.so", "lib/pkgconfig/python3.pc", "lib/node_modules", "lib/rustlib",
	"lib/modules", "pkg/tool", "Cellar",
}

// findToolchains lists what the programs on PATH need. It follows nothing in the
// workspace, where a command could plant a link to widen its own view.
func findToolchains(workspace string) []string {
	var paths []string
	home := homeFolder()
	add := func(path string) {
		if filepath.IsAbs(path) && !within(home, path) && !withinAny(path, paths) && exists(path) {
			paths = append(paths, path)
		}
	}
	for _, name := range homeToolchains {
		add(filepath.Join(home, name))
	}
	for _, name := range toolchainVariables {
		add(filepath.Clean(os.Getenv(name)))
	}
	folders := filepath.SplitList(os.Getenv("PATH"))
	if active := activePython(); active != "" {
		folders = append(folders, filepath.Join(active, "bin"))
	}
	for _, folder := range folders {
		folder = filepath.Clean(folder)
		target := realPath(folder)
		isSystem := withinAny(folder, systemPaths) && !within(folder, home)
		if !filepath.IsAbs(folder) || isSystem || within(home, folder) || within(folder, workspace) || within(target, workspace) {
			continue
		}
		add(toolchainOf(target))
		add(folder)
		for _, program := range linkedPrograms(folder) {
			add(toolchainOf(filepath.Dir(program)))
			add(program)
		}
	}
	return paths
}

// toolchainOf returns the toolchain to which a folder of programs belongs, or "".
func toolchainOf(bin string) string {
	prefix := filepath.Dir(bin)
	isMarked := slices.ContainsFunc(toolchainMarks, func(mark string) bool { return exists(filepath.Join(prefix, mark)) })
	if !isMarked || filepath.Base(prefix) == ".local" {
		return ""
	}
	return prefix
}

// linkedPrograms returns the programs to which the links in a folder lead.
func linkedPrograms(folder string) (programs []string) {
	entries, _ := os.ReadDir(folder) // PATH may name what is missing
	for _, entry := range entries {
		if entry.Type()&fs.ModeSymlink == 0 {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
			programs = append(programs, realPath(path))
		}
	}
	return programs
}

// mirrorInHome links a toolchain into the command's own home folder, where tools
// such as rustup look for it.
func mirrorInHome(p plan, path string) {
	if name, err := filepath.Rel(homeFolder(), path); err == nil && slices.Contains(homeToolchains, name) {
		link := filepath.Join(p.home(), name)
		if os.MkdirAll(filepath.Dir(link), 0o700) == nil {
			_ = os.Symlink(path, link) // a variable may have named it too
		}
	}
}
