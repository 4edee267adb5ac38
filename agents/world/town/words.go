package town

import "teamtui/agents/world"

// Parts of sentences.
var (
	wordsAsGiven      = world.Phrase{"%s", "%s"}
	wordsComma        = world.Phrase{", ", "、"}
	wordsDescribed    = world.Phrase{"%s (%s)", "%s（%s）"}
	wordsFallIntoTalk = world.Phrase{"fall into talk.", "聊了起来。"}
	wordsTheTown      = world.Phrase{"the town", "小镇"}
	wordsDayAndTime   = world.Phrase{"Day %d, %s", "第 %d 天 %s"}
	wordsExtent       = world.Phrase{"%d residents, %s to %s", "%d 位居民，%s 至 %s"}
	wordsForDays      = world.Phrase{", for %d days", "，共 %d 天"}
)

// What residents are told.
var (
	wordsTown  = world.Phrase{"This is %s. %s\nIts places: %s.", "这里是%s。%s\n地点：%s。"}
	wordsRules = world.Phrase{
		"You walk where your plan says. Those in the same place see what you are doing, and fall into talk; only those in a conversation hear it. " +
			"You know only what you have seen or been told. What you pass on, and to whom, is up to you.",
		"你会按自己的计划走动。同一地点的人看得见你在做什么，也会聊起来；只有参加交谈的人听得到谈话。你只知道自己见过、听过的事。说不说、对谁说，由你决定。"}
	wordsIdentity   = world.Phrase{"You are %s. %s Your home: %s.", "你是%s。%s你的住处：%s。"}
	wordsKnows      = world.Phrase{" You know %s.", "你认识：%s。"}
	wordsSecret     = world.Phrase{"Only you know: %s", "只有你知道：%s"}
	wordsNewDay     = world.Phrase{"Day %d begins.", "第 %d 天开始了。"}
	wordsSight      = world.Phrase{"%s %s: %s.", "%s %s：%s。"}
	wordsDoing      = world.Phrase{"%s %q", "%s %q"}
	wordsTalkBegins = world.Phrase{"%s %s: %s %s", "%s %s：%s%s"}
	wordsThought    = world.Phrase{"%s thinks: %q", "%s心想：%q"}
	wordsPlanned    = world.Phrase{"%s's plan: %s", "%s的计划：%s"}
	wordsNoPlan     = world.Phrase{
		"%s's plan has no step before %s, so it changes nothing. A step is written like: %s %s",
		"%s的计划里没有 %s 之前的安排，所以不起作用。每项安排这样写：%s %s"}
)

// What they are asked.
var (
	wordsPlan = world.Phrase{
		"Plan your day, from %s to %s. In `plan`, give steps of TIME PLACE ACTIVITY, with semicolons between them. Others can see an activity, so keep it to a few plain words. Places: %s.\nYour usual day: %s",
		"安排你从 %s 到 %s 的一天。在 `plan` 里按“时间 地点 活动”写出各项安排，用分号隔开。活动别人看得见，写几个字就好。地点：%s。\n你平常的一天：%s"}
	wordsPlanHuman = world.Phrase{
		"Plan %s to %s: type a place, or steps like these, or - to take these.\nYour usual day: %[4]s\nPlaces: %[3]s.",
		"安排 %s 到 %s：输入一个地点，或照下面的样子写几项；输入 - 则照常过。\n你平常的一天：%[4]s\n地点：%[3]s。"}
	wordsSituation = world.Phrase{"%s, %s.", "%s，%s。"}
	wordsWhereNow  = world.Phrase{"Where next? Type a place, or - to change nothing. Places: %s.", "接下来去哪里？输入一个地点；输入 - 则不变。地点：%s。"}
	wordsSpeak     = world.Phrase{
		"You are talking with %s. In `say`, give your next one or two sentences, or \"\" if you have no more to say.",
		"你正在和%s交谈。在 `say` 里写下你接着要说的一两句话；无话可说就写 \"\"。"}
	wordsSpeakHuman = world.Phrase{
		"What do you say to %s? Type - to say no more. To go somewhere afterwards, end with: -> %s",
		"你对%s说什么？输入 - 则不再说话。想随后去别处，就在末尾加上：-> %s"}
	wordsLastTurn  = world.Phrase{"It is your last turn in this conversation.", "这是你在这次交谈中最后一次发言。"}
	wordsOnWhisper = world.Phrase{"In `thought`, say to yourself what you make of the whisper.", "在 `thought` 里写下你对那句耳语的想法。"}
	wordsOnNews    = world.Phrase{"In `thought`, say to yourself what you make of the news that you have just heard.", "在 `thought` 里写下你对刚听到的消息的想法。"}
	wordsReflect   = world.Phrase{
		"Reflect. In `thought`, say to yourself in two sentences what you conclude from all that you have lately heard, about others and about what you want.",
		"回想一下。在 `thought` 里用两句话写下你从近来的见闻中得出的结论：关于别人，也关于你自己想要什么。"}
	wordsNextStep  = world.Phrase{"Next in your plan: %s. ", "你的下一项安排：%s。"}
	wordsMayReplan = world.Phrase{"Give `plan` (TIME PLACE ACTIVITY) only to change it.", "只有想改计划时才写 `plan`（时间 地点 活动）。"}
)

// What only the human reads.
var (
	wordsOpening = world.Phrase{
		"%s: at most %d moves, each a call. The residents do not hear your request. Whisper to one with @%[3]s TEXT, or end it with ? to interview them.",
		"%s：最多行动 %d 次，每次调用一次模型。居民听不到你的需求。用“@%[3]s 内容”对居民耳语；以问号结尾则是采访。"}
	wordsLegend       = world.Phrase{"%s · » talking", "%s · » 正在交谈"}
	wordsLegendSeated = world.Phrase{"you are %s, and see only this place · » talking", "你是%s，只看得到所在的地点 · » 正在交谈"}

	wordsSummary         = world.Phrase{"%s: %s. Conversations: %d. Moves: %d.", "%s：%s。交谈 %d 次，行动 %d 次。"}
	wordsWhoToldWhom     = world.Phrase{"## Who told whom", "## 谁告诉了谁"}
	wordsNotPassedOn     = world.Phrase{"## Not seen to spread", "## 未见传开"}
	wordsSecretOf        = world.Phrase{"Known to %s", "起初只有%s知道"}
	wordsWhisperedTo     = world.Phrase{"Whispered to %s", "你对%s的耳语"}
	wordsReach           = world.Phrase{"%s, and in the end to %d of %d.", "%s；最后 %[3]d 人中有 %[2]d 人知道。"}
	wordsTelling         = world.Phrase{"%s → %s, %s, %s", "%s → %s，%s，%s"}
	wordsQuote           = world.Phrase{": “%s”", "：“%s”"}
	wordsTooManyTellings = world.Phrase{"Only the first %d tellings were followed.", "只追踪了前 %d 次转告。"}
	wordsKept            = world.Phrase{"%s: %s", "%s：%s"}
	wordsUntraceable     = world.Phrase{" (It has no word to follow.)", "（其中没有可追踪的词。）"}
	wordsNoFacts         = world.Phrase{"There was nothing to follow. Give a resident `secrets`, or whisper to one.", "没有可追踪的消息。可以给居民写上 `secrets`，或对某位居民耳语。"}
	wordsMethod          = world.Phrase{
		"A telling is a line with a fact's key words, from someone who knew it. Other wordings are missed, and a denial counts.",
		"知情者说出一条消息的关键词，就算一次转告。换了说法的会漏掉，否认也会算上。"}
)
