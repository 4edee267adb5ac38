package game

import (
	"fmt"
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"
	"testing"

	"teamtui/exec/grant"
)

func TestWithAGrantTheBotJoinsAnotherServerWhichThenJudges(t *testing.T) {
	g := newGame(t)
	server := osexec.Command("node", "testdata/lan.js", "js")
	server.Env = append(os.Environ(), "NODE_PATH="+filepath.Join(packagesFolder(g.Host.Dirs), "node_modules"))
	said, _ := server.StderrPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	stop := func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	}
	defer stop()
	var port string
	_, _ = fmt.Fscanln(said, &port)
	var err error
	if g.Address, err = ParseAddress(port); err != nil {
		t.Fatal(err)
	}

	if _, err := g.Look(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "`teamtui grants add port "+port+"`") {
		t.Errorf("with no grant: %v", err)
	}
	g.Host.Grants = []grant.Grant{{Kind: grant.Port, Value: port}}
	got := succeed(t, g, nil, `await mine('oak_log', 2)
		const Item = process.mainModule.require('prismarine-item')(bot.registry)
		bot.inventory.updateSlot(20, new Item(bot.registry.itemsByName.diamond.id, 5))`)
	if fmt.Sprint(got.Inventory) != "map[oak_log:2]" || got.Snapshot != nil || got.Nearby["stone"] == 0 || len(got.Side) == 0 {
		t.Errorf("the server's word is %v, near %v", got.Inventory, got.Nearby)
	}
	stop()
	if _, err := g.Look(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "Open to LAN") {
		t.Errorf("with the game closed: %v", err)
	}
}
