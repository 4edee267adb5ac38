package sandbox

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func poetrySettings() string {
	native, _ := nativeConfig()
	return filepath.Join(hostPath("POETRY_CONFIG_DIR", native, "pypoetry"), "config.toml")
}

// findPoetryEnvironment returns the one that Poetry has made for the project, or "". Poetry names it after
// the project's path and keeps it in the home folder, so it would not find it itself, least of all from a copy.
func findPoetryEnvironment(workspace string) string {
	usual, _ := os.UserCacheDir()
	settings := readSettings(poetrySettings())
	cache := cmp.Or(os.Getenv("POETRY_CACHE_DIR"), option(settings, "cache-dir"), filepath.Join(usual, "pypoetry"))
	folder := cmp.Or(os.Getenv("POETRY_VIRTUALENVS_PATH"), option(settings, "path"), "{cache-dir}/virtualenvs")
	folder = strings.ReplaceAll(folder, "{cache-dir}", cache)
	names := matches(folder, "*-py3*")
	// Poetry prefers an active environment, except the one that conda activates in every shell.
	prefersActive := os.Getenv("VIRTUAL_ENV") != "" || os.Getenv("CONDA_PREFIX") != "" && os.Getenv("CONDA_DEFAULT_ENV") != "base"
	if len(names) == 0 || prefersActive || !filepath.IsAbs(folder) {
		return ""
	}
	for project := range projectFolders(workspace) {
		sum := sha256.Sum256([]byte(project))
		hash := "-" + base64.URLEncoding.EncodeToString(sum[:])[:8]
		// There may be one for each Python, of which `poetry env use` notes its choice.
		_, choice, _ := strings.Cut(readSettings(filepath.Join(folder, "envs.toml")), hash)
		for _, name := range slices.Backward(names) {
			if path := filepath.Join(folder, name); strings.Contains(name, hash+"-py"+option(choice, "minor")) && hasPython(path) {
				return path
			}
		}
	}
	return ""
}

func (p plan) extendsPoetry(python string) bool {
	return p.PoetryEnvironment != "" && python == p.pythonFolder("python")
}
