package sandbox

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"teamtui/internal/typed"
)

const maxCargoLock = 16 << 20

type crate struct{ Name, Version, Checksum string }

// copyCrates gives the cache's Cargo those of the user's downloads that the project's lock file names.
// Cargo reads only one registry folder, and writes in it. A crate that cannot be copied is one that it asks for.
func (p plan) copyCrates(usersHome, ownHome string) {
	users, err := os.OpenRoot(filepath.Join(usersHome, "registry")) // so that no name leads to the credentials
	if err != nil {
		return
	}
	defer users.Close()
	own := filepath.Join(ownHome, "registry")
	bring := func(name string) bool {
		content, err := users.ReadFile(name)
		folder, to := p.placeOf(filepath.Join(own, name))
		return err == nil && replaceFile(folder, to, string(content)) == nil
	}
	registries, _ := fs.ReadDir(users.FS(), "cache")
	for _, c := range lockedCrates(p.Workspace) {
		for _, registry := range registries {
			archive, index := path.Join("cache", registry.Name(), c.Name+"-"+c.Version+".crate"), path.Join("index", registry.Name())
			if _, err := users.Stat(archive); err != nil || exists(filepath.Join(own, archive)) {
				continue
			}
			// The archive comes last, since it stands for all three.
			_ = (exists(filepath.Join(own, index, "config.json")) || bring(index+"/config.json")) &&
				bring(path.Join(index, ".cache", c.indexPath())) && bring(archive)
		}
	}
}

// lockedCrates lists those that come from a registry.
func lockedCrates(workspace string) (crates []crate) {
	for folder := range projectFolders(workspace) {
		var lock struct{ Package []crate }
		text, _ := typed.ReadFile(filepath.Join(folder, "Cargo.lock"), maxCargoLock)
		_ = toml.Unmarshal([]byte(text), &lock) // Cargo will say what is wrong with it
		for _, c := range lock.Package {
			if c.Name != "" && c.Checksum != "" && !strings.Contains(c.Name+c.Version, "/") {
				crates = append(crates, c)
			}
		}
	}
	return crates
}

// indexPath is where a registry's index has the crate.
func (c crate) indexPath() string {
	switch name := strings.ToLower(c.Name); len(name) {
	case 1:
		return "1/" + name
	case 2:
		return "2/" + name
	case 3:
		return "3/" + name[:1] + "/" + name
	default:
		return name[:2] + "/" + name[2:4] + "/" + name
	}
}
