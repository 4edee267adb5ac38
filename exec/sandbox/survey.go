package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxFolders bounds the survey, which runs before and after every command.
const maxFolders = 1000

var (
	// unsurveyed folders are large and hold other people's files.
	unsurveyed = []string{"node_modules", "site-packages", ".venv", "venv", "target"}
	// envTemplates end the names of .env files that are meant to be published.
	envTemplates = []string{".example", ".sample", ".template", ".dist"}
)

// findings are the paths in a workspace that need care.
type findings struct {
	readOnly []string // .git and .teamtui, and where they lead
	secret   []string // .env files, and where they lead
	bytecode []string // __pycache__ folders
}

func (f findings) protected() []string { return slices.Concat(f.readOnly, f.secret) }

func isReadOnlyName(name string) bool { return name == ".git" || name == ".teamtui" }

func isEnvFile(name string) bool {
	return name == ".env" || strings.HasPrefix(name, ".env.") && !slices.Contains(envTemplates, filepath.Ext(name))
}

// survey searches the workspace, nearest folders first.
func survey(workspace string, hidden []string) (found findings) {
	folders := []string{workspace}
	for i := 0; i < len(folders) && i < maxFolders; i++ {
		entries, _ := os.ReadDir(folders[i]) // what could be read is searched
		for _, entry := range entries {
			if !entry.IsDir() && entry.Name()[0] != '.' {
				continue
			}
			name, path := strings.ToLower(entry.Name()), filepath.Join(folders[i], entry.Name())
			switch {
			case isReadOnlyName(name), isEnvFile(name) && hasPython(path):
				found.readOnly = append(found.readOnly, withTarget(path, entry)...)
				found.readOnly = append(found.readOnly, gitFolder(path, entry, workspace)...)
			case isEnvFile(name):
				found.secret = append(found.secret, withTarget(path, entry)...)
			case name == "__pycache__":
				found.bytecode = append(found.bytecode, path)
			case entry.IsDir() && !slices.Contains(unsurveyed, name) && !slices.Contains(hidden, path):
				folders = append(folders, path)
			}
		}
	}
	return found
}

func withTarget(path string, entry fs.DirEntry) []string {
	if entry.Type()&fs.ModeSymlink != 0 && exists(path) {
		return []string{path, realPath(path)}
	}
	return []string{path}
}

// gitFolder returns the repository in the workspace to which a .git file points.
func gitFolder(path string, entry fs.DirEntry, workspace string) []string {
	if info, err := entry.Info(); err != nil || !info.Mode().IsRegular() || info.Size() > 4096 {
		return nil
	}
	content, _ := os.ReadFile(path)
	folder, ok := strings.CutPrefix(strings.TrimSpace(string(content)), "gitdir: ")
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(filepath.Dir(path), folder)
	}
	if folder = realPath(folder); !ok || !within(folder, workspace) || !exists(filepath.Join(folder, "HEAD")) {
		return nil
	}
	return []string{folder}
}
