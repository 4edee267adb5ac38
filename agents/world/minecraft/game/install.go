package game

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"os"
	osexec "os/exec"
	"path/filepath"
	"time"

	"teamtui/agents/world/builtin"
	"teamtui/exec/script"
	"teamtui/exec/workspace"
	"teamtui/internal/atomicfile"
	"teamtui/internal/locale"
	"teamtui/internal/settings"
)

//go:embed js
var programs embed.FS

const (
	oldestNode = 22
	lockFile   = "package-lock.json"
	// doneFile is a copy of the lock file, made last, so that an install which was cut short or is outdated counts as none.
	doneFile = "installed"
)

const installScript = `# flying-squid, mineflayer and mineflayer-pathfinder, as locked; no package's own script runs
cd %s
rm -f ` + doneFile + `
npm ci --ignore-scripts --engine-strict --no-audit --no-fund
rm -rf node_modules/minecraft-data/minecraft-data/data/bedrock/[0-9]* # 395 MB for another edition
cp ` + lockFile + ` ` + doneFile

func packagesFolder(dirs settings.Dirs) string { return filepath.Join(dirs.Cache, "minecraft") }

func isInstalled(dirs settings.Dirs) bool {
	done, _ := os.ReadFile(filepath.Join(packagesFolder(dirs), doneFile))
	lock, _ := programs.ReadFile("js/" + lockFile)
	_, err := os.Stat(filepath.Join(packagesFolder(dirs), "node_modules"))
	return err == nil && bytes.Equal(done, lock)
}

// Install gives the command that installs the npm packages, and writes the two files that it reads.
// It is the zero Install once that has run.
func Install(dirs settings.Dirs) (builtin.Install, error) {
	if err := checkNode(); err != nil || isInstalled(dirs) {
		return builtin.Install{}, err
	}
	folder := workspace.RealPath(packagesFolder(dirs)) // the sandbox shows no link that leads there
	for _, name := range []string{"package.json", lockFile} {
		data, _ := programs.ReadFile("js/" + name)
		if err := atomicfile.Write(filepath.Join(folder, name), data, atomicfile.Options{}); err != nil {
			return builtin.Install{}, err
		}
	}
	return builtin.Install{Script: fmt.Sprintf(installScript, script.Literal(folder)), Folder: folder}, nil
}

func checkNode() error {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	output, err := osexec.CommandContext(ctx, "node", "--version").Output()
	var major int
	if _, unread := fmt.Sscanf(string(output), "v%d.", &major); err != nil || unread != nil {
		return locale.Errorf("the world minecraft needs Node.js %d or later, and no `node` runs here; install it and put it on the PATH", oldestNode)
	} else if major < oldestNode {
		return locale.Errorf("the world minecraft needs Node.js %d or later, and `node` is %s; put a newer one first on the PATH", oldestNode, bytes.TrimSpace(output))
	}
	return nil
}
