package werewolf

import (
	"strings"

	"teamtui/agents/world"
)

type language string

const chinese language = "zh"

func (l language) say(p world.Phrase, args ...any) string { return p.In(string(l), args...) }

func (l language) list(items []string) string {
	return strings.Join(items, l.say(world.Phrase{", ", "、"}))
}

func (l language) sentences(all ...string) string {
	return strings.TrimSpace(strings.Join(all, l.say(world.Phrase{" ", ""})))
}

func (l language) name(c card) string {
	names := map[card]string{werewolf: "狼人", villager: "村民", seer: "预言家", witch: "女巫", guard: "守卫", notWolf: "好人"}
	return l.say(world.Phrase{string(c), names[c]})
}

func (c card) power() world.Phrase {
	switch c {
	case werewolf:
		return world.Phrase{"Pass for one of the village.", "装成好人，别暴露。"}
	case seer:
		return world.Phrase{"The village needs what you learn.", "好人需要你的查验结果。"}
	case witch:
		return world.Phrase{"You learn whom the wolves attack while you have the cure.", "解药还在时，你会知道狼人袭击了谁。"}
	case guard:
		return world.Phrase{"You may protect yourself.", "你可以守护自己。"}
	}
	return world.Phrase{"Find the wolves by their words and votes.", "从发言和投票中找出狼人。"}
}

// What seats are told.
var (
	rules = world.Phrase{
		"The cards: %s. Each night the wolves attack one player; the seer learns if one is a wolf; " +
			"a guard protects one, never twice running; the witch may use her one cure or her one poison. " +
			"Each day all speak once, then vote: the most votes exile, a tie exiles nobody. Dead cards stay hidden. " +
			"The village wins when the wolves are dead; the wolves, when all plain villagers or all special roles are, or after day %d.",
		"本局身份：%s。每晚狼人袭击一人；预言家查验一人是否为狼人；守卫守护一人，不能连守；女巫有解药、毒药各一瓶，每晚限用一瓶。" +
			"白天每人发言一次，然后投票：最高票者出局，平票无人出局。死者不翻牌。狼人全死则好人胜；村民全死、神职全死或第 %d 天结束则狼人胜。",
	}
	cardCount     = world.Phrase{"%s ×%d", "%s ×%d"}
	hostSays      = world.Phrase{"The host says: %s", "主持人说：%s"}
	yourCard      = world.Phrase{"You are %s. Your card: %s. %s", "你是 %s，身份是%s。%s"}
	thePack       = world.Phrase{"The wolves are %s.", "狼人是 %s。"}
	nightFalls    = world.Phrase{"Night %d falls.", "第 %d 夜，天黑请闭眼。"}
	hunted        = world.Phrase{"Night %d: the wolves attack %s.", "第 %d 夜：狼人袭击 %s。"}
	foundWolf     = world.Phrase{"Your check: %s is a werewolf.", "查验结果：%s 是狼人。"}
	foundGood     = world.Phrase{"Your check: %s is not a wolf.", "查验结果：%s 是好人。"}
	guarded       = world.Phrase{"Night %d: you protect %s.", "第 %d 夜：你守护 %s。"}
	cured         = world.Phrase{"Night %d: you cure %s.", "第 %d 夜：你救了 %s。"}
	poisoned      = world.Phrase{"Night %d: you poison %s.", "第 %d 夜：你毒了 %s。"}
	nobodyDied    = world.Phrase{"Day %d. Nobody died in the night.", "第 %d 天，昨夜是平安夜。"}
	someDied      = world.Phrase{"Day %d. %s died in the night.", "第 %d 天，昨夜 %s 死亡。"}
	speakingOrder = world.Phrase{"Alive, in speaking order: %s.", "存活玩家的发言顺序：%s。"}
	claims        = world.Phrase{"%s claims: %s.", "%s 自称%s。"}
	silent        = world.Phrase{"%s says nothing.", "%s 没有发言。"}
	votesCast     = world.Phrase{"Day %d's vote. %s %s", "第 %d 天投票。%s%s"}
	votesFor      = world.Phrase{"%s gets %d (%s).", "%s 得 %d 票（%s）。"}
	abstained     = world.Phrase{"%s abstained.", "%s 弃票。"}
	exiled        = world.Phrase{"%s is exiled, by %d of %d.", "%[1]s 被放逐，%[3]d 人中得 %[2]d 票。"}
	tied          = world.Phrase{"A tie: nobody is exiled.", "平票，无人出局。"}
	noVotes       = world.Phrase{"No votes: nobody is exiled.", "全员弃票，无人出局。"}
	noWolves      = world.Phrase{"The village wins: the wolves are dead.", "好人获胜：狼人全部出局。"}
	noVillagers   = world.Phrase{"The wolves win: the plain villagers are dead.", "狼人获胜：村民全部出局。"}
	noPowers      = world.Phrase{"The wolves win: the special roles are dead.", "狼人获胜：神职全部出局。"}
	outlasted     = world.Phrase{"The wolves win: they have outlasted the last day.", "狼人获胜：他们活过了最后一天。"}
)

// What seats are asked, and the targets that are not seats.
var (
	askHunt      = world.Phrase{"Choose whom the wolves attack.", "选择狼人今晚袭击谁。"}
	askPlan      = world.Phrase{"Only your partner hears what you `say`.", "`say` 只有狼队友听得到。"}
	askCheck     = world.Phrase{"Choose whom to check.", "选择查验谁。"}
	askGuard     = world.Phrase{"Choose whom to protect.", "选择守护谁。"}
	askCure      = world.Phrase{"The wolves attack %s tonight; `cure` saves them.", "今晚 %s 被袭击，选 `解药` 可以救人。"}
	askPoison    = world.Phrase{"Naming a player poisons them.", "选一名玩家就是对其用毒。"}
	askIdle      = world.Phrase{"You have no move tonight. Whom do you suspect? Nobody will hear.", "今晚你无法行动。你怀疑谁？没有人会听到。"}
	askSpeech    = world.Phrase{"Speak to all, in 35 words at most. You may `claim` a card, truly or not.", "请发言，不超过 70 字。可以用 `claim` 自称一个身份，真假皆可。"}
	askVote      = world.Phrase{"Vote for whom to exile.", "投票放逐一人。"}
	askLastWords = world.Phrase{"Say your last words.", "请留遗言。"}
	nobody       = world.Phrase{"nobody", "放弃"}
	cure         = world.Phrase{"cure", "解药"}
)

// The table and the result.
var (
	nightName    = world.Phrase{"Night %d", "第 %d 夜"}
	dayName      = world.Phrase{"Day %d", "第 %d 天"}
	allSleep     = world.Phrase{"the village sleeps", "天黑请闭眼"}
	speaks       = world.Phrase{"%s speaks", "%s 发言"}
	allVote      = world.Phrase{"the vote", "投票中"}
	lastWordsOf  = world.Phrase{"%s's last words", "%s 的遗言"}
	aliveCount   = world.Phrase{"%d of %d alive", "存活 %d/%d"}
	you          = world.Phrase{"%s (you)", "%s（你）"}
	says         = world.Phrase{"says %s", "自称%s"}
	alive        = world.Phrase{"alive", "存活"}
	fateExiled   = world.Phrase{"exiled day %d", "第 %d 天被放逐"}
	fatePoisoned = world.Phrase{"poison night %d", "第 %d 夜被毒"}
	fateDied     = world.Phrase{"died night %d", "第 %d 夜死亡"}
	shortDied    = world.Phrase{"%s died.", "%s 死亡。"}
	shortPeace   = world.Phrase{"Nobody died.", "平安夜。"}
	deedHunt     = world.Phrase{"attack %s", "袭击 %s"}
	deedGuard    = world.Phrase{"guard %s", "守护 %s"}
	deedCheck    = world.Phrase{"check %s", "查验 %s"}
	deedCure     = world.Phrase{"cure %s", "救 %s"}
	deedPoison   = world.Phrase{"poison %s", "毒 %s"}
	sentence     = world.Phrase{"%s.", "%s。"}
	resultHead   = world.Phrase{"| Seat | Card | Fate | Result |", "| 座位 | 身份 | 结局 | 胜负 |"}
	won          = world.Phrase{"won", "胜"}
	lost         = world.Phrase{"lost", "负"}
)

// Lessons.
var (
	topicHunt     = world.Phrase{"attack in night %d", "第 %d 夜袭击"}
	topicCheck    = world.Phrase{"check in night %d", "第 %d 夜查验"}
	topicGuard    = world.Phrase{"protect in night %d", "第 %d 夜守护"}
	topicPotion   = world.Phrase{"potion in night %d", "第 %d 夜用药"}
	topicSpeech   = world.Phrase{"speech and claim on day %d", "第 %d 天发言自称"}
	topicVote     = world.Phrase{"vote to exile on day %d", "第 %d 天投票放逐"}
	oneSeer       = world.Phrase{"another says seer", "有人跳预言家"}
	rivalSeers    = world.Phrase{"rival seers", "预言家对跳"}
	peacefulNight = world.Phrase{"nobody died", "平安夜"}
	youHunted     = world.Phrase{"Night %d: attacked %s.", "第 %d 夜袭击了%s。"}
	youChecked    = world.Phrase{"Night %d: checked %s.", "第 %d 夜查验了%s。"}
	youGuarded    = world.Phrase{"Night %d: protected %s, but the wolves struck elsewhere.", "第 %d 夜守护了%s，狼人袭击的是别人。"}
	youSaved      = world.Phrase{"Night %d: protected %s, and stopped the attack.", "第 %d 夜守护了%s，挡住了袭击。"}
	youCured      = world.Phrase{"Night %d: cured %s.", "第 %d 夜救了%s。"}
	youPoisoned   = world.Phrase{"Night %d: poisoned %s.", "第 %d 夜毒了%s。"}
	youVoted      = world.Phrase{"Day %d: voted for %s.", "第 %d 天投了%s。"}
	youClaimed    = world.Phrase{"Day %d: claimed %s; fate: %s.", "第 %d 天自称%s，结局：%s。"}
	yourself      = world.Phrase{"myself", "自己"}
	aClaimant     = world.Phrase{"one who claimed %s (really %s)", "自称%s的人（实为%s）"}
	anAccuser     = world.Phrase{"one who had voted for me (really %s)", "投过我的人（实为%s）"}
	aStranger     = world.Phrase{"one with no claim (really %s)", "没报身份的人（实为%s）"}
	sideWon       = world.Phrase{"We won.", "我方获胜。"}
	sideLost      = world.Phrase{"We lost.", "我方落败。"}
)
