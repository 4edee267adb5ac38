package engine_test

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"teamtui/agents/ahead"
	"teamtui/agents/engine"
	"teamtui/agents/kinds/cells"
	"teamtui/agents/kinds/lessons"
	"teamtui/agents/model"
	"teamtui/agents/orders"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/agents/tool"
	"teamtui/exec/grant"
	"teamtui/exec/patch"
	"teamtui/exec/verdict"
)

const specText = "## Goal\ng\n## Features\nf\n## Interface\ni\n## Acceptance criteria\n- AC1: a\n## User stories\nu\n## Competitive analysis\nc\n## Requirements\nr\n## Size\n"
const designText = "## Stack\ns\n## Modules\nm\n## Interfaces\ni\n## Class diagram\nc\n## Sequence diagram\ns\n## Tasks\n"

// simulation plays the human, the model and the disk against the engine, in any order.
type simulation struct {
	t        *rapid.T
	state    *engine.State
	replayed *engine.State // folded from the events as they are stored
	disk     map[string]string
	reached  []string // steps that began
	reverts  int      // to a best attempt
	serial   int
	history  map[int][]engine.Event // the path to each event
	path     []engine.Event
	isRed    bool            // the checks always fail, as with a wrong test
	proved   map[string]bool // the fingerprints on which a test was seen to fail
	paid     int             // tokens that the model has charged for
}

func newSimulation(t *rapid.T, played *team.Team) *simulation {
	rules := engine.Rules{Mode: rapid.SampledFrom(engine.Modes).Draw(t, "mode"), DraftAhead: rapid.Bool().Draw(t, "drafts ahead")}
	state, events := engine.New(played, rules)
	s := &simulation{t: t, state: state, replayed: &engine.State{}, disk: map[string]string{}, history: map[int][]engine.Event{}}
	s.proved, s.isRed = map[string]bool{}, rapid.IntRange(0, 3).Draw(t, "has a wrong test") == 1
	s.store(events)
	s.send(orders.Say{Text: "build it"})
	return s
}

func (s *simulation) store(events []engine.Event) {
	for _, event := range events {
		name, data, err := engine.Encode(event)
		decoded, decodeErr := engine.Decode(name, data)
		if err := errors.Join(err, decodeErr); err != nil {
			s.t.Fatal(err)
		}
		if began, ok := decoded.(engine.StepBegan); ok {
			s.reached = append(s.reached, began.Step)
		}
		if _, ok := decoded.(engine.Reverted); ok {
			s.reverts++
		}
		engine.Apply(s.replayed, decoded)
		s.path = append(slices.Clip(s.path), decoded)
		s.history[s.replayed.Seq] = s.path
	}
}

// dump covers the fields that the stored form leaves out, too.
func dump(s *engine.State) string {
	stored, _ := json.Marshal([]any{s.Seq, s.Rules, s.Job, s.Accepted, s.Files, s.Known, s.Unwatched, s.Actions, s.Delivery, s.Fingerprint, s.Entries, s.Roles, s.Models, s.Granted, s.Active, s.Timeline})
	text := fmt.Sprintf("%s %+v %+v %+v", stored, s.Gates, s.Handoffs, partsOf(s))
	for _, step := range s.Team.Steps {
		text += fmt.Sprintf("%+v", *s.Steps[step.Name])
	}
	for _, draft := range ahead.Of(s).Calls {
		text += fmt.Sprint(draft.ID, draft.Key, draft.Streams())
	}
	for _, run := range s.Runs {
		if text += fmt.Sprintf("%d %v", run.ID, run.Command); run.Outcome != nil {
			outcome := *run.Outcome
			outcome.Proof = nil // or its address would be compared
			text += fmt.Sprintf("%+v %+v", outcome, run.Outcome.Proof)
		}
	}
	return text
}

func partsOf(s *engine.State) (parts []string) {
	for of, part := range s.Parts {
		data, _ := json.Marshal(part)
		parts = append(parts, of.PkgPath()+string(data))
	}
	slices.Sort(parts)
	return parts
}

func (s *simulation) send(input engine.Input) {
	before, beforeDump := s.state, dump(s.state)
	state, events, err := engine.Step(before, input)
	if s.rarely("forks") { // a second future of the same state must leave the first alone
		_, _, _ = engine.Step(before, orders.Say{Text: "elsewhere"})
	}
	if err == nil {
		s.paid += tokensOfInput(input)
	}
	s.t.Logf("%T%+v", input, input)
	s.state = state
	s.store(events)
	if dump(before) != beforeDump {
		s.t.Fatal("Step changed the state that it was given")
	}
	if live, replayed := dump(state), dump(s.replayed); live != replayed {
		s.t.Fatalf("the log folds to another state:\n%s\n%s", live, replayed)
	}
	if _, approves := input.(engine.Approve); state.Accepted && !before.Accepted && !approves && state.Job.Direct == "" {
		s.t.Fatalf("%T ended the session", input)
	}
	s.checkInvariants()
}

func (s *simulation) rewind() {
	from := s.state
	point := rapid.SampledFrom(slices.Concat(from.Timeline, from.Abandoned)).Draw(s.t, "point")
	s.state, s.replayed, s.path = &engine.State{}, &engine.State{}, s.history[point.Seq]
	for _, event := range s.path {
		engine.Apply(s.state, event)
		engine.Apply(s.replayed, event)
	}
	if _, open := s.state.GateOf(point.Step); point.Step != "" && !open {
		s.t.Fatalf("no gate is open at %+v", point)
	}
	s.send(engine.Rewind{From: from})
	s.send(engine.Restored{Fingerprint: s.fingerprint()})
	if !s.state.HasPoint(from.Seq) || s.state.Usage() != from.Usage() {
		s.t.Fatal("the rewind lost the branch that it left, or what was spent")
	}
}

func (s *simulation) checkInvariants() {
	state := s.state
	if state.Status() == engine.StatusIdle {
		s.t.Fatal("the flow is stuck: nothing works, waits or has stopped")
	}
	if state.Usage().Input != s.paid {
		s.t.Fatalf("%d tokens are counted, and %d were paid for", state.Usage().Input, s.paid)
	}
	if state.Busy() != hasWork(state) {
		s.t.Fatalf("busy is %v with the effects %+v", state.Busy(), engine.Effects(state))
	}
	for _, handoff := range state.Handoffs {
		mustWait := state.Rules.Mode == engine.EveryGate && handoff.Acts() || state.Rules.Mode == engine.ChangeGates && len(handoff.Changes) > 0 && !handoff.Apart
		if mustWait = mustWait && !slices.Contains(state.Rules.Always, handoff.Base); !handoff.ByHuman && (mustWait || handoff.UsesNetwork()) {
			s.t.Fatalf("a handoff passed without the human: %+v", handoff)
		}
	}
	for _, step := range state.Team.Steps {
		if _, hasGate := state.GateOf(step.Name); hasGate != (state.Steps[step.Name].Phase == engine.Waiting) {
			s.t.Fatalf("%s is %q, and has a gate: %v", step.Name, state.Steps[step.Name].Phase, hasGate)
		}
	}
	s.checkCopies()
	for _, effect := range engine.Effects(state) {
		if call, ok := effect.(engine.CallModel); ok {
			s.checkConversation(call.Request.Messages)
		}
	}
	if evidence := state.Evidence(); evidence.Passed {
		if len(evidence.Criteria) > 0 && !state.Team.HasKernel() && !s.proved[state.Fingerprint] {
			s.t.Fatalf("no test was seen to fail on these files, and yet: %+v", evidence.Criteria)
		}
		for _, check := range evidence.Checks {
			o := state.LatestRun(record.CheckRun, check.Command.Script, 0).Outcome
			if isExcused := check.Result == record.NoNewFailures && check.Command.Script != "pytest"; !o.Succeeded() && !isExcused || o.RanOn != state.Fingerprint || len(o.Touched) > 0 {
				s.t.Fatalf("the evidence passes on %+v", o)
			}
		}
	}
}

// checkCopies holds the engine to what copies need of it.
func (s *simulation) checkCopies() {
	var working []engine.Execute
	writes := false
	for _, effect := range engine.Effects(s.state) {
		switch effect := effect.(type) {
		case engine.Write:
			writes = true
		case engine.Execute:
			if run := effect.Run; run.Kind != record.OwnRun && (run.Copy == "" || !slices.Contains(s.state.Copies(), run.Copy)) {
				s.t.Fatalf("%+v has no copy", run)
			} else if run.Step != "" && !run.Serving {
				working = append(working, effect)
			}
		}
	}
	for i, work := range working {
		run := work.Run
		sharesCopy := slices.ContainsFunc(working[:i], func(other engine.Execute) bool { return other.Run.Copy == run.Copy && !work.Lasting })
		if writes || sharesCopy || run.Keeps() && len(working) > 1 {
			s.t.Fatalf("these run at once, and files are written meanwhile (%v): %+v", writes, working)
		}
	}
}

// hasWork is what Busy means, found the long way.
func hasWork(state *engine.State) bool {
	return slices.ContainsFunc(state.Runs, func(run *record.Run) bool { return run.Retired && run.Outcome == nil }) ||
		slices.ContainsFunc(engine.Effects(state), func(effect engine.Effect) bool {
			switch effect := effect.(type) {
			case engine.Execute:
				return !effect.Run.Serving
			case ahead.Make:
				_, isDue := state.Call(effect.Step)
				return isDue
			}
			return true
		})
}

func (s *simulation) checkConversation(messages []model.Message) {
	var unanswered []model.ToolCall
	for i, message := range messages {
		isAnswer := len(unanswered) > 0 && message.ToolCallID == unanswered[0].ID
		if (message.Role == model.System) != (i == 0) || isAnswer != (message.Role == model.ToolResult) || len(unanswered) > 0 && !isAnswer {
			s.t.Fatalf("message %d is out of place in %+v", i, messages)
		}
		if isAnswer {
			unanswered = unanswered[1:]
		} else {
			unanswered = message.ToolCalls
		}
	}
	if len(unanswered) > 0 || messages[len(messages)-1].Role == model.Assistant {
		s.t.Fatalf("the conversation does not end on the user or a tool: %+v", messages)
	}
}

// rarely is false once rapid has shrunk a case, so a failure keeps only the faults that matter.
func (s *simulation) rarely(what string) bool { return rapid.IntRange(0, 9).Draw(s.t, what) == 7 }

func (s *simulation) touch(path string) {
	s.serial++
	s.disk[path] = fmt.Sprint(s.serial)
}

func (s *simulation) fingerprint() string { return fmt.Sprint(s.disk) }

func (s *simulation) perform(effect engine.Effect) engine.Input {
	switch effect := effect.(type) {
	case engine.Survey:
		return engine.Surveyed{Work: effect.Work, Overview: rapid.SampledFrom([]engine.Overview{{}, {Files: 3, Tests: "make test"}}).Draw(s.t, "workspace")}
	case ahead.Make:
		if s.rarely("draft breaks") {
			return ahead.Ended{Work: effect.Work, Lost: model.Usage{Input: 70}}
		}
		return draftOf(effect)
	case engine.CallModel:
		if effect.Answered != "" {
			return ahead.Tried{Work: effect.Work, Fits: effect.Answered == ahead.Digest(effect.Request)}
		}
		if s.rarely("call fails") {
			return engine.CallFailed{Work: effect.Work, Reason: "no balance"}
		}
		if s.rarely("overflows") {
			return engine.Overflowed{Work: effect.Work, Budget: 100}
		}
		message := model.Message{Role: model.Assistant, Content: effect.Request.Step}
		if s.rarely("calls tools") {
			message.ToolCalls = []model.ToolCall{{ID: fmt.Sprint("a", effect.Work), Name: "run"}, {ID: fmt.Sprint("b", effect.Work), Name: "search"},
				{ID: fmt.Sprint("c", effect.Work), Name: "mcp"}}
		}
		return engine.Replied{Work: effect.Work, Reply: model.Reply{Message: message, Usage: model.Usage{Input: 150_000}}}
	case engine.Stage:
		return s.stage(effect)
	case engine.Write:
		if s.rarely("conflict") {
			return engine.Written{Work: effect.Work, Err: &patch.OutdatedError{Changes: effect.Changes, Conflicts: []string{"a.py"}}}
		}
		for _, change := range effect.Changes {
			s.disk[change.Path] = change.After
		}
		return engine.Written{Work: effect.Work, Fingerprint: s.fingerprint()}
	case engine.UseTool:
		return engine.ToolUsed{Work: effect.Work, Text: "found"}
	case cells.Report:
		if len(effect.Answer.Doubts) == 0 && !s.state.Evidence().Passed {
			s.t.Fatal("an answer counts as verified, though its checks have not passed")
		}
		return cells.Reported{Work: effect.Work, Changes: []patch.Change{{Path: "report.html", Created: true}}}
	case lessons.Remember:
		return lessons.Remembered{Work: effect.Work}
	case engine.Execute:
		if effect.Run.Kind == record.ServerRun && !effect.Run.Serving && !s.rarely("server dies") {
			return engine.Listening{Work: effect.Work}
		}
		return s.execute(effect)
	}
	return engine.Observed{Work: engine.Work(effect.ID()), Fingerprint: s.fingerprint()}
}

func (s *simulation) stage(work engine.Stage) engine.Staged {
	staged := engine.Staged{Work: work.Work, Draft: work.Draft}
	for _, call := range work.Calls {
		if staged.External = call.Name == "mcp"; staged.External {
			return staged
		} else if call.Name == "run" && slices.Contains(work.Tools, "run") {
			staged.RunCall, staged.Run = call.ID, reply.Command{Script: "ls"}
			return staged
		} else if call.Name == "run" && slices.Contains(work.Tools, tool.LookAtData) {
			staged.RunCall, staged.Run = call.ID, reply.Command{Script: "df", Cell: true}
			return staged
		}
		staged.Answers = append(staged.Answers, engine.Answer{Call: call.ID, Text: "found"})
	}
	s.serial++
	change := func(path string) []patch.Change {
		return []patch.Change{{Path: path, After: fmt.Sprint(s.serial), Created: true}}
	}
	setUp := []reply.Command{{Script: "pip install x", Network: true}}
	code := []record.Handoff{{Changes: change("a.py")}, {Changes: change("a.py"), Commands: setUp}, {Changes: change("test_a.py")}, {Prose: "## Dispute\nwrong"},
		{Changes: change("a.py"), Commands: []reply.Command{{Script: "python a.py", Serve: true}}}}
	if slices.Contains(s.state.Team.Step("code").Produces, team.ProducesChecks) {
		code = append(code[:2], record.Handoff{Changes: change("a.py"), Commands: []reply.Command{{Script: "pytest", Check: true}}})
	}
	designs := []record.Handoff{{Prose: designText + "t"}, {Prose: designText + "- T1: a (files: a.py; needs: T3)\n- T2: b\n- T3: c (needs: T1)"}}
	cell := record.Handoff{Commands: []reply.Command{{Script: fmt.Sprint("assert ", s.serial), Cell: true}}}
	analyses := []record.Handoff{cell, cell, cell, cell, cell, {Prose: "## Redo\nT1: wrong"}}
	vote := []record.Handoff{{Prose: "## Critique\nc\n## Vote\nbeta"}}
	drafts := map[string][]record.Handoff{
		"spec":   {{Prose: specText + "small"}, {Prose: specText + "large"}, {Prose: "## Goal\ng"}},
		"design": designs, "plan": designs, "alpha": code, "beta": code, "gamma": code, "vote1": vote, "vote2": vote, "vote3": vote,
		"analyse": analyses, "verify": analyses,
		"talk": {{Prose: "Go on."}, {Prose: "TERMINATE"}}, "manage": {{Prose: "## Next\npm"}, {Prose: "## Next\nengineer"}},
		"pro": {{Prose: "Yes."}}, "con": {{Prose: "No."}}, "verdict": {{Prose: "## Clashes\nc\n## Winner\ncon\n## Reasons\nr\n## Still open\nnone"}},
		"reflect": {{Prose: "## Lessons\n- all (project, 2): Be brief."}},
		"code":    code, "fix": code, "ruling": {{Prose: "## Reason\nr\n## Ruling\ntest"}, {Prose: "## Reason\nr\n## Ruling\ncode"}},
		"tests": {{Changes: change("test_a.py"), Commands: []reply.Command{{Script: "pytest", Check: true}}}, {Changes: change("a.py")}},
		"review": {{Prose: "## Answer\na\n## Verdict\npass\n## Findings\nnone"}, {Prose: "## Answer\na\n## Verdict\nchanges\n## Findings\nbug"},
			{Prose: "## Answer\na\n## Verdict\nchanges\n## Findings\n- a.py:1: `x = 1` is wrong", Quoting: []int{0}}},
	}[work.Text]
	switch {
	case len(work.Calls) > 0 || drafts == nil:
	case s.isRed && work.Text == "fix" && s.state.Team.Step("tests").Keeps:
		staged.Draft = record.Handoff{Prose: "## Dispute\ntest_a.py asks for more than \"build it\"."}
	case s.isRed && work.Text == "tests" && s.state.LastHandoff("fix").ID != 0:
		staged.Draft = record.Handoff{Prose: "It stands."}
	case s.rarely("asks"):
		staged.Draft = record.Handoff{Prose: "What do you mean?"}
	case s.rarely("faulty"):
		staged.Problems = []string{"no path"}
	default:
		staged.Draft = rapid.SampledFrom(drafts).Draw(s.t, "draft")
	}
	return staged
}

func (s *simulation) execute(work engine.Execute) engine.Executed {
	result := engine.Executed{Work: work.Work, Outcome: record.Outcome{RanOn: s.fingerprint()}, Fingerprint: s.fingerprint()}
	switch {
	case s.rarely("fails"):
		result.Outcome.ExitCode = 1
	case s.rarely("is stopped"):
		result.Outcome.Ending = record.Stopped
	case s.rarely("is exposed") && !work.AllowExposed && work.Run.Kind != record.OwnRun && !work.Run.Serving:
		result.Outcome = record.Outcome{Ending: record.NotStarted, Exposed: []string{"the network"}}
	case s.rarely("has no tests") && work.Run.Kind == record.CheckRun:
		result.Outcome.Verdict.Status = verdict.NoTests
	case s.rarely("writes"):
		s.serial++
		path := rapid.SampledFrom([]string{"test_a.py", "a.py", "data.json"}).Draw(s.t, "path")
		if work.Run.Keeps() || work.Run.Kind == record.ToolRun {
			result.Changes = []patch.Change{{Path: path, Before: s.disk[path], After: fmt.Sprint(s.serial), Ignored: path == "data.json" && work.Run.Keeps()}}
		}
		result.Outcome.Left = []string{"out/"}
	}
	if o := &result.Outcome; o.Ending == "" && o.Verdict.Status == "" && !work.Run.Command.Cell {
		s.addResults(work.Run, o)
	}
	return result
}

func (s *simulation) addResults(run record.Run, o *record.Outcome) {
	test := verdict.Test{Name: run.Command.Script, Status: verdict.Passed}
	switch {
	case run.Kind == record.ProofRun && s.rarely("proves nothing"):
		o.Proof = &record.Proof{Unproven: map[string]string{"AC1": record.NoBreakNoticed}}
	case run.Kind == record.ProofRun:
		o.Proof = &record.Proof{Sightings: []record.Sighting{{Criterion: "AC1"}, {Criterion: record.WholeRequest.ID}}}
		if s.proved[s.fingerprint()] = true; s.rarely("finds a gap") {
			o.Proof.Gaps = []record.Gap{{Path: "a.py", Line: 1}}
		}
	case run.Command.Check && (o.ExitCode != 0 || s.isRed && run.Kind == record.CheckRun):
		test.Status, test.Cause = verdict.Failed, verdict.Assertion
		o.ExitCode, o.Verdict = 1, verdict.Verdict{Status: verdict.Failed, Tests: []verdict.Test{test}}
		if rapid.Bool().Draw(s.t, "passes another test") {
			o.Verdict.Passes, o.Verdict.Tests = 1, append(o.Verdict.Tests, verdict.Test{Name: "other", Status: verdict.Passed})
		}
	case run.Command.Check:
		o.Verdict = verdict.Verdict{Status: verdict.Passed, Passes: 1, Tests: []verdict.Test{test}}
	}
}

func (s *simulation) interfere() engine.Input {
	inputs := []engine.Input{
		orders.Say{Text: "note"}, orders.Say{Text: "@engineer do"}, orders.Say{Text: "@qa do"}, orders.Say{Text: "@pm do"}, orders.Say{Text: "@architect do"}, orders.Say{Text: "@reviewer @mentor do"},
		orders.Say{Text: "@engineer.T2 do"}, orders.Say{Text: "@guest do"}, orders.EditCell{Step: "analyse.T1", Code: fmt.Sprint("assert -", s.serial)},
		orders.EditDocument{Step: "plan", Text: fmt.Sprint(designText, "- T1: a\n- T2: b ", s.serial)}, orders.AddRole{Name: "guest", Profile: "You help."},
		engine.Stop{}, engine.Continue{}, orders.Recheck{}, orders.Conclude{}, orders.RunOwn{Script: "ls"}, orders.RunProgram{},
		orders.EditDocument{Step: "spec", Text: fmt.Sprint(specText, s.serial)}, orders.Grant{Grant: grant.Grant{Kind: grant.Port, Value: "1"}},
		engine.Resumed{Rules: s.state.Rules, Fingerprint: s.fingerprint()}, engine.Observed{Fingerprint: s.fingerprint()},
	}
	for _, gate := range s.state.Gates {
		inputs = append(inputs, engine.Reject{Gate: gate.ID, Reason: "no"}, engine.Approve{Gate: gate.ID, Always: true}, orders.Choose{Gate: gate.ID, Candidate: "gamma"},
			engine.Keep{Gate: gate.ID, Changes: []patch.Change{{Path: "out/log", Created: true, Ignored: true}}},
			engine.Revise{Gate: gate.ID, Handoff: gate.Handoff.WithPart(len(gate.Handoff.Parts())-1, "")})
	}
	return rapid.SampledFrom(inputs).Draw(s.t, "order")
}

func (s *simulation) nextInput() engine.Input {
	effects, gates := engine.Effects(s.state), s.state.Gates
	for _, run := range s.state.ActiveRuns() {
		if run.Retired {
			effects = append(effects, engine.Execute{Work: engine.Work(run.ID), Run: *run})
		}
	}
	switch {
	case s.rarely("human edits"):
		s.touch("a.py")
		return engine.Observed{Fingerprint: s.fingerprint()}
	case s.rarely("human interferes") || len(effects)+len(gates) == 0:
		return s.interfere()
	}
	i := rapid.IntRange(0, len(effects)+len(gates)-1).Draw(s.t, "next")
	if i < len(effects) {
		return s.perform(effects[i])
	}
	return engine.Approve{Gate: gates[i-len(effects)].ID}
}

var builtinTeams = []string{team.Default, "company", "chat", "solo", "panel", "data", "debate"}

func fixSeed() {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		_ = errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "30"))
	}
}

func TestTheEngineKeepsItsPromisesInAnyOrderOfEvents(t *testing.T) {
	fixSeed()
	for _, name := range builtinTeams {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			simulate(t, name)
		})
	}
}

func simulate(t *testing.T, name string) {
	played, err := team.Load(name, team.Folders{})
	if err != nil {
		t.Fatal(err)
	}
	var reached []string
	proofs, reverts := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		s := newSimulation(t, played)
		for range 100 {
			s.send(s.nextInput())
			if len(s.state.Timeline) > 0 && s.rarely("rewinds") && s.rarely("really rewinds") {
				s.rewind()
			}
		}
		reached, proofs, reverts = append(reached, s.reached...), proofs+len(s.proved), reverts+s.reverts
	})
	if slices.Contains([]string{team.Default, "company", "panel"}, name) && proofs == 0 && !t.Failed() {
		t.Error("no case got to a proof, so the test proves too little")
	}
	if name == "solo" && reverts == 0 && !t.Failed() {
		t.Error("no case went back to a best attempt, so the test proves too little")
	}
	for _, step := range played.Steps {
		if !slices.Contains(reached, step.Name) && !t.Failed() {
			t.Errorf("no case got to %s, so the test proves too little", step.Name)
		}
	}
}
