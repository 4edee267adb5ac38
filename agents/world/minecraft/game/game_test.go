package game

import (
	"encoding/json"
	"maps"
	osexec "os/exec"
	"strings"
	"testing"
	"time"

	"teamtui/agents/world/minecraft/game/gametest"
)

func TestMain(m *testing.M) { gametest.Main(m) }

func newGameIn(t *testing.T) (g Game, workspace string) {
	t.Parallel()
	host, workspace := gametest.Host(t)
	return Game{Host: host, Seed: 1}, workspace
}

func newGame(t *testing.T) Game {
	g, _ := newGameIn(t)
	return g
}

func program(body string) Program {
	return Program{Sources: map[string]string{"work": "async function work() {\n" + body + "\n}"}, Call: "work()", Limit: 2 * time.Minute}
}

func succeed(t *testing.T, g Game, snapshot json.RawMessage, body string) Outcome {
	t.Helper()
	outcome, err := g.Try(t.Context(), snapshot, program(body))
	if err != nil || outcome.Ending != Returned {
		t.Fatalf("ended as %d, with %v:\n%s", outcome.Ending, err, outcome.Output)
	}
	return outcome
}

func TestThePrimitivesLeadFromLogsToIron(t *testing.T) {
	got := succeed(t, newGame(t), nil, `
		await mine('oak_log', 4); await craft('oak_planks', 16); await craft('stick', 4); await craft('crafting_table')
		for (const early of [() => mine('stone'), () => craft('furnace'), () => mine('raw_iron'), () => has('wood')]) {
			try { await early() } catch (error) { console.log(error.message) }
		}
		await craft('wooden_pickaxe'); await mine('stone', 11); await craft('stone_pickaxe'); await craft('furnace')
		await mine('iron_ore', 3); await smelt('raw_iron', 3, 'oak_planks')
		await mine('oak_log')`)
	for item, count := range map[string]int{"iron_ingot": 3, "raw_iron": 0, "oak_planks": 5, "stick": 0, "stone_pickaxe": 1, "crafting_table": 1, "furnace": 1, "oak_log": 1} {
		if got.Inventory[item] != count {
			t.Errorf("want %d %s in %v", count, item, got.Inventory)
		}
	}
	for _, hint := range []string{"needs a wooden_pickaxe or better", "needs 8 cobblestone (you have 0)", "it drops from iron_ore", `no item called "wood"`} {
		if !strings.Contains(got.Output, hint) {
			t.Errorf("want %q in:\n%s", hint, got.Output)
		}
	}
}

func TestEverySeedHasTreesAndOresNearItsStart(t *testing.T) {
	newGame(t)
	const check = `const {Land} = require('./js/server/land'), sight = require('./js/sight')
		for (let i = 0; i < 50; i++) {
			const {terrain: {nameAt, start}} = new Land(Math.imul(i, 0x9e3779b9) >>> 0, {}), {nearby} = sight(nameAt, start, [])
			const missing = ['oak_log', 'coal_ore', 'iron_ore', 'diamond_ore'].filter(name => !nearby[name])
			if (missing.length > 0 || nameAt(0, start.y, 0) !== 'air' || nameAt(0, start.y - 1, 0) === 'air') console.log(i, missing)
		}`
	if output, err := osexec.Command("node", "-e", check).CombinedOutput(); err != nil || len(output) > 0 {
		t.Errorf("%v: %s", err, output)
	}
}

func TestASnapshotRestoresBlocksItemsFurnacesAndPosition(t *testing.T) {
	g := newGame(t)
	const look = `console.log(String(find('oak_log')), String(find('furnace')), String(bot.entity.position.floored()), has('oak_log'))`
	before := succeed(t, g, json.RawMessage(`{"stacks": [[36, "furnace", 1], [37, "coal", 2]]}`), `
		await mine('oak_log', 2)
		const furnace = await bot.openFurnace(bot.blockAt(await place('furnace')))
		await furnace.putFuel(bot.registry.itemsByName.coal.id, null, 2); furnace.close(); await bot.waitForTicks(10);`+look)
	after := succeed(t, g, before.Snapshot, look+`
		const furnace = await bot.openFurnace(bot.blockAt(find('furnace'))); console.log(furnace.fuelItem().count)`)
	if after.Output != before.Output+"\n2" || !maps.Equal(after.Inventory, map[string]int{"oak_log": 2}) {
		t.Errorf("the bot left %q, and found %q with %v", before.Output, after.Output, after.Inventory)
	}
	if fresh := succeed(t, g, nil, look); !strings.Contains(fresh.Output, " null ") || len(fresh.Inventory) > 0 {
		t.Errorf("the start has become %q, with %v", fresh.Output, fresh.Inventory)
	}
}
