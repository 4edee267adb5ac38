// Package gametest gives tests a machine on which the game runs.
package gametest

import (
	"fmt"
	"os"
	osexec "os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"teamtui/agents/world/builtin"
	"teamtui/exec/sandbox"
	"teamtui/internal/settings"
)

// variable names a folder with Node.js in node/bin, and the packages in cache/minecraft.
const variable = "TEAMTUI_TEST_MINECRAFT"

// Main is the body of TestMain.
func Main(m *testing.M) {
	sandbox.Main()
	if folder := os.Getenv(variable); folder != "" {
		_ = os.Setenv("PATH", filepath.Join(folder, "node", "bin")+":"+os.Getenv("PATH")) // which fails only for a bad name
	}
	m.Run()
}

// Host has an empty toolbox and workspace. It skips a test where the packages are absent.
func Host(t *testing.T) (host builtin.Host, workspace string) {
	t.Helper()
	folder := os.Getenv(variable)
	if folder == "" {
		t.Skip(variable + " is not set")
	}
	dirs := settings.Dirs{Config: t.TempDir(), Data: t.TempDir(), Cache: filepath.Join(folder, "cache")}
	workspace = t.TempDir()
	box := sandbox.New(sandbox.Config{Workspace: workspace, Cache: t.TempDir(), Hidden: []string{dirs.Config, dirs.Data, dirs.Cache}})
	return builtin.Host{Dirs: dirs, Sandbox: box, AllowExposed: true}, workspace
}

// Serve stands in for a user's own game, until stop or the test's end.
func Serve(t *testing.T, host builtin.Host) (port string, stop func()) {
	t.Helper()
	_, source, _, _ := runtime.Caller(0)
	server := osexec.CommandContext(t.Context(), "node", filepath.Join(filepath.Dir(source), "lan.js"))
	server.Env = append(os.Environ(), "NODE_PATH="+filepath.Join(host.Dirs.Cache, "minecraft", "node_modules"))
	said, _ := server.StderrPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	stop = func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	}
	t.Cleanup(stop)
	_, _ = fmt.Fscanln(said, &port) // a server that fails gives no port, which its user then refuses
	return port, stop
}
