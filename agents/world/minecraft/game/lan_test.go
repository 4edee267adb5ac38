package game

import (
	"fmt"
	"strings"
	"testing"

	"teamtui/agents/world/minecraft/game/gametest"
	"teamtui/exec/grant"
)

func TestWithAGrantTheBotJoinsAnotherServerWhichThenJudges(t *testing.T) {
	g := newGame(t)
	port, stop := gametest.Serve(t, g.Host)
	var err error
	if g.Address, err = ParseAddress(port); err != nil {
		t.Fatal(err)
	}

	if _, err := g.Look(t.Context()); err == nil || !strings.Contains(err.Error(), "`teamtui grants add port "+port+"`") {
		t.Errorf("with no grant: %v", err)
	}
	g.Host.Grants = []grant.Grant{{Kind: grant.Port, Value: port}}
	got := succeed(t, g, nil, `await mine('oak_log', 2)
		const Item = process.mainModule.require('prismarine-item')(bot.registry)
		bot.inventory.updateSlot(20, new Item(bot.registry.itemsByName.diamond.id, 5))
		console.log(bot._client.socket.remoteAddress)`)
	if got.Output != "undefined" {
		t.Errorf("the code holds a socket of the host's network, to %s", got.Output)
	}
	if fmt.Sprint(got.Inventory) != "map[oak_log:2]" || got.Snapshot != nil || got.Nearby["stone"] == 0 || len(got.Side) == 0 {
		t.Errorf("the server's word is %v, near %v", got.Inventory, got.Nearby)
	}
	stop()
	if _, err := g.Look(t.Context()); err == nil || !strings.Contains(err.Error(), "Open to LAN") {
		t.Errorf("with the game closed: %v", err)
	}
}
