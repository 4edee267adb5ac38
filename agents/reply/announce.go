package reply

import (
	"slices"
	"strings"

	"teamtui/internal/lazy"
)

// Intent is how clearly a text ends by announcing work.
type Intent int

// The degrees of intent.
const (
	NoIntent  Intent = iota
	Promises         // "I will update it now."
	BreaksOff        // "Let me update it now:"
)

const (
	// maxEnding is how much of a text's end is searched, in bytes.
	maxEnding = 600

	englishIntent = `(?i)(?:^|[,;:—–] ?|\b(?:so|and|but|now|next|then|first) )(?:let me|let's|i'll|i will|i(?:'m| am)(?: now)? (?:going|about) to|` +
		`i (?:still |also |now |first )?(?:need|have|want) to|time to)(?: (?:now|first|also|just|quickly|next|then|go ahead and|try to|proceed to|start by|begin by))*\b ?`
	chineseIntent = `(?:让我们?|我(?:先|来|将|会|要|去|这就|马上|现在|立即|立刻|接下来|需要|准备|再)|(?:^|[，,])(?:现在|接下来|下面|马上|这就)我?(?:就|来|先|去|开始))[^，,]{0,12}?`

	englishWriting = `(?:updat|fix|writ|rewrit|creat|add|edit|chang|modif|implement|appl|patch|replac|remov|delet|renam|refactor|correct|mak(?:e|ing) (?:th|a )|do (?:th|it|so)|proceed|continu|start|begin|get started)`
	englishLooking = `(?:read|re-read|look|tak(?:e|ing) a (?:\w+ )?look|see (?:wh|how|if|the)|check|double-check|open|search|find|list|inspect|examin|explor|investigat|review|verif|run|re-?run|test|tr[yi]|grep|view|reproduc|install)`
	chineseWriting = `(?:修改|修复|修正|更新|编写|写|创建|新建|添加|加上|补|实现|编辑|删除|替换|重构|改|应用|处理|动手|继续)`
	chineseLooking = `(?:看|读|检查|搜索|查|运行|执行|跑|测试|验证|打开|列出|复现|安装)`
)

var (
	fullStop   = lazy.Regexp(`[.!?]\s+|[。！？]`)
	willWrite  = lazy.Regexp(englishIntent + englishWriting + `|` + chineseIntent + chineseWriting)
	willLook   = lazy.Regexp(englishIntent + englishLooking + `|` + chineseIntent + chineseLooking)
	isUnderWay = lazy.Regexp(`(?i)^(?:now,? )?(?:updating|fixing|writing|creating|adding|editing|applying|reading|checking|running|looking)\b.*(?: now\.?|\.\.\.|…)$|^正在`)
	leadsOn    = lazy.Regexp(englishIntent + `|` + chineseIntent + `|^(?i:now|next|first|then|here(?:'s| is| are)|below|\w+ing \S+)\b|现在|接下来|首先|然后|下面|以下|如下`)
	// dependsOn marks work that waits for the reader or for another day, and work that is refused.
	dependsOn = lazy.Regexp(`(?i)\b(?:if you|if (?:so|not|needed|necessary|that|this|it|anything)|^if|once|unless|until|when(?:ever)? (?:you|the|it)|after|as soon as|later|otherwise|` +
		`next time|from now on|going forward|in (?:the )?future|follow-up|let me know|tell me|please|confirm|your? (?:answer|reply|approval|go-ahead|decision|confirmation|prefer|want|like)|say the word)\b|` +
		`如果|若|如需|如有|的话|一旦|否则|等你|等您|之后|以后|稍后|后续|下次|后，?我|请|告诉我|让我知道|需要[你您]|不会|不再`)
	plainWords = strings.NewReplacer("’", "'", "*", "", "`", "")
)

// Announced tells whether a reply's last sentence says what its author is about to do. A question, an offer
// and an item of a list say no such thing. Nor does a promise to run or check what the reply has just delivered.
func Announced(text string) Intent {
	p := newPage(text)
	last, blocks := p.above(len(p.lines)), p.blocks()
	if last < 0 || len(blocks) > 0 && blocks[len(blocks)-1].last >= last {
		return NoIntent
	}
	line := p.text(last)
	if headingLevel(line) > 0 || listMarker().MatchString(line) || strings.HasPrefix(line, ">") || strings.HasPrefix(line, "|") {
		return NoIntent
	}
	sentence := LastSentence(line)
	if EndsInColon(sentence) && leadsOn().MatchString(sentence) {
		return BreaksOff
	}
	if Asks(text) || questionEnd().MatchString(sentence) || dependsOn().MatchString(sentence) {
		return NoIntent
	}
	delivers := slices.ContainsFunc(blocks, func(b block) bool { return b.kind != proseBlock && b.kind != thoughtBlock })
	if willWrite().MatchString(sentence) || !delivers && (willLook().MatchString(sentence) || isUnderWay().MatchString(sentence)) {
		return Promises
	}
	return NoIntent
}

// LeadsToWork reports whether a sentence is its author's own lead-in to reading, running or changing something.
func LeadsToWork(sentence string) bool {
	return willWrite().MatchString(sentence) || willLook().MatchString(sentence) || isUnderWay().MatchString(sentence)
}

// LastSentence returns the end of a text's last line, without its markup.
func LastSentence(text string) string {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	text = text[max(len(text)-maxEnding, 0):]
	line := plainWords.Replace(text[strings.LastIndexByte(text, '\n')+1:])
	for _, end := range slices.Backward(fullStop().FindAllStringIndex(line, -1)) {
		if end[1] < len(line) && !strings.HasSuffix(line[:end[0]], "e.g") {
			return strings.TrimSpace(line[end[1]:])
		}
	}
	return strings.TrimSpace(line)
}

// EndsInColon reports whether a sentence introduces something, in English or Chinese.
func EndsInColon(sentence string) bool {
	return strings.HasSuffix(sentence, ":") || strings.HasSuffix(sentence, "：")
}
