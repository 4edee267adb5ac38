package town

import (
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"teamtui/agents/world"
	"teamtui/agents/world/builtin"
	"teamtui/internal/lazy"
)

// The scripted player's lines.
var (
	playerGossips = world.Phrase{"Have you heard? %s", "听说了吗？%s"}
	playerPonders = world.Phrase{"I must tell someone: %s", "这事得找个人说说：%s"}
	playerMuses   = world.Phrase{"People here have more to tell than I thought.", "镇上的事比我想的还多。"}
	playerComes   = world.Phrase{"%s %s joining in", "%s %s 凑热闹"}
	playerChats   = []world.Phrase{{"A fine day for it, isn't it?", "今天天气真不错，是吧？"}, {"How is the work going?", "最近忙得怎么样？"}, {"I was hoping to run into you.", "正想着能不能碰上你呢。"}}
	playerWonders = []world.Phrase{{"No! Who told you that?", "不会吧！你听谁说的？"}, {"Well, I never.", "还有这种事。"}, {"I shall believe it when I see it.", "我得亲眼见了才信。"}}
)

// What the scripted player picks out of its prompts.
var (
	factTold      = lazy.Regexp(`(?m)(?:^Only you know: |^只有你知道：)(.+)$|(whispers to you: |says: )("(?:[^"\\\n]|\\.)*")`)
	usualDay      = lazy.Regexp(`(?m)^(?:Your usual day: |你平常的一天：)(.*)$`)
	placeList     = lazy.Regexp(`(?m)(?:Places: (.*)\.|地点：([^（\n]*)。)$`)
	situationTime = lazy.Regexp(`(?m)^(\d\d:\d\d)[,，]`)
	clockTime     = lazy.Regexp(`\d\d?:\d\d`)
)

// player follows its routine, passes on its latest news, and goes where it is invited.
func player(turn builtin.Turn) map[string]any {
	language := "en"
	if strings.Contains(turn.Told, wordsRules[1]) {
		language = "zh"
	}
	if usual := usualDay().FindStringSubmatch(turn.Prompt); usual != nil {
		return map[string]any{"plan": usual[1]}
	}
	move := map[string]any{}
	known, fresh := factsIn(turn.Told, language), factsIn(turn.Prompt, language)
	if steps := invitation(fresh, turn.Told, language); steps != "" {
		move["plan"] = steps
	}
	switch schema := string(turn.Action); {
	case strings.Contains(schema, `"say"`):
		move["say"] = nextLine(turn, known, language)
	case strings.Contains(schema, `"thought"`) && len(fresh) > 0:
		move["thought"] = playerPonders.In(language, fresh[len(fresh)-1])
	case strings.Contains(schema, `"thought"`):
		move["thought"] = playerMuses.In(language)
	default:
		move["plan"] = ""
	}
	return move
}

// factsIn lists secrets, whispers and gossip, in the order in which they were first told.
func factsIn(told, language string) (facts []string) {
	for _, match := range factTold().FindAllStringSubmatch(told, -1) {
		quoted, _ := strconv.Unquote(match[3])
		fact, isGossip := strings.CutPrefix(match[1]+quoted, playerGossips.In(language, ""))
		if (isGossip || match[2] != "says: ") && !slices.Contains(facts, fact) {
			facts = append(facts, fact)
		}
	}
	return facts
}

func nextLine(turn builtin.Turn, known []string, language string) string {
	talk := turn.Told[max(strings.LastIndex(turn.Told, wordsFallIntoTalk.In(language)), 0):]
	said := factsIn(talk, language)
	for _, fact := range slices.Backward(known) {
		if !slices.Contains(said, fact) || !strings.Contains(talk, playerGossips.In(language, "")) {
			return playerGossips.In(language, fact)
		}
	}
	lines, hash := playerChats, fnv.New32a()
	if len(said) > 0 {
		lines = playerWonders
	}
	hash.Write([]byte(turn.Seat + strconv.Itoa(len(turn.Told))))
	if line := lines[int(hash.Sum32()>>8)%len(lines)].In(language); !strings.Contains(talk, line) {
		return line
	}
	return ""
}

// invitation is a step to the time and place that a fact names, if one does and the time is still to come.
func invitation(facts []string, told, language string) string {
	lists := placeList().FindAllStringSubmatch(told, -1)
	if lists == nil {
		return ""
	}
	places := strings.Split(lists[len(lists)-1][1]+lists[len(lists)-1][2], wordsComma.In(language))
	now := ""
	if times := situationTime().FindAllStringSubmatch(told, -1); times != nil {
		now = times[len(times)-1][1]
	}
	for _, fact := range facts {
		at := clockTime().FindString(fact)
		if i := slices.IndexFunc(places, func(place string) bool { return strings.Contains(fact, place) }); i >= 0 && len(at) == len(now) && at > now {
			return playerComes.In(language, at, places[i])
		}
	}
	return ""
}
