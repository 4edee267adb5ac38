// Package team reads team files: the roles, and the flow of steps between them.
// A Team that Load returns is valid, and nobody changes it afterwards.
package team

import (
	"slices"

	"teamtui/agents/reply"
)

// Team is stored in each session, so that a session keeps the team it began with.
type Team struct {
	Name  string              `json:"name"`
	Rules string              `json:"rules,omitempty"` // part of every role's system prompt
	Words map[string][]string `json:"words,omitempty"` // other spellings of headings and choices
	Roles []Role              `json:"roles"`
	Steps []Step              `json:"steps"`
}

// Role is an agent.
type Role struct {
	Name        string   `json:"name"`
	Title       string   `json:"title"`
	Profile     string   `json:"profile"`
	Goal        string   `json:"goal,omitempty"`
	Constraints string   `json:"constraints,omitempty"`
	Model       string   `json:"model,omitempty"`
	Tools       []string `json:"tools,omitempty"`
}

// Kind is what a step does.
type Kind string

// The kinds of step.
const (
	Turn       Kind = ""           // a role's turn
	Checks     Kind = "checks"     // runs every approved check and reports
	Acceptance Kind = "acceptance" // waits for the human
)

// What a turn can hand on beside text.
const (
	ProducesFiles  = "files"
	ProducesChecks = "checks"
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
	Routes   []Route    `json:"routes,omitempty"`

	Prompt   string              `json:"prompt,omitempty"`
	Headings []string            `json:"headings,omitempty"` // its reply needs all of these
	Choices  map[string][]string `json:"choices,omitempty"`  // headings under which one of some words stands
	Produces []string            `json:"produces,omitempty"`
	Criteria string              `json:"criteria,omitempty"` // the heading that lists acceptance criteria
	Program  string              `json:"program,omitempty"`  // the heading that says how to start the program
	Keeps    bool                `json:"keeps,omitempty"`    // no other role can change the files it hands on
	Blind    bool                `json:"blind,omitempty"`    // its first turn reads files as they were before the request
}

// Condition holds when a handoff has the heading and, if Is is given, that choice under it.
type Condition struct {
	Step    string `json:"step,omitempty"` // for Step.When only
	Heading string `json:"heading"`
	Is      string `json:"is,omitempty"`
}

// Result is how a step without a role came out.
type Result string

// The results that a route can follow.
const (
	Failed  Result = "failed"   // a command failed, or the human sent the work back
	NoTests Result = "no tests" // a check ran no test
)

// Route sends a step's handoff to another step. It has either When or On.
type Route struct {
	When *Condition `json:"when,omitempty"`
	On   Result     `json:"on,omitempty"`
	To   string     `json:"to"`
}

// Role returns the zero Role for an unknown name.
func (t *Team) Role(name string) Role {
	return find(t.Roles, func(role Role) bool { return role.Name == name })
}

// Step returns the zero Step for an unknown name.
func (t *Team) Step(name string) Step {
	return find(t.Steps, func(step Step) bool { return step.Name == name })
}

// FirstStepOf is the step in which a role answers a message.
func (t *Team) FirstStepOf(role string) Step {
	return find(t.Steps, func(step Step) bool { return step.Role == role })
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
	headings := append(slices.Clone(step.Headings), step.Program)
	for _, route := range step.Routes {
		if route.When != nil {
			headings = append(headings, route.When.Heading)
		}
	}
	slices.Sort(headings)
	headings = slices.DeleteFunc(slices.Compact(headings), func(heading string) bool { return heading == "" })
	return reply.Sections(text, t.Terms(headings))
}

// Holds tests a condition on a step's text.
func (t *Team) Holds(condition Condition, step Step, text string) bool {
	section, present := t.Sections(step, text)[condition.Heading]
	if condition.Is == "" {
		// Models fill in a heading that they do not need with "none".
		return present && reply.Choice(section, t.Terms([]string{"none"})) == "" && section != ""
	}
	return reply.Choice(section, t.Terms(step.Choices[condition.Heading])) == condition.Is
}

// Stages reports whether the blocks in the step's replies are files and commands. Otherwise they are prose.
func (s Step) Stages() bool { return len(s.Produces) > 0 }

// Target is where a result leads, or "".
func (s Step) Target(result Result) string {
	return find(s.Routes, func(route Route) bool { return route.On == result && result != "" }).To
}
