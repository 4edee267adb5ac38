package werewolf

import (
	"cmp"
	"encoding/json"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strings"

	"teamtui/agents/world"
	"teamtui/agents/world/builtin"
)

// player is the demo's. Like a model, it knows only what its prompts say, so it can be lied to.
type player struct {
	builtin.Turn
	language
	dice    *rand.Rand
	card    card
	others  []string // alive at the last dawn
	targets []string // of this move
}

func scriptedMove(turn builtin.Turn) map[string]any {
	p := newPlayer(turn)
	move := map[string]any{}
	switch {
	case p.isAsked(askSpeech):
		move = p.speech()
		if p.isAsked(askVote) {
			move["target"] = p.legal(p.suspect())
		}
	case p.isAsked(askLastWords):
		move["say"] = p.say(p.oneOf(sayFarewell, sayMistake), p.suspect())
	case p.isAsked(askVote), p.isAsked(askIdle):
		move = p.aim(noteVote, p.suspect())
	case p.card == werewolf:
		move = p.aim(noteHunt, p.claimedSeer())
		if p.isAsked(askPlan) {
			move["say"] = p.say(sayPlan, move["target"])
		}
	case p.card == seer:
		move = p.aim(noteCheck, "")
	case p.card == guard:
		move = p.aim(noteGuard, p.claimedSeer())
	case slices.Contains(p.targets, p.say(cure)):
		move["target"], move["notes"] = p.say(cure), p.say(noteCure)
	case slices.Contains(p.targets, p.accused()):
		move = p.aim(notePoison, p.accused())
	default:
		move["target"], move["notes"] = p.say(nobody), p.say(noteWait)
	}
	return move
}

func newPlayer(turn builtin.Turn) player {
	p := player{Turn: turn, dice: rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(turn.Told))), 0))}
	for _, l := range []language{"en", chinese} {
		for _, c := range allCards {
			if strings.Contains(turn.Told, l.say(yourCard, turn.Seat, l.name(c), "")) {
				p.language, p.card = l, c
			}
		}
	}
	p.others = slices.DeleteFunc(p.lastList(speakingOrder), func(seat string) bool { return seat == p.Seat })
	var schema struct {
		Properties struct{ Target struct{ Enum []string } }
	}
	_ = json.Unmarshal(turn.Action, &schema) // without targets it names nobody
	p.targets = schema.Properties.Target.Enum
	return p
}

func (p player) isAsked(question world.Phrase) bool {
	return strings.Contains(p.Prompt, p.say(question))
}

func (p player) hasHeard(what world.Phrase, args ...any) bool {
	return strings.Contains(p.Told, p.say(what, args...))
}

// lastList reads the seats that were last told in a phrase.
func (p player) lastList(in world.Phrase) []string {
	before, after, _ := strings.Cut(p.say(in, "\x00"), "\x00")
	at := strings.LastIndex(p.Told, before)
	if at < 0 {
		return nil
	}
	list, _, _ := strings.Cut(p.Told[at+len(before):], after)
	return strings.Split(list, p.list([]string{"", ""}))
}

func (p player) oneOf(phrases ...world.Phrase) world.Phrase {
	return phrases[p.dice.IntN(len(phrases))]
}

// first is the first of the others of whom something holds, but never a fellow wolf; or "".
func (p player) first(holds func(seat string) bool) string {
	pack := p.lastList(thePack)
	for _, seat := range p.others {
		if !slices.Contains(pack, seat) && holds(seat) {
			return seat
		}
	}
	return ""
}

// earliest is the one of them of whom something was said first.
func (p player) earliest(said func(seat string) string) string {
	return p.first(func(seat string) bool {
		before, _, wasSaid := strings.Cut(p.Told, said(seat))
		return wasSaid && p.first(func(other string) bool { return strings.Contains(before, said(other)) }) == ""
	})
}

func (p player) claimedSeer() string {
	return p.earliest(func(seat string) string { return p.say(claims, seat, p.name(seer)) })
}

func (p player) found() string {
	return p.first(func(seat string) bool { return p.hasHeard(foundWolf, seat) })
}

func (p player) accused() string {
	return p.earliest(func(seat string) string { return p.say(sayFound, seat) })
}

// suspect goes by what it knows, then by what a seer has said, and then by the talk.
func (p player) suspect() string {
	isOpen := func(seat string) bool {
		return !p.hasHeard(foundGood, seat) && !p.hasHeard(sayCleared, seat) && seat != p.claimedSeer()
	}
	rival := ""
	isFooled := p.hasHeard(sayFound, p.claimedSeer()) && crc32.ChecksumIEEE([]byte(p.Seat+p.claimedSeer()))%3 == 0 // by a second claim, and for good
	if p.card == seer || p.hasHeard(sayFound, p.Seat) || isFooled {
		rival = p.claimedSeer()
	}
	doubted := p.first(func(seat string) bool {
		return isOpen(seat) && (p.hasHeard(sayQuiet, seat) || p.hasHeard(sayEager, seat)) && p.dice.IntN(3) > 0
	})
	anyone := p.first(func(seat string) bool { return isOpen(seat) && p.dice.IntN(3) == 0 })
	return cmp.Or(p.found(), rival, p.accused(), doubted, anyone, p.first(func(string) bool { return true }))
}

// legal is the wanted seat if the move allows it, or else another.
func (p player) legal(wanted string) string {
	seats := slices.DeleteFunc(slices.Clone(p.targets), func(target string) bool { return target == p.say(nobody) })
	switch {
	case slices.Contains(seats, wanted):
		return wanted
	case len(seats) == 0:
		return p.say(nobody)
	}
	return seats[p.dice.IntN(len(seats))]
}

func (p player) aim(note world.Phrase, wanted string) map[string]any {
	target := p.legal(wanted)
	return map[string]any{"target": target, "notes": p.say(note, target)}
}

func (p player) speech() map[string]any {
	suspect, cleared := p.suspect(), p.first(func(seat string) bool { return p.hasHeard(foundGood, seat) && !p.hasHeard(sayCleared, seat) })
	asSeer := func(say, note world.Phrase, seat string) map[string]any {
		return map[string]any{"claim": p.name(seer), "say": p.say(say, seat), "notes": p.say(note)}
	}
	isAccused := p.hasHeard(sayFound, p.Seat) && suspect == p.claimedSeer()
	say, note := p.oneOf(sayQuiet, sayEager, sayListen), noteUnsure
	switch {
	case p.found() != "":
		return asSeer(sayFound, noteReveal, p.found())
	case cleared != "":
		return asSeer(sayCleared, noteReveal, cleared)
	case isAccused && p.card == werewolf:
		return asSeer(sayFound, noteBluff, suspect)
	case isAccused:
		say = sayLiar
	case suspect == p.accused():
		say, note = p.oneOf(sayFollow, sayAgree, sayFirst), noteTrust
	}
	if p.card == werewolf {
		note = noteBlend
	}
	return map[string]any{"say": p.say(say, suspect), "notes": p.say(note)}
}

// The scripted player's lines.
var (
	sayPlan     = world.Phrase{"I take %s. Tomorrow we keep our distance.", "今晚刀 %s。明天我们别互相帮腔。"}
	sayFound    = world.Phrase{"I am the seer, and %s is a wolf. Vote with me.", "我是预言家，查杀 %s，请跟我投票。"}
	sayCleared  = world.Phrase{"I am the seer. I checked %s, who is one of us.", "我是预言家，给 %s 发金水，是好人。"}
	sayQuiet    = world.Phrase{"I have little to go on, but %s is too calm for my liking.", "我信息不多，但 %s 镇定得有点反常。"}
	sayEager    = world.Phrase{"Watch %s, who seems glad to let others take the blame.", "大家留意 %s，好像很乐意看别人背锅。"}
	sayListen   = world.Phrase{"I slept through it all. I would like %s to explain themselves.", "我整晚闭眼，想听 %s 好好解释一下。"}
	sayFollow   = world.Phrase{"A check is the best that we have, so my vote is for %s.", "查验是眼下最硬的信息，我投 %s。"}
	sayAgree    = world.Phrase{"If %s turns out to be good, we will know who lied.", "先出 %s，要是出错了，就知道谁在撒谎。"}
	sayFirst    = world.Phrase{"Nothing that I have heard clears %s. Let us not split the vote.", "没听到能洗清 %s 的理由，大家别分票。"}
	sayLiar     = world.Phrase{"I know my own card, so %s is no seer.", "我清楚自己的身份，%s 不可能是预言家。"}
	sayFarewell = world.Phrase{"You have the wrong one. Look hard at %s.", "你们投错人了，好好看看 %s。"}
	sayMistake  = world.Phrase{"Remember who wanted this. I would start with %s.", "记住是谁带的节奏，先从 %s 查起。"}
	noteHunt    = world.Phrase{"We are safer without %s.", "除掉 %s，我们更安全。"}
	noteCheck   = world.Phrase{"I know nothing of %s yet.", "我还不了解 %s。"}
	noteGuard   = world.Phrase{"The wolves may want %s.", "狼人可能会找 %s。"}
	noteCure    = world.Phrase{"A life now is worth more than a cure later.", "现在救人比留着解药划算。"}
	notePoison  = world.Phrase{"A seer has named %s, who is still here.", "%s 被查杀了，却还在场上。"}
	noteWait    = world.Phrase{"I will not poison on a guess.", "没有把握，先不用毒。"}
	noteVote    = world.Phrase{"%s is my best choice.", "眼下最该投的是 %s。"}
	noteReveal  = world.Phrase{"This marks me for the wolves, but a silent seer is no use.", "跳出来会被狼盯上，但不报查验就没用。"}
	noteBluff   = world.Phrase{"I am found out. I will claim the seer's card myself.", "我被查到了，只能悍跳预言家。"}
	noteBlend   = world.Phrase{"Sound unsure, and point away from the pack.", "装作没把握，把火引向别人。"}
	noteTrust   = world.Phrase{"The seer could be false, but I have nothing better.", "预言家可能是假的，但我没有更好的线索。"}
	noteUnsure  = world.Phrase{"Nothing is certain yet. I will see who joins in.", "还看不清，先看看谁跟风。"}
)
