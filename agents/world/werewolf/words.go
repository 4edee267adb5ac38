package werewolf

import (
	"fmt"
	"strings"
)

// phrase is a format in both languages.
type phrase struct{ en, zh string }

type language string

const chinese language = "zh"

func (l language) say(p phrase, args ...any) string {
	if l == chinese {
		return fmt.Sprintf(p.zh, args...)
	}
	return fmt.Sprintf(p.en, args...)
}

func (l language) list(items []string) string { return strings.Join(items, l.say(phrase{", ", "、"})) }

func (l language) sentences(all ...string) string {
	return strings.TrimSpace(strings.Join(all, l.say(phrase{" ", ""})))
}

func (l language) name(c card) string {
	names := map[card]string{werewolf: "狼人", villager: "村民", seer: "预言家", witch: "女巫", guard: "守卫", notWolf: "好人"}
	return l.say(phrase{string(c), names[c]})
}

func (c card) power() phrase {
	switch c {
	case werewolf:
		return phrase{"Pass for one of the village.", "装成好人，别暴露。"}
	case seer:
		return phrase{"The village needs what you learn.", "好人需要你的查验结果。"}
	case witch:
		return phrase{"You learn whom the wolves attack while you have the cure.", "解药还在时，你会知道狼人袭击了谁。"}
	case guard:
		return phrase{"You may protect yourself.", "你可以守护自己。"}
	}
	return phrase{"Find the wolves by their words and votes.", "从发言和投票中找出狼人。"}
}

// What seats are told.
var (
	rules = phrase{
		"The cards: %s. Each night the wolves attack one player; the seer learns if one is a wolf; " +
			"a guard protects one, never twice running; the witch may use her one cure or her one poison. " +
			"Each day all speak once, then vote: the most votes exile, a tie exiles nobody. Dead cards stay hidden. " +
			"The village wins when the wolves are dead; the wolves, when all plain villagers or all special roles are, or after day %d.",
		"本局身份：%s。每晚狼人袭击一人；预言家查验一人是否为狼人；守卫守护一人，不能连守；女巫有解药、毒药各一瓶，每晚限用一瓶。" +
			"白天每人发言一次，然后投票：最高票者出局，平票无人出局。死者不翻牌。狼人全死则好人胜；村民全死、神职全死或第 %d 天结束则狼人胜。",
	}
	cardCount     = phrase{"%s ×%d", "%s ×%d"}
	hostSays      = phrase{"The host says: %s", "主持人说：%s"}
	yourCard      = phrase{"You are %s. Your card: %s. %s", "你是 %s，身份是%s。%s"}
	thePack       = phrase{"The wolves are %s.", "狼人是 %s。"}
	nightFalls    = phrase{"Night %d falls.", "第 %d 夜，天黑请闭眼。"}
	hunted        = phrase{"Night %d: the wolves attack %s.", "第 %d 夜：狼人袭击 %s。"}
	foundWolf     = phrase{"Your check: %s is a werewolf.", "查验结果：%s 是狼人。"}
	foundGood     = phrase{"Your check: %s is not a wolf.", "查验结果：%s 是好人。"}
	guarded       = phrase{"Night %d: you protect %s.", "第 %d 夜：你守护 %s。"}
	cured         = phrase{"Night %d: you cure %s.", "第 %d 夜：你救了 %s。"}
	poisoned      = phrase{"Night %d: you poison %s.", "第 %d 夜：你毒了 %s。"}
	nobodyDied    = phrase{"Day %d. Nobody died in the night.", "第 %d 天，昨夜是平安夜。"}
	someDied      = phrase{"Day %d. %s died in the night.", "第 %d 天，昨夜 %s 死亡。"}
	speakingOrder = phrase{"Alive, in speaking order: %s.", "存活玩家的发言顺序：%s。"}
	claims        = phrase{"%s claims: %s.", "%s 自称%s。"}
	silent        = phrase{"%s says nothing.", "%s 没有发言。"}
	votesCast     = phrase{"Day %d's vote. %s %s", "第 %d 天投票。%s%s"}
	votesFor      = phrase{"%s gets %d (%s).", "%s 得 %d 票（%s）。"}
	abstained     = phrase{"%s abstained.", "%s 弃票。"}
	exiled        = phrase{"%s is exiled, by %d of %d.", "%[1]s 被放逐，%[3]d 人中得 %[2]d 票。"}
	tied          = phrase{"A tie: nobody is exiled.", "平票，无人出局。"}
	noVotes       = phrase{"No votes: nobody is exiled.", "全员弃票，无人出局。"}
	noWolves      = phrase{"The village wins: the wolves are dead.", "好人获胜：狼人全部出局。"}
	noVillagers   = phrase{"The wolves win: the plain villagers are dead.", "狼人获胜：村民全部出局。"}
	noPowers      = phrase{"The wolves win: the special roles are dead.", "狼人获胜：神职全部出局。"}
	outlasted     = phrase{"The wolves win: they have outlasted the last day.", "狼人获胜：他们活过了最后一天。"}
)

// What seats are asked, and the targets that are not seats.
var (
	askHunt      = phrase{"Choose whom the wolves attack.", "选择狼人今晚袭击谁。"}
	askPlan      = phrase{"Only your partner hears what you `say`.", "`say` 只有狼队友听得到。"}
	askCheck     = phrase{"Choose whom to check.", "选择查验谁。"}
	askGuard     = phrase{"Choose whom to protect.", "选择守护谁。"}
	askCure      = phrase{"The wolves attack %s tonight; `cure` saves them.", "今晚 %s 被袭击，选 `解药` 可以救人。"}
	askPoison    = phrase{"Naming a player poisons them.", "选一名玩家就是对其用毒。"}
	askIdle      = phrase{"You have no move tonight. Whom do you suspect? Nobody will hear.", "今晚你无法行动。你怀疑谁？没有人会听到。"}
	askSpeech    = phrase{"Speak to all, in 35 words at most. You may `claim` a card, truly or not.", "请发言，不超过 70 字。可以用 `claim` 自称一个身份，真假皆可。"}
	askVote      = phrase{"Vote for whom to exile.", "投票放逐一人。"}
	askLastWords = phrase{"Say your last words.", "请留遗言。"}
	nobody       = phrase{"nobody", "放弃"}
	cure         = phrase{"cure", "解药"}
)

// The table and the result.
var (
	nightName    = phrase{"Night %d", "第 %d 夜"}
	dayName      = phrase{"Day %d", "第 %d 天"}
	allSleep     = phrase{"the village sleeps", "天黑请闭眼"}
	speaks       = phrase{"%s speaks", "%s 发言"}
	allVote      = phrase{"the vote", "投票中"}
	lastWordsOf  = phrase{"%s's last words", "%s 的遗言"}
	aliveCount   = phrase{"%d of %d alive", "存活 %d/%d"}
	you          = phrase{"%s (you)", "%s（你）"}
	says         = phrase{"says %s", "自称%s"}
	alive        = phrase{"alive", "存活"}
	fateExiled   = phrase{"exiled day %d", "第 %d 天被放逐"}
	fatePoisoned = phrase{"poison night %d", "第 %d 夜被毒"}
	fateDied     = phrase{"died night %d", "第 %d 夜死亡"}
	shortDied    = phrase{"%s died.", "%s 死亡。"}
	shortPeace   = phrase{"Nobody died.", "平安夜。"}
	deedHunt     = phrase{"attack %s", "袭击 %s"}
	deedGuard    = phrase{"guard %s", "守护 %s"}
	deedCheck    = phrase{"check %s", "查验 %s"}
	deedCure     = phrase{"cure %s", "救 %s"}
	deedPoison   = phrase{"poison %s", "毒 %s"}
	sentence     = phrase{"%s.", "%s。"}
	resultHead   = phrase{"| Seat | Card | Fate | Result |", "| 座位 | 身份 | 结局 | 胜负 |"}
	won          = phrase{"won", "胜"}
	lost         = phrase{"lost", "负"}
)

// Lessons.
var (
	topicHunt     = phrase{"attack in night %d", "第 %d 夜袭击"}
	topicCheck    = phrase{"check in night %d", "第 %d 夜查验"}
	topicGuard    = phrase{"protect in night %d", "第 %d 夜守护"}
	topicPotion   = phrase{"potion in night %d", "第 %d 夜用药"}
	topicSpeech   = phrase{"speech and claim on day %d", "第 %d 天发言自称"}
	topicVote     = phrase{"vote to exile on day %d", "第 %d 天投票放逐"}
	oneSeer       = phrase{"another says seer", "有人跳预言家"}
	rivalSeers    = phrase{"rival seers", "预言家对跳"}
	peacefulNight = phrase{"nobody died", "平安夜"}
	youHunted     = phrase{"Night %d: attacked %s.", "第 %d 夜袭击了%s。"}
	youChecked    = phrase{"Night %d: checked %s.", "第 %d 夜查验了%s。"}
	youGuarded    = phrase{"Night %d: protected %s, but the wolves struck elsewhere.", "第 %d 夜守护了%s，狼人袭击的是别人。"}
	youSaved      = phrase{"Night %d: protected %s, and stopped the attack.", "第 %d 夜守护了%s，挡住了袭击。"}
	youCured      = phrase{"Night %d: cured %s.", "第 %d 夜救了%s。"}
	youPoisoned   = phrase{"Night %d: poisoned %s.", "第 %d 夜毒了%s。"}
	youVoted      = phrase{"Day %d: voted for %s.", "第 %d 天投了%s。"}
	youClaimed    = phrase{"Day %d: claimed %s; fate: %s.", "第 %d 天自称%s，结局：%s。"}
	yourself      = phrase{"myself", "自己"}
	aClaimant     = phrase{"one who claimed %s (really %s)", "自称%s的人（实为%s）"}
	anAccuser     = phrase{"one who had voted for me (really %s)", "投过我的人（实为%s）"}
	aStranger     = phrase{"one with no claim (really %s)", "没报身份的人（实为%s）"}
	sideWon       = phrase{"We won.", "我方获胜。"}
	sideLost      = phrase{"We lost.", "我方落败。"}
)
