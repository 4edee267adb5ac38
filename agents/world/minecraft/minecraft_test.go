package minecraft

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"teamtui/agents/toolbox"
	"teamtui/agents/world/minecraft/game/gametest"
	"teamtui/exec/grant"
	"teamtui/internal/settings"
)

func TestAWoodenPickaxeTakesTwoCallsATaskAndItsSkillsServeALaterSession(t *testing.T) {
	t.Parallel()
	host, _ := gametest.Host(t)
	first := request(`{}`)
	first.Language, first.Text = "zh", "做一把木镐"
	b := sit(t, host, first)
	b.finish()
	if want := append(slices.Repeat([]string{curriculum, coder}, 5), curriculum); !slices.Equal(b.asked, want) || b.state().Sight.Inventory["wooden_pickaxe"] != 1 {
		t.Fatalf("asked %v, and ended with:\n%s\n%s", b.asked, b.frame.Result.Text, b.told[coder])
	}
	for size, room := range map[int][2]int{0: {95, 26}, 2: {76, 9}} {
		drawn := b.drawn(size)
		isWide := func(line string) bool { return ansi.StringWidth(line) > room[0] }
		if strings.Count(drawn, "\n") > room[1] || slices.ContainsFunc(strings.Split(drawn, "\n"), isWide) ||
			strings.Count(drawn, "@") < 2 || !strings.Contains(drawn, "wooden_pickaxe ×1") || !strings.Contains(drawn, "├stick") {
			t.Errorf("the view for %v is:\n%s", room, drawn)
		}
	}
	if !toolbox.Open(host.Dirs).Empty() {
		t.Error("other teams would be offered the skills")
	}

	second := request(`{"goal": "Wooden Pickaxe"}`)
	second.Seed = 2
	later := sit(t, host, second)
	later.task("wooden_pickaxe", 1)
	later.wantNews(skills, "await get_stick(")
	later.move(skills, map[string]any{"reuse": true})
	if result := later.frame.Result; result == nil || result.Scores[coder] != 1 || !strings.Contains(result.Text, "1. `wooden_pickaxe ×1` done by a stored skill") {
		t.Errorf("ended with %+v after:\n%s", result, later.told[coder])
	}
}

func TestResumeAndRewindRestoreBlocksAndInventory(t *testing.T) {
	t.Parallel()
	host, _ := gametest.Host(t)
	b := sit(t, host, request(`{}`))
	b.task("oak_log", 2)
	b.code("await mine('oak_log', 2); await place('oak_log'); await mine('oak_log', 1); await craft('oak_planks'); await place('oak_planks'); await mine('oak_log', 1)")
	earlier := b.frame
	b.task("oak_planks", 4)
	b.code("await mine('oak_planks', 1); await craft('oak_planks')")
	later := b.frame

	const look = "throw `${has('oak_log')} logs, ${has('oak_planks')} planks, ${find('oak_planks') ? 'one' : 'none'} placed`"
	b.frame = earlier
	b.task("dirt", 60)
	b.code(look)
	b.wantNews(critic, "2 logs, 3 planks, one placed")

	b.world, b.frame = open(host), later
	b.task("dirt", 60)
	b.code(look)
	b.wantNews(critic, "1 logs, 8 planks, none placed")
}

func TestCodeThatThrowsLoopsExitsOrFallsShortIsAFailedTry(t *testing.T) {
	t.Parallel()
	host, _ := gametest.Host(t)
	b := sit(t, host, request(`{"seconds": 8, "rounds": 3}`))
	b.task("Wooden Pick", 1)
	b.wantNews(curriculum, `no way to get "wooden_pick"`, "wooden_pickaxe")
	b.task("oak_log", 1)
	for i, try := range [][2]string{
		{"await mine('oak_log', 1)\nnull.oops", "get_oak_log.js:4"},
		{"for (;;) console.log('x'.repeat(1000))", "stopped after 8 seconds"},
		{"process.exit(0)", "threw or exited"},
		{`console.log('{"inventory": {"oak_log": 1}}')`, "the server counts oak_log ×0"},
	} {
		b.code(try[0])
		b.wantNews(coder, fmt.Sprintf("Try %d of 4 failed", i+1), try[1])
		if i < mostTries-1 {
			b.move(critic, map[string]any{"advice": "Mend it."})
			b.wantNews(coder, "Mend it.", "Inventory: none")
		}
	}
	b.task("bedrock", 1)
	kept, _ := toolbox.OpenSkills(host.Dirs).List()
	if b.frame.Result == nil || !strings.Contains(b.frame.Result.Text, "2. `oak_log ×1` given up after 4 tries") || len(kept) > 0 {
		t.Errorf("ended with %+v, and kept %v", b.frame.Result, kept)
	}
}

func TestAStoredSkillThatFailsIsReplaced(t *testing.T) {
	t.Parallel()
	host, _ := gametest.Host(t)
	stored := toolbox.OpenSkills(host.Dirs)
	if err := stored.Keep("get_oak_log", "// Gets oak_log.\nasync function get_oak_log(count) { edited by hand }"); err != nil {
		t.Fatal(err)
	}
	b := sit(t, host, request(`{}`))
	b.task("oak_log", 1)
	b.move(skills, map[string]any{"reuse": true})
	b.move(critic, map[string]any{"advice": ""})
	b.wantNews(coder, "edited by hand", "SyntaxError")
	b.code("```js\nasync function get_oak_log(count) {\n  await mine('oak_log', count)\n}\n```")
	if source, _ := stored.Source("get_oak_log"); source != "// Gets oak_log.\n\nasync function get_oak_log(count) {\n  await mine('oak_log', count)\n}\n" {
		t.Errorf("kept %q", source)
	}
	b.task("oak_log", 1)
	b.wantNews(curriculum, "holds oak_log ×1 already")
	b.task("oak_log", 2)
	b.move(skills, map[string]any{"reuse": false})
	b.wantNews(coder, "Task: oak_log ×2", "The stored skills nearest to this task: none")
}

func TestAfterARewindInTheUsersGameCodeThatHadNothingToDoReplacesNoSkill(t *testing.T) {
	t.Parallel()
	host, _ := gametest.Host(t)
	port, _ := gametest.Serve(t, host)
	host.Grants = []grant.Grant{{Kind: grant.Port, Value: port}}
	b := sit(t, host, request(`{"join": `+port+`}`))
	b.task("oak_log", 1)
	earlier := b.frame
	b.code("await mine('oak_log', count)")
	b.frame = earlier
	b.code("// the log is still held")
	b.wantNews(curriculum, "the server counts oak_log ×1")
	if source, _ := toolbox.OpenSkills(host.Dirs).Source("get_oak_log"); !strings.Contains(source, "await mine") {
		t.Errorf("the skill has become %q", source)
	}
}

func TestBadOptionsAreRefusedWithTheNextStep(t *testing.T) {
	for options, want := range map[string]string{
		`[1]`: "no mapping", `{"round": 3}`: "it has rounds, goal", `{"rounds": 0}`: "from 1 to 200", `{"seconds": "soon"}`: "from 1 to 1800",
		`{"join": "my game"}`: "the port that Open to LAN shows", `{"join": 70000}`: "HOST:PORT",
	} {
		if _, err := parseOptions([]byte(options)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", options, err)
		}
	}
	if o, err := parseOptions([]byte(`{"join": 51234, "goal": "minecraft:Iron Ingot", "rounds": null}`)); err != nil || o.address != "127.0.0.1:51234" || o.goal != "iron_ingot" || o.rounds != 16 {
		t.Errorf("%+v, %v", o, err)
	}
}

func FuzzAnyCodeMakesASkillThatTheToolboxKeeps(f *testing.F) {
	for _, code := range []string{"", "```\n```", "async function get_dirt() {}", "\x00", "// a\r\nawait get_stick(1)", "`\n`"} {
		f.Add(code)
	}
	f.Fuzz(func(t *testing.T, code string) {
		stored := toolbox.OpenSkills(settings.Dirs{Config: t.TempDir()})
		err := stored.Keep("get_dirt", asSkill("dirt", strings.ToValidUTF8(code, ""), "en"))
		if list, _ := stored.List(); err != nil || len(list) != 1 || list[0].Description != "Gets dirt." {
			t.Errorf("kept %v, with %v", list, err)
		}
	})
}

func TestADiamondWithinSixteenRoundsOnNineOfTenSeeds(t *testing.T) {
	if os.Getenv("TEAMTUI_TEST_DIAMONDS") == "" {
		t.Skip("TEAMTUI_TEST_DIAMONDS is not set")
	}
	gametest.Host(t)
	var found atomic.Int32
	t.Cleanup(func() {
		if found.Load() < 9 {
			t.Errorf("a diamond on %d of 10 seeds", found.Load())
		}
	})
	for seed := range int64(10) {
		t.Run(fmt.Sprint(seed+1), func(t *testing.T) {
			t.Parallel()
			host, _ := gametest.Host(t)
			first := request(`{"goal": "diamond", "rounds": 16}`)
			first.Seed = seed + 1
			b := sit(t, host, first)
			b.finish()
			found.Add(int32(b.frame.Result.Scores[coder]))
			t.Logf("%d calls, a state of %d bytes\n%s\n%s", len(b.asked), len(b.frame.State), b.frame.Result.Text, b.drawn(0))
			if slices.Contains(b.asked, critic) {
				t.Log(b.told[critic])
			}
		})
	}
}
