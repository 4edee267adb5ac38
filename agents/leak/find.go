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
	calls []model.ToolCall
}

// maxRuns bounds the work on a text that is full of markup, since each run has the rest of the text read again.
const maxRuns = 64

var (
	// mayStart matches where a run can begin. Forms without markup of their own must start a line.
	mayStart = lazy.Regexp(`(?im)` + opener + `|` + invokeTag + `|` + harmonyHead + `|^[ \t\x{FEFF}]*(?:` + jsonStart + `|<\w+>\s*<\w+>|\(called )`)
	// showsExample is how a sentence presents what follows it, and namesExample leaves no doubt of that. discusses is talk of markup.
	showsExample = lazy.Regexp(`(?i)\b(?:examples?|e\.g|for instance|such as|like (?:this|so)|looks? like|formats?|syntax|markup|samples?|templates?|emits?|would)\b|\blike:|例如|比如|示例|例子|举例|格式|语法|形如|像这样|长这样`)
	namesExample = lazy.Regexp(`(?i)\b(?:(?:an|for) example|for instance)\b|例如|比如|举例|个(?:例子|示例)`)
	discusses    = lazy.Regexp(`(?i)\b(?:pars(?:e[sdr]?|ing)|tags?|tokens?|xml|json|dsml|hermes|qwen|deepseek|mistral|kimi|glm|claude|anthropic|models?|(?:tool|function)[ -]calls?)\b|解析|标签|标记|模型|工具调用`)
	// callLanguages are those of a fence in which a model may put a call that it means.
	callLanguages = []string{"", "json", "xml", "tool_call", "tool_calls", "tool_code", "tool"}
)

// find returns the runs that a text means as calls.
func find(text string, tools []model.Tool) []run {
	var found []run
	from := 0
	for range maxRuns {
		r, isMeant, ok := next(text[from:], tools)
		if !ok {
			break
		}
		r.Start, r.End = from+r.Start, from+r.End
		if from = r.End; isMeant {
			found = append(found, r)
		}
	}
	return found
}

// next returns a text's first run. Blocks are looked for again after each, since a fence in an argument opens none.
func next(text string, tools []model.Tool) (r run, isMeant, ok bool) {
	starts := mayStart().FindAllStringIndex(text, -1)
	if starts == nil {
		return run{}, false, false
	}
	quotes, tries := reply.Quotes(text), 0
	for _, start := range starts {
		at := start[0]
		for len(quotes) > 0 && quotes[0].End <= at {
			quotes = quotes[1:]
		}
		if len(quotes) > 0 && quotes[0].Start <= at {
			if r, ok = inFence(text, quotes[0], at, tools); ok {
				return r, true, true
			}
			continue
		}
		if isQuotedInLine(text[:at]) {
			continue
		}
		if r, ok = readRun(text, at, tools); ok {
			return r, r.isMeant(text, tools), true
		}
		if tries++; tries > maxRuns {
			break
		}
	}
	return run{}, false, false
}

// inFence takes a block for a call only if it holds nothing else, ends the reply, and stands alone or after a lead-in to work.
func inFence(text string, quote reply.Quote, at int, tools []model.Tool) (run, bool) {
	body := quote.Body
	if at < body.Start || at >= body.End || !slices.Contains(callLanguages, quote.Language) || !isBlank(text[body.Start:at]) || !isBlank(text[quote.End:]) {
		return run{}, false
	}
	lead := reply.LastSentence(text[:quote.Start])
	if !isBlank(lead) && (!reply.LeadsToWork(lead) || showsExample().MatchString(lead)) {
		return run{}, false
	}
	r, ok := readRun(text[:body.End], at, tools)
	if !ok || !isBlank(text[r.End:body.End]) || !r.isOffered(tools) {
		return run{}, false
	}
	r.Span = quote.Span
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
	if start := mayStart().FindStringIndex(after); start != nil && !isQuotedInLine(after[:start[0]]) {
		after = after[:start[0]]
	}
	restOfLine, _, _ := strings.Cut(text[r.End:], "\n")
	introduces := reply.EndsInColon(lead)
	switch {
	case introduces && (namesExample().MatchString(lead) || showsExample().MatchString(lead) && !isBlank(after)):
		return false
	case reply.LeadsToWork(lead):
		return true
	case introduces && (showsExample().MatchString(lead) || discusses().MatchString(lead)):
		return false
	case isBlank(after):
		isInSentence := !isBlank(lead) && !strings.HasSuffix(strings.TrimRight(text[:r.Start], " \t"), "\n") && !endsSentence().MatchString(lead)
		return !isInSentence && (!introduces || len(tools) == 0 || r.isOffered(tools))
	}
	around := lead + "\n" + after
	return isBlank(restOfLine) && !introduces && r.isOffered(tools) && !showsExample().MatchString(around) && !discusses().MatchString(around)
}

var endsSentence = lazy.Regexp(`[.!?:。！？：…>]$`)

func (r run) isOffered(tools []model.Tool) bool {
	return len(r.calls) > 0 && !slices.ContainsFunc(r.calls, func(call model.ToolCall) bool { return !offers(tools, call.Name) })
}

func offers(tools []model.Tool, name string) bool {
	return slices.ContainsFunc(tools, func(tool model.Tool) bool { return tool.Name == name })
}

func isBlank(text string) bool { return strings.Trim(text, space) == "" }
