package engine

import (
	"fmt"
	"slices"
	"strings"

	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/internal/phrase"
)

// Candidate is one role's solution, of which nothing is in the workspace unless it is picked.
type Candidate struct {
	Step, Role     string
	Handoff        Handoff
	Trials         []*Run // of its set-up commands and of the checks
	Passed, Checks int
	Votes          []string // the roles that prefer it
}

// Candidates lists those that the trial is of, in the team's order.
func (s *State) Candidates() []Candidate {
	trial := s.Team.StepOfKind(team.Trial)
	var candidates []Candidate
	for _, name := range trial.Needs {
		step := s.Team.Step(name)
		if !step.Apart {
			continue
		}
		c := Candidate{Step: name, Role: step.Role, Handoff: s.lastHandoff(name), Checks: len(s.Checks)}
		c.Trials = s.finalRuns(s.Steps[trial.Name].Began, func(run *Run) bool { return run.Candidate == name })
		for _, run := range c.Trials {
			if run.Command.Check && run.Outcome.Succeeded() {
				c.Passed++
			}
		}
		for _, voter := range s.Team.Steps {
			if voter.Votes != "" && s.Team.Holds(team.Condition{Heading: voter.Votes, Is: name}, voter, s.lastHandoff(voter.Name).Prose) {
				c.Votes = append(c.Votes, voter.Role)
			}
		}
		candidates = append(candidates, c)
	}
	return candidates
}

// isApart is false when the human asks one role alone, since there is then nothing to pick from.
func (s *State) isApart(step team.Step) bool { return step.Apart && s.Job.Direct == "" }

// Summary gives a candidate's standing in one line.
func (c Candidate) Summary() string {
	return c.trialSummary() + ", " + phrase.Count(len(c.Votes), "vote")
}

func (c Candidate) trialSummary() string {
	return fmt.Sprintf("%s, by %s: %d of %s passed", c.Step, c.Role, c.Passed, phrase.Count(c.Checks, "check"))
}

func (s *State) trialQueue() []Run {
	var queue []Run
	for _, candidate := range s.Candidates() {
		commands := slices.DeleteFunc(slices.Clone(candidate.Handoff.Commands), func(command reply.Command) bool { return command.Check || command.Serve })
		for _, check := range s.Checks {
			commands = append(commands, check.Command)
		}
		for _, command := range commands {
			queue = append(queue, Run{Kind: TrialRun, Command: command, Candidate: candidate.Step})
		}
	}
	return queue
}

func (s *State) trialReport() Handoff {
	var parts []string
	for _, candidate := range s.Candidates() {
		parts = append(parts, "## "+candidate.trialSummary())
		for _, run := range candidate.Trials {
			result, size := Failed, failureExcerpt/3
			if run.Outcome.Succeeded() {
				result, size = Passed, successExcerpt
			}
			parts = append(parts, commandReport(result.Mark()+" "+run.Outcome.Summary(), run.Command.Script, run.Outcome.Text, size))
		}
	}
	return Handoff{Prose: paragraphs(parts...)}
}

// offerPick proposes the candidate with the most checks passed and, among those, the most votes.
func (st *stepper) offerPick(step team.Step) {
	candidates := st.Candidates()
	var standings []string
	for _, candidate := range candidates {
		standings = append(standings, candidate.Summary())
	}
	leader := slices.MaxFunc(candidates, func(a, b Candidate) int {
		return slices.Compare([]int{a.Passed, len(a.Votes)}, []int{b.Passed, len(b.Votes)})
	})
	st.propose(step, leader)
	st.offer(step, Gate{Kind: PickGate, Notice: bullets(standings)})
}

func (st *stepper) propose(step team.Step, candidate Candidate) {
	h := candidate.Handoff
	draft, _ := st.withoutRefused(step, Handoff{Prose: h.Prose, Changes: h.Changes, Commands: h.Commands, Candidate: candidate.Step})
	st.emit(drafted{Step: step.Name, Draft: draft})
}

// Choose puts another candidate at a pick's gate. The gate stays open.
type Choose struct{ Gate, Candidate string }

func (in Choose) handle(st *stepper) error {
	gate, err := st.openGate(in.Gate)
	if err != nil {
		return err
	} else if gate.Kind != PickGate {
		return fmt.Errorf("gate %s has no candidates; approve, edit or reject it", gate.ID)
	}
	var names []string
	for _, candidate := range st.Candidates() {
		if names = append(names, candidate.Step); strings.EqualFold(candidate.Step, in.Candidate) {
			st.propose(st.Team.Step(gate.Step), candidate)
			return nil
		}
	}
	return fmt.Errorf("there is no candidate %q; pick one of %s", in.Candidate, strings.Join(names, ", "))
}

// rejectCandidates has them all written again.
func (st *stepper) rejectCandidates(step team.Step, reason message) {
	st.emit(stepDropped{Step: step.Name})
	st.show(HumanEntry, team.Step{}, reason.text)
	for _, candidate := range st.Candidates() {
		st.emit(summoned{Step: candidate.Step, Why: quoted("The developer rejected all candidates, and none was kept", reason.whole())})
	}
}
