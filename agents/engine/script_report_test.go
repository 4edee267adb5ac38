package engine_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"teamtui/agents/ahead"
	"teamtui/agents/engine"
	"teamtui/agents/model"
	"teamtui/agents/record"
)

// seen is what a script has been told, so that each input shows only what it led to.
type seen struct {
	lines []string
	seq   int
	files map[string]string
	gates map[int]bool   // by version
	work  map[int]string // that has not been answered
	told  map[string]int // by role, the length of its conversation
}

func (p *player) print(format string, args ...any) {
	p.seen.lines = append(p.seen.lines, fmt.Sprintf(format, args...))
}

func (p *player) report() []string {
	before, files := p.seen.files, p.disk.files()
	if p.seen.files = files; p.state == nil {
		return nil
	}
	for _, handoff := range p.state.HandoffsSince(p.seen.seq + 1) {
		if !handoff.ByHuman {
			p.print("passed unasked: %s", handoff.Step)
		}
	}
	for _, path := range differing(before, files) {
		if files[path] == "" {
			p.print("removed %s", path)
		} else {
			p.print("wrote %s: %s", path, inShort(files[path]))
		}
	}
	for _, entry := range p.state.EntriesSince(p.seen.seq + 1) {
		if entry.Kind == engine.NoticeEntry {
			p.print("notice: %s", inShort(entry.Notice.String()))
		}
	}
	p.reportWork()
	p.reportGates()
	if p.state.Job.ID != 0 && !p.state.Busy() && len(p.state.Gates) == 0 {
		p.print("status: %s", p.state.Status())
	}
	lines := p.seen.lines
	p.seen.lines, p.seen.seq = nil, p.state.Seq
	return lines
}

func (p *player) reportWork() {
	effects, work := engine.Effects(p.state), map[int]string{}
	for _, id := range slices.Sorted(maps.Keys(p.seen.work)) {
		if !slices.ContainsFunc(effects, func(effect engine.Effect) bool { return effect.ID() == id }) {
			p.print("over: %s", p.seen.work[id])
		}
	}
	for _, effect := range effects {
		text, details := p.disk.describe(effect), []string(nil)
		switch effect := effect.(type) {
		case engine.CallModel:
			text, details = fmt.Sprintf("call %s (%s)", effect.Step, effect.Role.Name), p.news(effect)
		case ahead.Make:
			text = "draft " + effect.Step
		case engine.UseTool:
			text = "use " + effect.Call.Name + " " + effect.Call.Arguments
		}
		if work[effect.ID()] = text; p.seen.work[effect.ID()] == "" {
			p.print("%s", text)
			for _, detail := range details {
				p.print("  %s", detail)
			}
		}
	}
	p.seen.work = work
}

// news is what a call tells its role since the last one, a paragraph to a line, without the team's own prompts.
func (p *player) news(call engine.CallModel) (lines []string) {
	if p.seen.told == nil {
		p.seen.told = map[string]int{}
	}
	messages, from := call.Request.Messages, p.seen.told[call.Role.Name]
	if p.seen.told[call.Role.Name] = len(messages); call.Compacted {
		from = 0
	} else if from == 0 { // after a rewind, or a draft that was used
		for i, message := range messages {
			if message.Role == model.Assistant {
				from = i
			}
		}
	}
	ownWords := strings.TrimSpace(p.state.PromptOf(p.state.Team.Step(call.Step)))
	for _, message := range messages[min(from, len(messages)):] {
		text := strings.ReplaceAll(message.Content, ownWords, "")
		if overview := p.state.History(p.state.Team.Step(call.Step)).Overview(); overview != "" {
			text = strings.ReplaceAll(text, overview, "")
		}
		switch message.Role {
		case model.ToolResult:
			lines = append(lines, "result: "+inShort(text))
		case model.User:
			for paragraph := range strings.SplitSeq(text, "\n\n") {
				lines = append(lines, inShort(paragraph))
			}
		}
	}
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}

func (p *player) reportGates() {
	gates := map[int]bool{}
	for _, gate := range p.state.Gates {
		if gates[gate.Version] = true; p.seen.gates[gate.Version] {
			continue
		}
		p.print("gate %s (%s)%s%s", gate.Step, gate.Kind, list(" files", gate.Handoff.Paths()), inShort(list("; commands", gate.Handoff.Scripts())))
		if !gate.Notice.IsZero() {
			p.print("  %s", inShort(gate.Notice.String()))
		}
		if gate.Kind == engine.AcceptanceGate {
			p.reportEvidence(p.state.Evidence())
		} else if gate.Kind != engine.HandoffGate && gate.Handoff.Prose != "" {
			p.print("  %s", inShort(gate.Handoff.Prose))
		}
	}
	p.seen.gates = gates
}

func (p *player) reportEvidence(evidence record.Evidence) {
	var results, changed []string
	for _, criterion := range evidence.Criteria {
		results = append(results, criterion.ID+" "+string(criterion.Result))
	}
	for _, change := range evidence.Changes {
		changed = append(changed, change.Path)
	}
	p.print("  passed: %t%s%s", evidence.Passed, list("; criteria", results), list("; changed", changed))
	for _, check := range evidence.Checks {
		p.print("  %s: %s (%s)", inShort(check.Command.Script), check.Result, check.Detail)
	}
	for _, flag := range evidence.Flags {
		p.print("  flag: %s", inShort(flag))
	}
}

// inShort puts a text on one line, without its fences, and cuts out the middle of a long one.
func inShort(text string) string {
	const head, tail = 130, 50
	words := slices.DeleteFunc(strings.Fields(text), func(word string) bool { return strings.HasPrefix(word, "```") })
	if line := []rune(strings.Join(words, " ")); len(line) > head+tail {
		return string(line[:head]) + " … " + string(line[len(line)-tail:])
	}
	return strings.Join(words, " ")
}

func list[T any](label string, items []T) (text string) {
	for _, item := range items {
		text, label = fmt.Sprint(text, label, " ", item), ","
	}
	return text
}

// differing lists the paths at which two sets of files differ.
func differing(a, b map[string]string) []string {
	paths := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return a[path] == b[path] })
}
