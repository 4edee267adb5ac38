package checks

import (
	"maps"
	"slices"
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/project"
)

type state struct {
	Criteria []reply.Criterion
	Checks   []check
	Servers  []server

	Inherited []reply.Criterion // those that there were before this job
	Lists     map[string]string // by criterion, the lines in which a tester lists its tests

	Proof   int    // the latest such run
	Basis   string // what it is about
	ProofOn string // the fingerprint at its start

	Asked     []string // the points that have gone back to the team in this job
	Owing     []string // the steps that have yet to answer
	Answers   []int    // their handoffs
	Rechecked int      // when the human last had the checks run

	WentBack int // when it last set out to go back to the best attempt
	Admitted int // the job whose work under review may run

	Ticked  map[string]string // by criterion, the fingerprint of the files that the human judged
	Allowed map[string]bool   // tests that may go
}

func put[V any](m *map[string]V, key string, value V) {
	if *m == nil {
		*m = map[string]V{}
	}
	(*m)[key] = value
}

func stateOf(s *engine.State) *state { return engine.Part[state](s) }

// check is an approved command whose result is evidence.
type check struct {
	Command   reply.Command
	Role      string
	Job       int
	Kept      bool // a tester gave it
	Of        int  // for one that another kind lent, the run that it repeats
	Suite     bool // it runs the repository's own tests
	OfFinding bool // it showed a finding of the review
	Run       int  // its latest, or 0
	// Covers has the testable criteria as they stood when it was given. A later spec may use a number again.
	Covers []reply.Criterion
}

// claims reports whether the check is offered as evidence for the request, and not only as the repository's own tests.
func (c check) claims() bool {
	return !c.Suite && !c.OfFinding || c.Kept || len(c.Command.Criteria) > 0
}

func (c check) isLent() bool { return c.Of != 0 }

// server is an approved command that checks rely on.
type server struct {
	Command reply.Command
	Role    string
}

func (own *state) testable() []reply.Criterion {
	return slices.DeleteFunc(slices.Clone(own.Criteria), reply.Criterion.IsForHuman)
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
	own := stateOf(s)
	switch e := event.(type) {
	case engine.JobStarted:
		own.Checks, own.Inherited = slices.DeleteFunc(own.Checks, func(c check) bool { return endsWithJob(s, c) }), own.Criteria
		own.Asked, own.Owing, own.Answers, own.Allowed = nil, nil, nil, nil
	case engine.HandedOn:
		if step, draft := s.Team.Step(e.Step), s.Steps[e.Step].Draft; !s.IsApart(step) {
			own.noteCriteria(e.Criteria)
			own.noteChecks(draft.Commands, step, s.Job)
			own.noteList(draft, step)
			noteServers(s, draft.Commands, step.Role)
		}
		if i := slices.Index(own.Owing, e.Step); i >= 0 {
			own.Owing, own.Answers = slices.Delete(own.Owing, i, i+1), append(own.Answers, s.Seq)
		}
	case engine.RerunRequested:
		if isChecks(s.Team.Step(e.Step)) {
			own.Rechecked = s.Seq
		}
	case engine.RevertBegan:
		own.WentBack = s.Seq
	case engine.Reverted:
		own.noteReverted(s, s.Steps[e.Step].Reversal.To)
	case engine.RunEnded:
		run := s.Run(e.Run)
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
	maps.DeleteFunc(own.Lists, func(id, _ string) bool { return hasChanged(id) })
	maps.DeleteFunc(own.Ticked, func(id, _ string) bool { return hasChanged(id) })
	own.Criteria = criteria
}

// noteList takes what a tester says of each criterion, in its prose or in its checks' comments.
func (own *state) noteList(draft record.Handoff, step team.Step) {
	if slices.Contains(step.Produces, team.ProducesChecks) {
		for id, lines := range reply.Listing(strings.Join(append(draft.Scripts(), draft.Prose), "\n")) {
			put(&own.Lists, id, lines)
		}
	}
}

// noteChecks lets new checks replace those that the role gave earlier in the job.
func (own *state) noteChecks(commands []reply.Command, step team.Step, job engine.Job) {
	isSuite := func(command reply.Command) bool {
		return job.Overview != nil && slices.ContainsFunc(job.Overview.AllSuites(), func(suite project.Suite) bool { return suite.Script == command.Script })
	}
	if slices.ContainsFunc(commands, func(command reply.Command) bool { return command.Check && !isSuite(command) }) {
		own.Checks = slices.DeleteFunc(own.Checks, func(c check) bool { return c.Role == step.Role && c.Job == job.ID && !c.Suite })
	}
	for _, command := range commands {
		if !command.Check {
			continue
		}
		i := own.indexOf(command.Script)
		if i < 0 {
			own.Checks = append(own.Checks, check{Command: command, Role: step.Role, Job: job.ID, Suite: isSuite(command), Kept: step.Keeps, Covers: own.testable()})
			continue
		}
		known := &own.Checks[i]
		if known.OfFinding { // a role now vouches for it
			*known = check{Command: command, Role: step.Role, Job: job.ID, Suite: isSuite(command)}
		}
		known.Command.Criteria = slices.Compact(slices.Sorted(slices.Values(slices.Concat(known.Command.Criteria, command.Criteria))))
		if known.Covers = own.testable(); step.Keeps { // or the other role could replace it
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
