// Package team reads team files: the roles, and the flow of steps between them.
// A Team that Load returns is valid, and nobody changes it afterwards.
package team

import (
	"slices"
	"strings"

	"teamtui/agents/reply"
)

// Team is stored in each session, so that a session keeps the team it began with.
type Team struct {
	Name     string              `json:"name"`
	About    string              `json:"about,omitempty"`    // one line, for the list of teams
	Rounds   int                 `json:"rounds,omitempty"`   // turns in all that routes may lead to before the human takes over
	Packages []string            `json:"packages,omitempty"` // installed with the kernel, where there is none
	Rules    string              `json:"rules,omitempty"`    // part of every role's system prompt
	Words    map[string][]string `json:"words,omitempty"`    // other spellings of headings and choices
	Roles    []Role              `json:"roles"`
	Steps    []Step              `json:"steps"`
}

// Role is an agent.
type Role struct {
	Name        string   `json:"name"`
	Title       string   `json:"title"`
	Profile     string   `json:"profile"`
	Goal        string   `json:"goal,omitempty"`
	Constraints string   `json:"constraints,omitempty"`
	Terse       string   `json:"terse,omitempty"` // the constraints for a small model
	Model       string   `json:"model,omitempty"`
	Effort      string   `json:"effort,omitempty"`
	Tools       []string `json:"tools,omitempty"` // native tools, and mcp:SERVER or mcp:SERVER/TOOL
	Sees        []string `json:"sees,omitzero"`   // unless nil, the only steps whose handoffs it may get
	Like        string   `json:"like,omitempty"`  // the role that it is a copy of, and whose name its requests carry
}

// Kind is what a step does.
type Kind string

// The kinds of step.
const (
	Turn       Kind = ""           // a role's turn
	Checks     Kind = "checks"     // runs every approved check and reports
	Acceptance Kind = "acceptance" // waits for the human
	Trial      Kind = "trial"      // runs the checks on each candidate that it needs, in a copy of the workspace
	Pick       Kind = "pick"       // has the human choose a candidate, whose files are then written
	Reflection Kind = "reflection" // after acceptance, a role's turn that proposes lessons
	World      Kind = "world"      // a program keeps the rules, and roles take its seats
)

// What a turn can hand on beside text.
const (
	ProducesFiles  = "files"
	ProducesChecks = "checks"
	ProducesCells  = "cells"
)

// Step is one node of the flow.
type Step struct {
	Name     string     `json:"name"`
	Kind     Kind       `json:"kind,omitempty"`
	Role     string     `json:"role,omitempty"`
	Needs    []string   `json:"needs,omitempty"`     // it runs after these, and again whenever one of them did
	Sees     []string   `json:"sees,omitempty"`      // steps whose handoffs its role gets
	When     *Condition `json:"when,omitempty"`      // it is skipped unless this holds
	OnDemand bool       `json:"on_demand,omitempty"` // it runs only when a route leads to it
	Rounds   int        `json:"rounds,omitempty"`    // how often routes may lead to it before the human takes over
	Routes   []Route    `json:"routes,omitempty"`    // the first that fits is taken
	ForEach  *FanOut    `json:"for_each,omitempty"`  // one turn for each task, by copies of its role

	Prompt          string              `json:"prompt,omitempty"`
	Terse           string              `json:"terse,omitempty"`             // the prompt for a small model
	Headings        []string            `json:"headings,omitempty"`          // its reply needs all of these
	OptionalForBugs []string            `json:"optional_for_bugs,omitempty"` // but not these, if the request or a criterion speaks of a bug
	Choices         map[string][]string `json:"choices,omitempty"`           // headings under which one of some words stands
	Produces        []string            `json:"produces,omitempty"`
	Criteria        string              `json:"criteria,omitempty"`  // the heading that lists acceptance criteria
	Questions       string              `json:"questions,omitempty"` // the heading under which it may ask the human to choose
	Program         string              `json:"program,omitempty"`   // the heading that says how to start the program
	Keeps           bool                `json:"keeps,omitempty"`     // no other role can change the files it hands on
	Blind           bool                `json:"blind,omitempty"`     // its first turn reads files as they were before the request
	Saves           string              `json:"saves,omitempty"`     // the path at which its document lands in the workspace
	Talks           bool                `json:"talks,omitempty"`     // any reply is a handoff, and the roles that see it get every one
	Loose           bool                `json:"loose,omitempty"`     // unmarked python and sh blocks are proposed for running
	Apart           bool                `json:"apart,omitempty"`     // its handoff is a candidate: nothing of it is written unless it is picked
	Votes           string              `json:"votes,omitempty"`     // the heading under which it names the candidate that it prefers
	HandsOn         bool                `json:"hands_on,omitempty"`  // has no effect, and is read so that older team files load

	World   Program `json:"world,omitzero"`
	Seats   Seating `json:"seats,omitempty"`
	Options Options `json:"options,omitzero"`

	Task *Task `json:"task,omitempty"` // set by the engine, never by a file
}

// FanOut says where a step's tasks are listed. With fewer than two, the step is one turn as usual.
type FanOut struct {
	Step     string `json:"step"`
	Heading  string `json:"heading"`
	Parallel int    `json:"parallel,omitempty"` // turns at once; 0 means DefaultParallel, and with 1 the role does them all itself
}

// DefaultParallel is how many tasks are worked on at once.
const DefaultParallel = 4

// Task is the part of a step's work that one copy of its role does.
type Task struct {
	Of    string   `json:"of"` // the step
	ID    string   `json:"id"`
	Text  string   `json:"text"`
	Files []string `json:"files,omitempty"` // no other task writes these
}

// Condition holds when a handoff has the heading and, if Is is given, that
// choice under it; or, with EndsWith, when that word ends it.
type Condition struct {
	Step     string `json:"step,omitempty"` // for Step.When only
	Heading  string `json:"heading,omitempty"`
	EndsWith string `json:"ends_with,omitempty"`
	Is       string `json:"is,omitempty"`
}

// Result is how a step came out.
type Result string

// The results that a route can follow.
const (
	Failed   Result = "failed"    // a command failed, or the human sent the work back
	NoTests  Result = "no tests"  // a check ran no test
	Passed   Result = "passed"    // no command failed
	OnlyText Result = "only text" // a turn handed on no file and no command
	Stands   Result = "stands"    // a test was disputed, and its keeper has left it as it is
)

// Route sends a step's handoff to another step. With no When, On or UntilRound, it always fits.
type Route struct {
	When     *Condition `json:"when,omitempty"`
	Evidence Evidence   `json:"evidence,omitempty"` // which the reply must bring, beside meeting When
	On       Result     `json:"on,omitempty"`
	To       string     `json:"to"`

	UntilRound int `json:"until_round,omitempty"` // it no longer fits once its step has handed on so often in the job
}

// Evidence is what makes a role's claim worth a round.
type Evidence string

// The kinds of evidence.
const (
	OfDispute Evidence = "dispute" // it names a test, and quotes the request
	OfFinding Evidence = "finding" // a command fails because of it, or it quotes the faulty line
)

// RouteNeeding returns the zero Route if none of the step's needs that evidence.
func (s Step) RouteNeeding(evidence Evidence) Route {
	if evidence == OfFinding && s.Stages() { // its commands are its own work, and no findings'
		return Route{}
	}
	return find(s.Routes, func(route Route) bool { return route.Evidence == evidence })
}

// Role returns the zero Role for an unknown name.
func (t *Team) Role(name string) Role {
	return find(t.Roles, func(role Role) bool { return role.Name == name })
}

// Step returns the zero Step for an unknown name.
func (t *Team) Step(name string) Step {
	return find(t.Steps, func(step Step) bool { return step.Name == name })
}

// FirstStepOf is the step in which a role answers a message. One that only a route leads to comes last.
func (t *Team) FirstStepOf(role string) Step {
	if step := find(t.Steps, func(step Step) bool { return step.Role == role && !step.OnDemand }); step.Name != "" {
		return step
	}
	return find(t.Steps, func(step Step) bool { return step.Role == role || step.Seats.Has(role) })
}

// StepOfKind returns the zero Step if the team has none of that kind.
func (t *Team) StepOfKind(kind Kind) Step {
	return find(t.Steps, func(step Step) bool { return step.Kind == kind })
}

func find[T any](items []T, matches func(T) bool) (found T) {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		found = items[i]
	}
	return found
}

// Upstream lists, once each, the steps that a step needs directly or through others, as far as they count.
func (t *Team) Upstream(step Step, counts func(Step) bool) []Step {
	var upstream []Step
	needed := map[string]bool{}
	for _, need := range step.Needs {
		needed[need] = true
	}
	for _, earlier := range slices.Backward(t.Steps) { // each step stands after those that it needs
		if needed[earlier.Name] && counts(earlier) {
			upstream = append(upstream, earlier)
			for _, need := range earlier.Needs {
				needed[need] = true
			}
		}
	}
	return upstream
}

// Follows reports whether a step needs another, directly or through others.
func (t *Team) Follows(step Step, other string) bool {
	return slices.ContainsFunc(t.Upstream(step, func(Step) bool { return true }), func(need Step) bool { return need.Name == other })
}

// Terms adds the team's other spellings to headings or choices.
func (t *Team) Terms(names []string) []reply.Term {
	terms := make([]reply.Term, len(names))
	for i, name := range names {
		terms[i] = reply.Term{Name: name, Aliases: t.Words[name]}
	}
	return terms
}

// Sections returns the sections of a step's text that mean something to the flow.
func (t *Team) Sections(step Step, text string) map[string]string {
	headings := step.knownHeadings()
	slices.Sort(headings)
	return reply.Sections(text, t.Terms(slices.Compact(headings)))
}

// NeededHeadings are those that a step's text must have, given the job and the sections that it has.
func (s Step) NeededHeadings(isBugFix bool, sections map[string]string) []string {
	if !isBugFix && !slices.ContainsFunc(reply.Criteria(sections[s.Criteria]), reply.Criterion.IsBug) {
		return s.Headings
	}
	return slices.DeleteFunc(slices.Clone(s.Headings), func(heading string) bool { return slices.Contains(s.OptionalForBugs, heading) })
}

// Holds tests a condition on a step's text.
func (t *Team) Holds(condition Condition, step Step, text string) bool {
	if condition.EndsWith != "" {
		return strings.HasSuffix(strings.TrimRight(text, " \n.。!*`"), condition.EndsWith)
	}
	section, present := t.Sections(step, text)[condition.Heading]
	if condition.Is == "" {
		// Models fill in a heading that they do not need with "none".
		return present && reply.Choice(section, t.Terms([]string{"none"})) == "" && section != ""
	}
	return reply.Choice(section, t.Terms(step.Choices[condition.Heading])) == condition.Is
}

// Stages reports whether the blocks in the step's replies are files and commands. Otherwise they are prose.
func (s Step) Stages() bool { return len(s.Produces) > 0 || s.Kind == Pick }

// RunsCells reports whether the step's code runs in the kernel.
func (s Step) RunsCells() bool { return slices.Contains(s.Produces, ProducesCells) }

// HasKernel reports whether any step does.
func (t *Team) HasKernel() bool { return slices.ContainsFunc(t.Steps, Step.RunsCells) }

// Talks reports whether at least half of the turns in the flow are remarks in a conversation.
// A role that speaks only when it is written to is no part of the flow.
func (t *Team) Talks() bool {
	turns, remarks := 0, 0
	for _, step := range t.Steps {
		if step.Kind != Turn || step.Task != nil || step.Talks && step.OnDemand && len(step.Routes) == 0 {
			continue
		}
		if turns++; step.Talks {
			remarks++
		}
	}
	return remarks > 0 && 2*remarks >= turns
}

// Target is where a result leads, or "".
func (s Step) Target(result Result) string {
	return find(s.Routes, func(route Route) bool { return route.On == result && result != "" }).To
}

// DecidesBy reports whether the word under a heading decides something: a route, or a vote.
func (s Step) DecidesBy(heading string) bool {
	return heading == s.Votes || slices.ContainsFunc(s.Routes, func(route Route) bool { return route.When != nil && route.When.Heading == heading })
}

// Judges reports whether a step reviews the work after its checks.
func (t *Team) Judges(step Step) bool {
	return step.Kind == Turn && step.Role != "" && !step.Stages() && !step.OnDemand && t.Follows(step, t.StepOfKind(Checks).Name)
}
