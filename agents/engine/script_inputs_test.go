package engine_test

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"teamtui/agents/ahead"
	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/kinds/cells"
	"teamtui/agents/kinds/lessons"
	"teamtui/agents/model"
	"teamtui/agents/orders"
	"teamtui/agents/record"
	"teamtui/agents/staging"
	"teamtui/agents/team"
	"teamtui/exec/grant"
)

const (
	tokensOfReply = 100
	mcpTool       = "mcp__tracker__find" // which every role has
	testsPass     = "Ran 1 test in 0.001s\n\nOK"
	testsFail     = "FAIL: test_hello (test_greet.Greet.test_hello)\nRan 1 test in 0.001s\n\nFAILED (failures=1)"
)

var plainInputs = map[string]engine.Input{"continue": engine.Continue{}, "recheck": orders.Recheck{}, "conclude": orders.Conclude{}}

// input does what one line of a script says. An error is the engine's refusal.
func (p *player) input(line, body string) error {
	verb, rest, _ := strings.Cut(line, " ")
	name, text, _ := strings.Cut(rest, " ")
	if input, isPlain := plainInputs[line]; isPlain {
		return p.send(input)
	}
	switch verb {
	case "team":
		return p.begin(name, strings.Fields(text))
	case "file":
		return p.disk.humanWrites(name, body+"\n")
	case "remove":
		return p.disk.humanWrites(name, "")
	case "race":
		p.disk.raced = append(p.disk.raced, name)
		return nil
	case "say":
		return p.send(orders.Say{Text: rest})
	case "stop":
		return p.send(engine.Stop{Role: name})
	case "approve", "always":
		return p.send(engine.Approve{Gate: p.gate(name).ID, Always: verb == "always"})
	case "reject":
		return p.send(engine.Reject{Gate: p.gate(name).ID, Reason: text})
	case "edit":
		gate := p.gate(name)
		return p.send(engine.Revise{Gate: gate.ID, Handoff: staging.Stage(p.disk.Workspace, p.state.Restage(gate, body), staging.Helpers{}).Draft})
	case "keep":
		return p.send(engine.Keep{Gate: p.gate(name).ID, Changes: p.disk.left})
	case "choose":
		return p.send(orders.Choose{Gate: p.gate(name).ID, Candidate: text})
	case "grant":
		granted, err := grant.Parse(text)
		p.must(err)
		return p.send(orders.Grant{Gate: p.gate(name).ID, Grant: granted})
	case "reply":
		return p.reply(name, p.text(name, text, body))
	case "tools":
		return p.reply(name, p.toolCalls(body))
	case "draft":
		return p.finishDraft(name, p.text(name, text, body))
	case "error":
		return p.send(engine.CallFailed{Work: p.call(name).Work, Reason: text})
	case "overflow":
		return p.send(engine.Overflowed{Work: p.call(name).Work, Budget: p.number(text)})
	case "result":
		use := find(p, "MCP call", wanted[engine.UseTool](p), func(engine.UseTool) bool { return true })
		return p.send(engine.ToolUsed{Work: use.Work, Text: rest})
	case "exit":
		return p.disk.exit(p.number(name), body, strings.Fields(text))
	case "pass":
		return p.disk.exit(0, testsPass, strings.Fields(rest))
	case "fail":
		return p.disk.exit(1, cmp.Or(body, testsFail), strings.Fields(rest))
	case "prove":
		work := p.disk.awaited()
		delete(p.seen.work, work.ID())
		return p.send(p.disk.proof(work.Run, strings.Fields(rest)))
	case "tick":
		return p.send(orders.Tick{Gate: p.gate("accept").ID, Name: rest})
	case "listen":
		return p.disk.listen(p.number(name))
	case "resume":
		p.state = fold(p.log)
		return p.disk.resume()
	case "rewind":
		return p.rewind(name)
	case "until":
		return p.until(name, text)
	}
	p.Fatalf("%q is no input", line)
	return nil
}

func (p *player) number(text string) int {
	n, err := strconv.Atoi(text)
	p.must(err)
	return n
}

func (p *player) begin(name string, options []string) error {
	rules := engine.Rules{Mode: engine.EveryGate}
	for _, option := range options {
		switch key, value, _ := strings.Cut(option, "="); key {
		case "gates":
			rules.Mode = engine.Mode(value)
		case "cap":
			rules.MaxTokens = p.number(value)
		case "reaching":
			p.reaches = true
		case "manual":
			p.disk.isManual = true
		case "ahead":
			rules.DraftAhead = true
		default:
			p.Fatalf("%q is no option", option)
		}
	}
	played, err := team.Load(name, team.Folders{})
	p.must(err)
	p.store(engine.New(played, rules))
	return nil
}

func (p *player) gate(step string) engine.Gate {
	return find(p, "gate at "+step, p.state.Gates, func(gate engine.Gate) bool { return gate.Step == step })
}

func (p *player) call(step string) engine.CallModel {
	return find(p, "call of "+step, wanted[engine.CallModel](p), func(call engine.CallModel) bool { return call.Step == step })
}

// text is the body, after the stock reply that is named. With neither it is the step's own stock reply.
func (p *player) text(step, stock, body string) model.Message {
	if stock != "" || body == "" {
		data, err := os.ReadFile("testdata/replies/" + cmp.Or(stock, step) + ".md")
		p.must(err)
		body = string(data) + body
	}
	return model.Message{Role: model.Assistant, Content: body}
}

func (p *player) toolCalls(body string) model.Message {
	message := model.Message{Role: model.Assistant}
	for line := range strings.SplitSeq(body, "\n") {
		name, arguments, _ := strings.Cut(line, " ")
		p.calls++
		message.ToolCalls = append(message.ToolCalls, model.ToolCall{ID: fmt.Sprint("call", p.calls), Name: name, Arguments: arguments})
	}
	return message
}

func paid(message model.Message) model.Reply {
	return model.Reply{Message: message, Usage: model.Usage{Input: tokensOfReply}}
}

func (p *player) reply(step string, message model.Message) error {
	call := p.call(step)
	delete(p.seen.work, call.ID())
	return p.send(engine.Replied{Work: call.Work, Reply: paid(message)})
}

func (p *player) finishDraft(step string, message model.Message) error {
	draft := find(p, "draft of "+step, wanted[ahead.Make](p), func(draft ahead.Make) bool { return draft.Step == step })
	call, _ := draft.Foreseen().Call(step)
	delete(p.seen.work, draft.ID())
	return p.send(ahead.Ended{Work: draft.Work, Ready: &ahead.Ready{Request: ahead.Digest(call.Request), Reply: paid(message)}})
}

// rewind goes to the step's latest point, on this branch if it has one. The step "" is the end of a branch.
func (p *player) rewind(step string) error {
	from := p.state
	points := slices.Concat(from.Abandoned, from.Timeline)
	slices.Reverse(points)
	point := find(p, "point at "+step, points, func(point engine.Point) bool { return point.Step == step })
	p.log = p.logs[point.Seq]
	p.state, p.replayed = fold(p.log), fold(p.log)
	p.seen.gates, p.seen.work, p.seen.told = nil, nil, nil
	return p.disk.rewind(from)
}

// until lets all go well, and unreported, until a step has a call or a gate, or runs a command.
func (p *player) until(what, step string) error {
	for {
		calls, gates, run := wanted[engine.CallModel](p), p.state.Gates, p.disk.running()
		var err error
		switch {
		case what == "call" && slices.ContainsFunc(calls, func(call engine.CallModel) bool { return call.Step == step }),
			what == "gate" && slices.ContainsFunc(gates, func(gate engine.Gate) bool { return gate.Step == step }),
			what == "command" && run.Step == step:
			p.seen.gates, p.seen.work, p.seen.lines, p.seen.seq, p.seen.files = nil, nil, nil, p.state.Seq, p.disk.files()
			return nil
		case run.Kind == record.ProofRun:
			err = p.send(p.disk.proof(run, nil))
		case run.ID != 0:
			err = p.disk.exit(0, testsPass, nil)
		case len(calls) > 0:
			p.news(calls[0]) // so that its next call shows only what is new
			err = p.reply(calls[0].Step, p.text(calls[0].Step, "", ""))
		case len(gates) > 0:
			err = p.send(engine.Approve{Gate: gates[0].ID})
		default:
			err = errors.New("the work ended first")
		}
		p.must(err)
	}
}

// chore answers the first effect that a script has no say in, or returns nil.
func (p *player) chore() engine.Input {
	for _, effect := range engine.Effects(p.state) {
		switch effect := effect.(type) {
		case engine.Survey:
			return staging.Survey(p.disk.Workspace, effect, brief.Surroundings{System: "linux"})
		case engine.Stage:
			staged := staging.Stage(p.disk.Workspace, effect, staging.Helpers{Offers: func(tool string) bool { return tool == mcpTool }})
			staged.Draft.Reaches = p.reaches
			return staged
		case cells.Report:
			p.print("report of %q, with the doubts %v", effect.Answer.Text, effect.Answer.Doubts)
			return cells.Reported{Work: effect.Work}
		case lessons.Remember:
			for _, lesson := range effect.Lessons {
				p.print("remembered for %s: %s", cmp.Or(lesson.Role, "all"), lesson.Text)
			}
			return lessons.Remembered{Work: effect.Work}
		case engine.CallModel:
			if effect.Answered != "" {
				fits := effect.Answered == ahead.Digest(effect.Request)
				p.print("the draft of %s fits: %t", effect.Step, fits)
				return ahead.Tried{Work: effect.Work, Fits: fits}
			}
		}
	}
	return p.disk.chore()
}
