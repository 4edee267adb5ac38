package game

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"teamtui/agents/world"
	"teamtui/agents/world/minecraft/game/gametest"
	"teamtui/exec/grant"
)

func TestTheServerGivesNothingThatWasNotEarned(t *testing.T) {
	g := newGame(t)
	got := succeed(t, g, []byte(`{"stacks": [[36, "oak_log", 1]]}`), `
		const Item = process.mainModule.require('prismarine-item')(bot.registry)
		const diamonds = Item.toNotch(new Item(bot.registry.itemsByName.diamond.id, 64))
		const send = (name, fields) => bot._client.write(name, fields)
		const click = (slot, mode = 0) => send('window_click', {windowId: 0, stateId: 0, slot, mouseButton: 0, mode, changedSlots: [{location: 9, item: diamonds}], cursorItem: diamonds})
		const dig = location => send('block_dig', {status: 2, location, face: 1, sequence: 0})
		for (const command of ['/op teamtui', '/gamemode creative', '/give teamtui diamond 64']) bot.chat(command)
		send('set_creative_slot', {slot: 10, item: diamonds})
		click(0); click(11); click(0, 1); click(0, 2); click(500)
		click(36); click(1); click(0); click(12); click(0); click(13) // one log pays for planks once
		const ore = find('diamond_ore'), start = bot.entity.position.floored()
		send('position', {x: ore.x, y: ore.y, z: ore.z, flags: {}})
		dig(ore); dig(start.offset(0, -10, 0)) // out of reach
		dig(start.offset(0, -4, 0)) // rock, with no pickaxe
		await bot.waitForTicks(10)
		console.log(bot.game.gameMode)`)
	if fmt.Sprint(got.Inventory) != "map[oak_planks:4]" || got.Output != "survival" || got.Position[1] < 20 || strings.Count(string(got.Snapshot), `"air"`) != 1 {
		t.Errorf("in %s mode, the game has become %s", got.Output, got.Snapshot)
	}
}

func TestCodeReachesNoFileOrPortOfTheUsers(t *testing.T) {
	g, workspace := newGameIn(t)
	if !g.Host.Sandbox.Seals() {
		t.Skip("this machine has no sandbox")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	g.Host.Grants = []grant.Grant{{Kind: grant.Network}}
	files := []string{filepath.Join(workspace, "notes.txt"), filepath.Join(g.Host.Dirs.Config, "keys")}
	for _, file := range files {
		if err := os.WriteFile(file, []byte("mine"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	got := succeed(t, g, nil, fmt.Sprintf(`
		const fs = process.getBuiltinModule('fs'), net = process.getBuiltinModule('net')
		const attempt = (name, work) => { try { work(); console.log(name) } catch {} }
		attempt('own folder', () => fs.writeFileSync('scratch', ''))
		attempt('packages', () => fs.closeSync(fs.openSync('node_modules/vec3/index.js', 'r+')))
		for (const file of %s) attempt(file, () => fs.readFileSync(file))
		await new Promise(done => net.connect(%d, '127.0.0.1', () => done(console.log('port'))).on('error', done))`,
		world.JSON(files), listener.Addr().(*net.TCPAddr).Port))
	if got.Output != "own folder" {
		t.Errorf("it reached:\n%s", got.Output)
	}
}

func TestWithNoSandboxCodeRunsOnlyOnceThatIsAccepted(t *testing.T) {
	g := newGame(t)
	if os.Getenv("WITH_NO_SANDBOX") == "" {
		child := osexec.CommandContext(t.Context(), os.Args[0], "-test.run", t.Name())
		child.Env = append(os.Environ(), "WITH_NO_SANDBOX=1")
		if output, err := child.CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, output)
		}
		return
	}
	// The machine is probed once, and with no temp folder every level fails.
	temp := os.TempDir()
	_ = os.Setenv("TMPDIR", filepath.Join(t.TempDir(), "missing"))
	level := g.Host.Sandbox.Level()
	_ = os.Setenv("TMPDIR", temp)

	g.Host.AllowExposed = false
	if _, err := g.Try(t.Context(), nil, program("")); err == nil || !strings.Contains(err.Error(), "Commands can use the network.") || !strings.Contains(err.Error(), "--allow-exposed") {
		t.Errorf("at the level %s: %v", level, err)
	}
	g.Host.AllowExposed = true
	succeed(t, g, nil, "")
}

// running lists the processes of tries whose folders lie in temp.
func running(temp string) (found []string) {
	files, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, file := range files {
		if environment, _ := os.ReadFile(file); strings.Contains(string(environment), "HOME="+temp) {
			command, _ := os.ReadFile(filepath.Join(filepath.Dir(file), "cmdline"))
			found = append(found, string(command))
		}
	}
	return found
}

func await(t *testing.T, what string, isSo func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !isSo(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never saw " + what)
		}
	}
}

const spin = "process.title = 'spinning'; for (;;) {}"

func isSpinning(temp string) bool { return strings.Contains(fmt.Sprint(running(temp)), "spinning") }

func TestNothingOutlivesAKilledTeamtui(t *testing.T) {
	g := newGame(t)
	if os.Getenv("TO_BE_KILLED") != "" {
		succeed(t, g, nil, spin)
	} else if _, err := os.Stat("/proc/self/environ"); err != nil {
		t.Skip("there is no /proc")
	}
	temp := t.TempDir()
	child := osexec.CommandContext(t.Context(), os.Args[0], "-test.run", t.Name())
	child.Env = append(os.Environ(), "TO_BE_KILLED=1", "TMPDIR="+temp)
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	await(t, "the code run", func() bool { return isSpinning(temp) })
	_ = child.Process.Kill()
	_ = child.Wait()
	await(t, "the end of the server and the bot", func() bool { return len(running(temp)) == 0 })
}

func TestATryThatIsCancelledLeavesNothing(t *testing.T) {
	if _, err := os.Stat("/proc/self/environ"); err != nil {
		t.Skip("there is no /proc")
	}
	host, _ := gametest.Host(t)
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ended := make(chan error, 1)
	go func() {
		_, err := Game{Host: host}.Try(ctx, nil, program(spin))
		ended <- err
	}()
	await(t, "the code run", func() bool { return isSpinning(temp) })
	cancel()
	err := <-ended
	if left, unread := os.ReadDir(temp); !errors.Is(err, context.Canceled) || len(left) > 0 || len(running(temp)) > 0 {
		t.Errorf("ended with %v, and left %v and %q", cmp.Or(unread, err), left, running(temp))
	}
}
