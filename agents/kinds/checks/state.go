package checks

import (
	"slices"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
)

type state struct {
	Criteria []reply.Criterion
	Checks   []check
	Servers  []server
}

func stateOf(s *engine.State) *state { return engine.Part[state](s) }

// check is an approved command whose result is evidence.
type check struct {
	Command reply.Command
	Role    string
	Job     int
	Kept    bool // a tester gave it
	Of      int  // for one that another kind lent, the run that it repeats
	Suite   bool // it runs the repository's own tests
	Run     int  // its latest, or 0
}

// claims reports whether the check is offered as evidence for the request, and not only as the repository's own tests.
func (c check) claims() bool { return !c.Suite || c.Kept || len(c.Command.Criteria) > 0 }

func (c check) isLent() bool { return c.Of != 0 }

// server is an approved command that checks rely on.
type server struct {
	Command reply.Command
	Role    string
}

func (own *state) indexOf(script string) int {
	return slices.IndexFunc(own.Checks, func(c check) bool { return c.Command.Script == script })
}

func showChecks(s *engine.State) (checks record.Checks) {
	for _, c := range stateOf(s).Checks {
		checks = append(checks, c.Command)
	}
	return checks
}

func showServers(s *engine.State) (servers record.Servers) {
	for _, srv := range stateOf(s).Servers {
		servers = append(servers, srv.Command)
	}
	return servers
}

// checksLent replaces the criteria, and the checks that another kind has lent.
type checksLent struct {
	Criteria []reply.Criterion `json:"criteria,omitempty"`
	Checks   []lentCheck       `json:"checks,omitempty"`
}

type lentCheck struct {
	Of      int           `json:"of"`
	Command reply.Command `json:"command"`
}

func (e checksLent) Apply(s *engine.State) {
	own := stateOf(s)
	own.Criteria, own.Checks = e.Criteria, slices.DeleteFunc(own.Checks, check.isLent)
	for _, lent := range e.Checks {
		own.Checks = append(own.Checks, check{Command: lent.Command, Job: s.Job.ID, Of: lent.Of})
	}
}

func observe(s *engine.State, event engine.Event) {
	switch e := event.(type) {
	case engine.JobStarted:
		stateOf(s).Checks = slices.DeleteFunc(stateOf(s).Checks, check.isLent)
	case engine.HandedOn:
		if step := s.Team.Step(e.Step); !s.IsApart(step) {
			commands := s.Steps[e.Step].Draft.Commands
			stateOf(s).noteCriteria(e.Criteria)
			stateOf(s).noteChecks(commands, step, s.Job)
			noteServers(s, commands, step.Role)
		}
	case engine.RunEnded:
		run, own := s.Run(e.Run), stateOf(s)
		for i, c := range own.Checks {
			if run.Kind == record.CheckRun && c.Command.Script == run.Command.Script && c.Of == run.Of {
				own.Checks[i].Run = run.ID
			}
		}
	}
}

// noteCriteria unties checks from the criteria that no longer say what they were written for.
func (own *state) noteCriteria(criteria []reply.Criterion) {
	if len(criteria) == 0 {
		return
	}
	hasChanged := func(id string) bool {
		return !slices.ContainsFunc(criteria, func(c reply.Criterion) bool { return c.ID == id && slices.Contains(own.Criteria, c) })
	}
	for i, c := range own.Checks {
		own.Checks[i].Command.Criteria = slices.DeleteFunc(slices.Clone(c.Command.Criteria), hasChanged)
	}
	own.Criteria = criteria
}

// noteChecks lets new checks replace those that the role gave earlier in the job.
func (own *state) noteChecks(commands []reply.Command, step team.Step, job engine.Job) {
	isSuite := func(command reply.Command) bool { return job.Overview != nil && command.Script == job.Overview.Tests }
	if slices.ContainsFunc(commands, func(command reply.Command) bool { return command.Check && !isSuite(command) }) {
		own.Checks = slices.DeleteFunc(own.Checks, func(c check) bool { return c.Role == step.Role && c.Job == job.ID && !c.Suite })
	}
	for _, command := range commands {
		if !command.Check {
			continue
		}
		i := own.indexOf(command.Script)
		if i < 0 {
			own.Checks = append(own.Checks, check{Command: command, Role: step.Role, Job: job.ID, Suite: isSuite(command), Kept: step.Keeps})
			continue
		}
		known := &own.Checks[i]
		known.Command.Criteria = slices.Compact(slices.Sorted(slices.Values(slices.Concat(known.Command.Criteria, command.Criteria))))
		if step.Keeps { // or the other role could replace it
			known.Role, known.Job, known.Kept = step.Role, job.ID, true
		}
	}
}

// noteServers lets new servers replace those that the role gave earlier.
func noteServers(s *engine.State, commands []reply.Command, role string) {
	own := stateOf(s)
	if slices.ContainsFunc(commands, isServer) {
		own.Servers = slices.DeleteFunc(own.Servers, func(srv server) bool { return srv.Role == role })
	}
	for _, command := range commands {
		if command.Serve && !showServers(s).Has(command.Script) {
			own.Servers = append(own.Servers, server{Command: command, Role: role})
		}
	}
}
