package minecraft

import (
	"fmt"
	"slices"
	"strings"

	"teamtui/agents/world"
	"teamtui/agents/world/builtin"
	"teamtui/internal/lazy"
)

// ladder is what the scripted player knows of Minecraft: the way to a diamond.
var ladder = [...]struct {
	item    string
	count   int
	chinese string
}{
	{"oak_log", 4, "原木"}, {"oak_planks", 16, "木板"}, {"stick", 6, "木棍"}, {"crafting_table", 1, "工作台"}, {"wooden_pickaxe", 1, "木镐"},
	{"cobblestone", 11, "圆石"}, {"stone_pickaxe", 1, "石镐"}, {"furnace", 1, "熔炉"}, {"coal", 1, "煤"},
	{"raw_iron", 3, "粗铁"}, {"iron_ingot", 3, "铁锭"}, {"iron_pickaxe", 1, "铁镐"}, {"diamond", 1, "钻石"},
}

// What it reads in a prompt, in either language.
var (
	aimPattern    = lazy.Regexp(`(?:The human asks: |The goal: |人类的需求：|目标：)(.*)`)
	donePattern   = lazy.Regexp(`(?:Done so far: |已完成：)(.*)`)
	heldPattern   = lazy.Regexp(`(?:Inventory: |背包：)(.*)`)
	taskPattern   = lazy.Regexp(`(?:Task: |任务：)(\w+)`)
	offerPattern  = lazy.Regexp(`(?:The stored skills nearest to this task: |与此任务最相关的已存技能：)(.*)`)
	minePattern   = lazy.Regexp(`(?:How: mine|方法：开采) (\w+)(?:(?: with a|，需要) (\w+))?`)
	smeltPattern  = lazy.Regexp(`(?:How: smelt|方法：烧炼) (\w+)`)
	craftPattern  = lazy.Regexp(`(?:How: craft|方法：.*合成)(.*) (?:makes|可得) (\d+)`)
	tablePattern  = lazy.Regexp(`at a (crafting_table);|在 (crafting_table) 合成`)
	stackPattern  = lazy.Regexp(`(\w+) ×(\d+)`)
	errorPattern  = lazy.Regexp(`Error: (.*)`)
	hanCharacters = lazy.Regexp(`\p{Han}`)
)

// last gives the groups of a pattern's last match, or empty ones.
func last(pattern lazy.Pattern, text string) []string {
	if matches := pattern().FindAllStringSubmatch(text, -1); len(matches) > 0 {
		return matches[len(matches)-1][1:]
	}
	return make([]string, pattern().NumSubexp())
}

// player plays every seat of the demo from its prompts.
func player(turn builtin.Turn) map[string]any {
	switch turn.Seat {
	case curriculum:
		return nextTask(turn)
	case skills:
		return map[string]any{"reuse": true}
	case coder:
		return map[string]any{"code": writeCode(turn.Prompt)}
	}
	w := words("en")
	if hanCharacters().MatchString(turn.Prompt) {
		w = words("zh")
	}
	advice := world.Phrase{"Get what is missing first. %s", "先取得缺少的东西。%s"}
	return map[string]any{"advice": w.say(advice, last(errorPattern, turn.Prompt)[0])}
}

// nextTask climbs the ladder as far as the highest item that the aim names.
func nextTask(turn builtin.Turn) map[string]any {
	var aim string
	for _, line := range aimPattern().FindAllStringSubmatch(turn.Told, -1) {
		aim += itemName(line[1]) + " "
	}
	top := len(ladder) - 1
	for i, rung := range ladder {
		if strings.Contains(aim, rung.item) || strings.Contains(aim, rung.chinese) {
			top = i
		}
	}
	done, held := strings.Split(last(donePattern, turn.Prompt)[0], ", "), map[string]int{}
	for _, found := range stackPattern().FindAllStringSubmatch(last(heldPattern, turn.Prompt)[0], -1) {
		var count int
		_, _ = fmt.Sscan(found[2], &count) // it is digits
		held[found[1]] = count
	}
	for _, rung := range ladder[:top+1] {
		if !slices.Contains(done, rung.item) && held[rung.item] < rung.count {
			return map[string]any{"item": rung.item, "count": rung.count}
		}
	}
	return map[string]any{"item": finished}
}

// writeCode follows the way that the prompt gives, and has the skills on offer get what it needs.
func writeCode(prompt string) string {
	item, offered := last(taskPattern, prompt)[0], last(offerPattern, prompt)[0]
	lines := []string{fmt.Sprintf("if (has('%s') >= count) return", item)}
	get := func(need, count string) {
		if need != "" && strings.Contains(offered, skillFor(need)+"(") {
			lines = append(lines, fmt.Sprintf("await %s(%s)", skillFor(need), count))
		}
	}
	missing := fmt.Sprintf("count - has('%s')", item)
	switch mine, smelt, craft := last(minePattern, prompt), last(smeltPattern, prompt), last(craftPattern, prompt); {
	case mine[0] != "":
		get(mine[1], "1")
		lines = append(lines, fmt.Sprintf("while (has('%s') < count) await mine('%s', 1)", item, mine[0]))
	case smelt[0] != "":
		lines = append(lines, "const missing = "+missing)
		get("furnace", "1")
		get("coal", "Math.ceil(missing / 8)")
		get(smelt[0], "missing")
		lines = append(lines, fmt.Sprintf("await smelt('%s', missing, 'coal')", smelt[0]))
	default:
		lines = append(lines, fmt.Sprintf("const batches = Math.ceil((%s) / %s)", missing, craft[1]))
		get(strings.Join(last(tablePattern, prompt), ""), "1")
		// Sticks are made of planks, so they come first.
		for _, part := range slices.Backward(stackPattern().FindAllStringSubmatch(craft[0], -1)) {
			get(part[1], part[2]+" * batches")
		}
		lines = append(lines, fmt.Sprintf("await craft('%s', %s)", item, missing))
	}
	return strings.Join(lines, "\n")
}
