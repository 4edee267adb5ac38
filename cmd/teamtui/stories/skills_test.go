package stories

import (
	"strings"
	"testing"

	"teamtui/agents/toolbox"
	"teamtui/internal/settings"
)

func TestToolsListsAndRemovesMinecraftsSkills(t *testing.T) {
	w := newWorld(t, nil)
	skills := toolbox.OpenSkills(settings.Dirs{Config: w.home})
	for _, item := range []string{"stick", "coal", "sand"} {
		if err := skills.Keep("get_"+item, "// Gets "+item+".\nasync function get_"+item+"(count) {}\n"); err != nil {
			t.Fatal(err)
		}
	}
	w.write("get_sand.js", "// A script of the same name.\n")
	w.plain("", "tools", "add", "get_sand.js")
	listing, _ := w.plain("", "tools", "stick")
	same(t, strings.Split(listing, "\n"), "minecraft/get_stick.js  get_stick(count)", "    Gets stick.", "")

	for _, name := range []string{"get_stick", "minecraft/get_coal.js", "get_sand.js"} {
		if output, status := w.plain("", "tools", "remove", name); status != 0 {
			t.Error(output)
		}
	}
	listing, _ = w.plain("", "tools")
	same(t, strings.Split(listing, "\n"), "minecraft/get_sand.js  get_sand(count)", "    Gets sand.", "")
	refusal, _ := w.plain("", "tools", "remove", "get_stick")
	contains(t, refusal, `there is no tool "get_stick";`)
}
