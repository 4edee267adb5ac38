package engine

import (
	"slices"
	"strings"

	"teamtui/agents/model"
	"teamtui/agents/notice"
	"teamtui/agents/team"
	"teamtui/internal/lazy"
)

// A turn pauses for the human after so many calls. One that repeats itself is told so, and then paused.
const (
	maxCallsInTurn = 250
	loopIsNamedAt  = 3
	loopIsPausedAt = 5
)

// Limit is what stopped a step that could have gone on.
type Limit string

// The limits.
const (
	CallLimit  Limit = "calls"
	LoopLimit  Limit = "repeats"
	RoundLimit Limit = "rounds"
	TokenLimit Limit = "tokens"
)

// LimitReached gives the limit at which the work has stopped, or "".
func (s *State) LimitReached() Limit {
	for _, step := range s.Team.Steps {
		if limit := limitIn(s.Steps[step.Name].Halt); limit != "" {
			return limit
		}
	}
	if s.AtCap() {
		return TokenLimit
	}
	return ""
}

var limitOfHalt = map[notice.Code]Limit{tooManyCalls: CallLimit, stuckInLoop: LoopLimit, handedBack: RoundLimit, talkHandedBack: RoundLimit}

// Halting declares that a kind's notice halts a step at this limit. It is for package-level variables.
func (l Limit) Halting(code notice.Code) notice.Code {
	limitOfHalt[code] = l
	return code
}

func limitIn(halt notice.Notice) Limit {
	if limit := limitOfHalt[halt.Code]; limit != "" {
		return limit
	}
	for _, part := range halt.Args {
		if limit := limitIn(part); limit != "" {
			return limit
		}
	}
	return ""
}

// exchange is a reply's tool calls, with their results.
type exchange struct {
	calls   []model.ToolCall
	results []model.Message
	blocks  string // the text beside the calls from its first fence on, which may change files
}

// timing is what differs between two runs of one command with the same outcome.
var timing = lazy.Regexp(`\d+(?:\.\d+)? ?(?:ms|s|secs?|seconds)\b|\d\d:\d\d:\d\d(?:\.\d+)?|\b0x[0-9a-f]{6,}|output:\d+`)

func (e exchange) equals(other exchange) bool {
	isSameCall := func(a, b model.ToolCall) bool { return a.Name == b.Name && a.Arguments == b.Arguments }
	isSameResult := func(a, b model.Message) bool {
		return a.Content == b.Content || timing().ReplaceAllString(a.Content, "") == timing().ReplaceAllString(b.Content, "")
	}
	return e.blocks == other.blocks && slices.EqualFunc(e.calls, other.calls, isSameCall) && slices.EqualFunc(e.results, other.results, isSameResult)
}

// exchanges lists a turn's latest ones, newest first, back to a reply without calls or to when the human let it go on.
func (s *State) exchanges(step team.Step) (all []exchange) {
	messages := s.Roles[step.Role].Messages
	for i, message := range slices.Backward(messages) {
		if message.Role != model.Assistant {
			continue
		}
		if len(message.ToolCalls) == 0 || len(all) == s.Steps[step.Name].Calls {
			break
		}
		_, blocks, _ := strings.Cut(message.Content, "```")
		all = append(all, exchange{message.ToolCalls, messages[i+1 : min(i+1+len(message.ToolCalls), len(messages))], blocks})
	}
	return all
}

// repeats counts how often the latest calls have had the same results since the role last did or learnt anything new.
// So a test that fails alike after each of several edits is no loop, and two calls that alternate are one.
func (s *State) repeats(step team.Step) (count int) {
	all := s.exchanges(step)
	for i, e := range all {
		if e.equals(all[0]) {
			count++
		}
		if isNew := !slices.ContainsFunc(all[i+1:], e.equals); isNew || count == loopIsPausedAt {
			break
		}
	}
	return count
}
