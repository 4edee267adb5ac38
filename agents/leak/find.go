package leak

import (
	"slices"
	"strings"

	"teamtui/agents/model"
	"teamtui/agents/reply"
	"teamtui/internal/lazy"
)

// run is a stretch of text with nothing but calls and their markup. It has no calls if none could be named.
type run struct {
	reply.Span
	calls   []model.ToolCall
	written string // without a fence
}

const (
	// maxSetbacks bounds the work on a text that is full of broken markup, since each may have the rest read again.
	maxSetbacks = 64
	// maxHead is how many bytes tell whether a run can begin.
	maxHead = 200
)

var (
	startsMarkup = atStart(opener + `|` + invokeTag + `|` + harmonyHead)
	// startsPlainly matches the forms without markup of their own, which must start a line or follow a colon.
	startsPlainly = atStart(jsonStart + `|<\w+>\s*<\w+>|\(called `)
	// showsExample is how a sentence presents what follows it, and namesExample leaves no doubt of that. discusses is talk of markup.
	showsExample = lazy.Regexp(`(?i)\b(?:examples?|e\.g|for instance|such as|like (?:this|so)|looks? like|formats?|syntax|markup|samples?|templates?|emits?|would)\b|\blike:|例如|比如|示例|例子|举例|格式|语法|形如|像这样|长这样`)
	namesExample = lazy.Regexp(`(?i)\b(?:(?:an|for) example|for instance|(?:this|here)(?: is|'s) (?:how|what) (?:[^i\s]\w*|it))\b|例如|比如|举例|个(?:例子|示例)`)
	discusses    = lazy.Regexp(`(?i)\b(?:pars(?:e[sdr]?|ing)|tags?|tokens?|xml|json|dsml|hermes|qwen|deepseek|mistral|kimi|glm|claude|anthropic|models?|(?:tool|function)[ -]calls?)\b|解析|标签|标记|模型|工具调用`)
	// callLanguages are those of a fence in which a model may put a call that it means.
	callLanguages = []string{"", "json", "xml", "tool_call", "tool_calls", "tool_code", "tool"}
)

// scan returns the runs that a text means as calls, and where its last run ends, be that an example.
func scan(text string, tools []model.Tool) (found []run, said int) {
	quotes := reply.Quotes(text)
	quotesFrom := 0 // where the offsets of quotes count from
	for at, setbacks := 0, 0; at < len(text) && setbacks < maxSetbacks; {
		end := len(text)
		if len(quotes) > 0 {
			end = max(quotesFrom+quotes[0].Start, at)
		}
		start := nextStart(text, at, end)
		if start < 0 && len(quotes) == 0 {
			break
		} else if start < 0 {
			if r, ok := inFence(text[quotesFrom:], quotes[0], tools); ok {
				return append(found, r.shifted(quotesFrom)), len(text)
			}
			at, quotes = quotesFrom+quotes[0].End, quotes[1:]
			continue
		}
		if at = start + 1; isQuotedInLine(text[said:start]) {
			continue
		}
		r, ok := readRun(text[said:], start-said, tools)
		if !ok {
			setbacks++
			continue
		}
		r.written = text[said:][r.Start:r.End]
		if r.isMeant(text[said:], tools) {
			found = append(found, r.shifted(said))
		}
		said += r.End
		if at = said; at > end { // a fence in an argument opens no block
			quotes, quotesFrom = reply.Quotes(text[at:]), at
			setbacks++
		}
	}
	return found, said
}

func (r run) shifted(by int) run {
	r.Start, r.End = r.Start+by, r.End+by
	return r
}

// nextStart returns the first offset from one up to another at which a run can begin, or -1.
func nextStart(text string, from, to int) int {
	for at := from; at < to; at++ {
		if !strings.ContainsRune("<[{(", rune(text[at])) {
			continue
		}
		head := text[at:min(at+maxHead, len(text))]
		if startsMarkup().MatchString(head) || (startsLine(text, at) || followsColon(text, at)) && startsPlainly().MatchString(head) {
			return at
		}
	}
	return -1
}

func followsColon(text string, at int) bool {
	before := strings.TrimRight(text[:at], " ")
	return reply.EndsInColon(before) && !strings.HasSuffix(before, `":`)
}

func startsLine(text string, at int) bool {
	before := strings.TrimRight(text[:at], " \t\ufeff")
	return before == "" || strings.HasSuffix(before, "\n")
}

// inFence takes a block for a call only if it holds nothing else, ends the reply, and stands alone or after a lead-in to work.
func inFence(text string, quote reply.Quote, tools []model.Tool) (run, bool) {
	body := quote.Body
	if body.End == 0 || !slices.Contains(callLanguages, quote.Language) || !isBlank(text[quote.End:]) {
		return run{}, false
	}
	lead := reply.LastSentence(text[:quote.Start])
	if !isBlank(text[:quote.Start]) && (!reply.LeadsToWork(lead) || showsExample().MatchString(lead)) {
		return run{}, false
	}
	r, ok := readRun(text[:body.End], body.Start, tools)
	if !ok || !isBlank(text[r.End:body.End]) || !r.isOffered(tools) {
		return run{}, false
	}
	r.Span, r.written = quote.Span, text[body.Start:body.End]
	return r, true
}

// maxLine is how far back the start of a line is looked for, in bytes.
const maxLine = 2 << 10

// isQuotedInLine reports whether what follows is in a code span, quotation marks, a block quote or a table.
func isQuotedInLine(before string) bool {
	before = before[max(len(before)-maxLine, 0):]
	line := strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:])
	return strings.Count(strings.ReplaceAll(line, "``", "`"), "`")%2 == 1 || strings.Count(line, `"`)%2 == 1 ||
		strings.Count(line, "“") > strings.Count(line, "”") || strings.HasPrefix(line, ">") || strings.HasPrefix(line, "|")
}

// isMeant tells a call from an example by the words around it. A model stops after its calls, and goes on after an example.
func (r run) isMeant(text string, tools []model.Tool) bool {
	lead := reply.LastSentence(text[:r.Start])
	after, _, _ := strings.Cut(strings.TrimSpace(text[r.End:]), "\n")
	if start := nextStart(after, 0, len(after)); start >= 0 && !isQuotedInLine(after[:start]) {
		after = after[:start]
	}
	restOfLine, _, _ := strings.Cut(text[r.End:], "\n")
	introduces := reply.EndsInColon(lead)
	switch {
	case namesExample().MatchString(lead) && !addsToFile().MatchString(lead), introduces && showsExample().MatchString(lead) && !isBlank(after):
		return false
	case leadsToCall(lead):
		return true
	case introduces && (showsExample().MatchString(lead) || discusses().MatchString(lead)):
		return false
	case isBlank(after):
		isOneLine := !strings.Contains(text[r.Start:r.End], "\n")
		isInSentence := isOneLine && strings.HasSuffix(text[:r.Start], " ") && !startsLine(text, r.Start) && !endsSentence().MatchString(lead)
		return !isInSentence && (!introduces || len(tools) == 0 || r.isOffered(tools))
	}
	around := lead + "\n" + after
	return isBlank(restOfLine) && !introduces && r.isOffered(tools) && !showsExample().MatchString(around) && !discusses().MatchString(around)
}

var (
	endsSentence  = lazy.Regexp(`[.!?:。！？：…>]$`)
	takesNextStep = lazy.Regexp(`(?i)^(?:(?:now|next|first|then|finally)\b|现在|接下来|接着|首先|先|然后|再|最后)`)
	addsToFile    = lazy.Regexp(`(?i)\b(?:add|create|update|fix)\b|\w\.[a-z]{2,4}\b|加|创建|修改`)
	comparesIt    = lazy.Regexp(`(?i)\blike(?: this| so)?:|形如|像这样|长这样|格式(?:如下|是)`)
)

func leadsToCall(lead string) bool {
	return reply.LeadsToWork(lead) || takesNextStep().MatchString(lead) && !comparesIt().MatchString(lead) && reply.EndsInColon(lead)
}

func (r run) isOffered(tools []model.Tool) bool {
	return len(r.calls) > 0 && !slices.ContainsFunc(r.calls, func(call model.ToolCall) bool { return !offers(tools, call.Name) })
}

func offers(tools []model.Tool, name string) bool {
	return slices.ContainsFunc(tools, func(tool model.Tool) bool { return tool.Name == name })
}

func isBlank(text string) bool { return strings.TrimLeft(text, space) == "" }
