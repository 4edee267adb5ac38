package stories

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"teamtui/agents/engine"
	"teamtui/agents/toolbox"
	"teamtui/internal/scripted"
	"teamtui/internal/settings"
)

func TestMinecraftIsRestoredAfterAKillAndARewind(t *testing.T) {
	installed := os.Getenv("TEAMTUI_TEST_MINECRAFT")
	if installed == "" {
		t.Skip("TEAMTUI_TEST_MINECRAFT is not set")
	}
	w := newWorld(t, nil)
	var err error
	w.model, err = scripted.StartAnswering(func(request scripted.Request) scripted.Reply {
		switch prompt := request.Last(); {
		case request.Seat == "curriculum" && strings.Contains(prompt, "Round 1 of"):
			return scripted.Reply{Text: `{"item": "oak_planks", "count": 3}`}
		case request.Seat == "curriculum":
			return scripted.Reply{Text: `{"item": "diamond"}`}
		case request.Seat == "critic":
			return scripted.Reply{Text: `{"advice": "Try again."}`}
		case strings.Contains(prompt, "Task: oak_planks"):
			return scripted.Reply{Text: `{"code": "await mine('oak_log'); await craft('oak_planks'); await place('oak_planks')"}`}
		}
		return scripted.Reply{Text: `{"code": "throw has('oak_planks') + ' held, ' + (find('oak_planks') ? 'one' : 'none') + ' placed'"}`}
	}, 0)
	cache := filepath.Join(w.home, "cache")
	if err := cmp.Or(err, os.MkdirAll(cache, 0o700), os.Symlink(filepath.Join(installed, "cache", "minecraft"), filepath.Join(cache, "minecraft"))); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.model.Close)
	w.env = append(w.env, "OPENAI_BASE_URL="+w.model.URL(), "PATH="+filepath.Join(installed, "node", "bin")+":"+os.Getenv("PATH"))

	r := w.start("--team", "minecraft", "--seed", "1", "get a diamond")
	r.approve("adventure")
	r.gate("adventure")
	r.kill()
	id := r.events[0].ID

	r = w.start("--resume", id)
	r.approve("adventure")
	r.gate("adventure")
	contains(t, r.transcript(), "3 held, one placed")
	r.kill()

	timeline, _ := w.plain("", "rewind", id, "--json")
	var first engine.Point
	for decoder := json.NewDecoder(strings.NewReader(timeline)); first.Role != "coder"; {
		if err := decoder.Decode(&first); err != nil {
			t.Fatal(err, timeline)
		}
	}
	w.plain("", "rewind", id, "--to", fmt.Sprint(first.Seq))
	r = w.start("--resume", id)
	r.decide(r.gate("adventure"), "edit", "throw 'now ' + has('oak_planks') + ' and ' + find('oak_planks')")
	r.gate("adventure")
	contains(t, r.transcript(), "now 0 and null")
}

func TestToolsListsAndRemovesMinecraftsSkills(t *testing.T) {
	w := newWorld(t, nil)
	w.write("minecraft", "#!/bin/sh\n# Starts my server.\n")
	w.plain("", "tools", "add", "minecraft")
	if listing, status := w.plain("", "tools"); status != 0 {
		t.Errorf("with a tool named minecraft: %s", listing)
	}
	skills := toolbox.OpenSkills(settings.Dirs{Config: w.home})
	for _, item := range []string{"stick", "coal", "sand"} {
		if err := skills.Keep("get_"+item, "// Gets "+item+".\nasync function get_"+item+"(count) {}\n"); err != nil {
			t.Fatal(err)
		}
	}
	w.write("get_sand.js", "// A script of the same name.\n")
	w.plain("", "tools", "add", "get_sand.js")
	listing, _ := w.plain("", "tools", "stick")
	same(t, strings.Split(listing, "\n"), ".minecraft/get_stick.js  get_stick(count)", "    Gets stick.", "")

	for _, name := range []string{"minecraft", "get_stick", ".minecraft/get_coal.js", "get_sand.js"} {
		if output, status := w.plain("", "tools", "remove", name); status != 0 {
			t.Error(output)
		}
	}
	listing, _ = w.plain("", "tools")
	same(t, strings.Split(listing, "\n"), ".minecraft/get_sand.js  get_sand(count)", "    Gets sand.", "")
	refusal, _ := w.plain("", "tools", "remove", "get_stick")
	contains(t, refusal, `there is no tool "get_stick";`)
}
