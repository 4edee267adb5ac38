package leak

import (
	"strings"

	"teamtui/agents/model"
	"teamtui/agents/reply"
	"teamtui/internal/lazy"
)

const (
	space = " \t\r\n\ufeff"
	// DeepSeek's bars are full-width, and come through in several ways.
	bar       = `\s?[｜|‖]+\s?`
	gap       = `[▁_ ]`
	namespace = `(?:` + bar + `DSML` + bar + `|\w+:)?`
	toolName  = `(?:functions\.)?([\w.-]+?)`
	section   = `(?:tool_calls?|function_calls?|calls)>`

	opener = `<` + namespace + section + `|<` + bar + `(?:tool` + gap + `calls?(?:` + gap + `section)?(?:` + gap + `begin)?|python_tag)` + bar + `>|\[TOOL_CALLS\]`
	closer = `</` + namespace + section + `|<` + bar + `(?:tool` + gap + `calls?(?:` + gap + `section)?` + gap + `end|end` + gap + `of` + gap + `sentence|im_end|eo[mt]_id|call)` + bar + `>|</s>`

	invokeTag   = `<` + namespace + `(?:invoke|function)(?:\s+name\s*)?=\s*["']?` + toolName + `["']?\s*(/?)>`
	harmonyHead = `(?:<\|start\|>assistant)?<\|channel\|>\w+ to=` + toolName + `\s*(?:<\|constrain\|>)?(?:json)?\s*<\|message\|>`
	jsonStart   = `\[?\s*\{\s*"(?:name|arguments|parameters|args|input|tool|tool_name|tool_calls|function|type|id)"\s*:`
)

func atStart(pattern string) lazy.Pattern { return lazy.Regexp(`(?i)^(?:` + pattern + `)`) }

var (
	opening   = atStart(opener)
	closing   = atStart(closer)
	invoking  = atStart(invokeTag)
	invoked   = atStart(`</` + namespace + `(?:invoke|function)>`)
	inHarmony = atStart(harmonyHead)
	inJSON    = atStart(jsonStart)
	// asHistory is how a server without tools is shown earlier calls, which its model then imitates.
	asHistory = atStart(`\(called ` + toolName + ` `)
	endsAside = atStart(`\)`)
	asElement = atStart(`<(\w+)>`)

	// These follow an opener.
	deepSeekV3 = atStart(`function<` + bar + `tool` + gap + `sep` + bar + `>` + toolName + `\s*\n`)
	// separated is DeepSeek V3.1's, Kimi's and Mistral's.
	separated = atStart(toolName + `(?::\d+)?\s*(?:<` + bar + `tool` + gap + `(?:sep|call_argument_begin)` + bar + `>|(?:\[CALL_ID\]\w+)?\[ARGS\])`)
	bareName  = atStart(`([\w.-]+)`)

	openFence  = atStart("```(?:json)?")
	closeFence = atStart("```")
)

// scanner reads calls from the start of what is left of a text.
type scanner struct {
	rest  string
	tools []model.Tool
	calls []model.ToolCall
}

// take consumes white space and a match, and returns the match's groups, or nil.
func (s *scanner) take(pattern lazy.Pattern) []string {
	rest := strings.TrimLeft(s.rest, space)
	groups := pattern().FindStringSubmatch(rest)
	if groups != nil {
		s.rest = rest[len(groups[0]):]
	}
	return groups
}

func (s *scanner) sees(pattern lazy.Pattern) bool {
	return pattern().MatchString(strings.TrimLeft(s.rest, space))
}

// readRun reads the markup and the calls that start at an offset.
func readRun(text string, at int, tools []model.Tool) (run, bool) {
	s := scanner{rest: text[at:], tools: tools}
	isMarked := false
	for {
		if s.take(opening) != nil {
			isMarked = true
		} else if s.take(closing) == nil && !s.call(isMarked) {
			break
		}
	}
	if len(s.calls) == 0 {
		// Markup that starts a line is a call that cannot be read. Within one, it is a word.
		restOfLine, _, _ := strings.Cut(s.rest, "\n")
		if !isMarked || !startsLine(text, at) || strings.HasPrefix(restOfLine, " ") && !strings.ContainsAny(restOfLine, "{(<") {
			return run{}, false
		}
		if end := anyCloser().FindStringIndex(s.rest); end != nil {
			s.rest = s.rest[end[1]:]
		} else {
			s.rest = ""
		}
	}
	return run{Span: reply.Span{Start: at, End: len(text) - len(s.rest)}, calls: s.calls}, true
}

var anyCloser = lazy.Regexp(`(?i)` + closer)

// call reads one call or a list of them, or else leaves the scanner as it is.
func (s *scanner) call(isMarked bool) bool {
	before := *s
	if s.selfMarked() || s.jsonCalls(isMarked) || isMarked && s.named() {
		return true
	}
	if *s = before; s.elements() {
		return true
	}
	*s = before
	return false
}

// selfMarked reads the forms that need no opener.
func (s *scanner) selfMarked() bool {
	if m := s.take(invoking); m != nil {
		switch {
		case m[2] != "":
			s.add(m[1], "{}")
		case strings.HasPrefix(strings.TrimLeft(s.rest, space), "{"):
			s.jsonArguments(m[1])
		default:
			s.parameters(m[1])
		}
		s.take(invoked)
	} else if m := s.take(inHarmony); m != nil {
		s.jsonArguments(m[1])
	} else if m := asHistory().FindStringSubmatch(strings.TrimLeft(s.rest, space)); m != nil && offers(s.tools, m[1]) {
		s.take(asHistory)
		s.jsonArguments(m[1])
		s.take(endsAside)
	} else {
		return false
	}
	return true
}

// named reads the forms in which the tool's name follows the opener.
func (s *scanner) named() bool {
	for _, head := range []lazy.Pattern{deepSeekV3, separated} {
		if m := s.take(head); m != nil {
			s.jsonArguments(m[1])
			return true
		}
	}
	m := s.take(bareName)
	switch {
	case m == nil:
		return false
	case strings.HasPrefix(strings.TrimLeft(s.rest, space), "{"):
		s.jsonArguments(m[1])
	case s.sees(argumentKey) || s.sees(closing):
		s.keysAndValues(m[1])
	default:
		return false
	}
	return true
}

func (s *scanner) add(name, arguments string) {
	s.calls = append(s.calls, model.ToolCall{Name: name, Arguments: arguments})
}

// giveUp ends the run with a call that its tool will refuse. Where the call ends is unknown, so none of the rest is trusted.
func (s *scanner) giveUp(name, written string) {
	s.add(name, "unreadable: "+written)
	s.rest = ""
}
