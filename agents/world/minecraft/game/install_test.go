package game

import (
	"cmp"
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"
	"testing"

	"teamtui/agents/world/builtin"
	"teamtui/exec/sandbox"
	"teamtui/exec/workspace"
	"teamtui/internal/settings"
)

// standIn puts a script first on the PATH.
func standIn(t *testing.T, name, script string) {
	bin := t.TempDir()
	if err := os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
}

func TestAnOldOrMissingNodeIsRefusedBeforeAnythingIsWritten(t *testing.T) {
	dirs := settings.Dirs{Cache: t.TempDir()}
	for script, want := range map[string]string{"echo v20.19.2": "22 or later, and `node` is v20.19.2", "exit 127": "no `node` runs here"} {
		standIn(t, "node", script)
		_, err := Install(dirs)
		if written, _ := os.ReadDir(dirs.Cache); err == nil || !strings.Contains(err.Error(), want) || len(written) > 0 {
			t.Errorf("%v, with %v written", err, written)
		}
	}
}

func TestAnInstallThatIsCutShortCountsAsNone(t *testing.T) {
	dirs := settings.Dirs{Cache: filepath.Join(t.TempDir(), "Ann's $cache")}
	standIn(t, "node", "echo v24.0.0")
	for _, status := range []string{"1", "0"} {
		install, err := Install(dirs)
		if err != nil || install.Script == "" {
			t.Fatalf("%+v, %v", install, err)
		}
		if _, err := (Game{Host: builtin.Host{Dirs: dirs}}).Catalog(t.Context()); err == nil || !strings.Contains(err.Error(), "approve their install") {
			t.Errorf("before the install: %v", err)
		}
		standIn(t, "npm", "test -f package-lock.json && mkdir -p node_modules && exit "+status)
		_ = osexec.Command("sh", "-e", "-c", install.Script).Run()
	}
	if install, err := Install(dirs); err != nil || install != (builtin.Install{}) {
		t.Errorf("after it: %+v, %v", install, err)
	}
}

func TestTheInstallReachesACacheBehindALink(t *testing.T) {
	dirs := settings.Dirs{Cache: filepath.Join(t.TempDir(), "cache")}
	standIn(t, "node", "echo v24.0.0")
	linked := os.Symlink(t.TempDir(), dirs.Cache)
	install, err := Install(dirs)
	if err := cmp.Or(linked, err); err != nil {
		t.Fatal(err)
	}
	box := sandbox.New(sandbox.Config{Workspace: t.TempDir(), Cache: t.TempDir(), Hidden: []string{dirs.Cache}})
	cmd, cleanup, err := box.Command(sandbox.Spec{Script: "npm() { mkdir node_modules; }\n" + install.Script, Exchange: []string{workspace.RealPath(install.Folder)}})
	if err != nil {
		t.Fatal(err)
	}
	defer cleanup()
	if output, err := cmd.CombinedOutput(); err != nil || !isInstalled(dirs) {
		t.Errorf("%v: %s", err, output)
	}
}
