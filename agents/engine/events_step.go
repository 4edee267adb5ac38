package engine

import (
	"cmp"
	"slices"

	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/patch"
)

func (s *State) enter(step string, phase Phase) *Progress {
	p := s.Steps[step]
	p.Phase, p.Work = phase, s.Seq
	return p
}

// summoned means that a step must run although it may be done.
type summoned struct {
	Step    string `json:"step"`
	Why     string `json:"why,omitempty"`
	Handoff int    `json:"handoff,omitempty"`
	Failure string `json:"failure,omitempty"` // a signature when a route led here, and "" when the human did
}

func (e summoned) apply(s *State) {
	p := s.Steps[e.Step]
	p.Summons = append(p.Summons, Summons{e.Why, e.Handoff})
	if e.Failure != "" {
		p.Failures = append(p.Failures, e.Failure)
		return
	}
	for _, p := range s.Steps {
		p.Failures = nil
	}
}

type stepBegan struct {
	Step  string `json:"step"`
	Aside bool   `json:"aside,omitempty"`
}

func (e stepBegan) apply(s *State) {
	p := s.Steps[e.Step]
	if !e.Aside {
		p.Cells = nil
	}
	*p = Progress{Cells: p.Cells, Began: s.Seq, Done: p.Done, Skipped: p.Skipped, Failures: p.Failures, Aside: e.Aside}
}

type phaseEntered struct {
	Step  string `json:"step"`
	Phase Phase  `json:"phase"`
}

func (e phaseEntered) apply(s *State) { s.enter(e.Step, e.Phase) }

type stepDone struct {
	Step    string `json:"step"`
	Skipped bool   `json:"skipped,omitempty"`
}

func (e stepDone) apply(s *State) {
	p := s.enter(e.Step, Idle)
	p.Done, p.Skipped = s.Seq, e.Skipped
}

// stepDropped ends a step's turn with nothing handed on.
type stepDropped struct {
	Step string `json:"step"`
}

func (e stepDropped) apply(s *State) {
	p := s.enter(e.Step, Idle)
	p.Halt, p.Summons, p.Draft = "", nil, Handoff{}
}

type halted struct {
	Step   string `json:"step"`
	Reason string `json:"reason"`
}

func (e halted) apply(s *State) { s.Steps[e.Step].Halt = e.Reason }

type continued struct {
	Step string `json:"step"`
}

func (e continued) apply(s *State) {
	p := s.Steps[e.Step]
	p.Halt, p.Work, p.Failures, p.Calls = "", s.Seq, nil, 0
}

type gateOpened struct {
	Gate Gate `json:"gate"`
}

func (e gateOpened) apply(s *State) {
	gate := e.Gate
	step := s.Team.Step(gate.Step)
	gate.ID, gate.Version, gate.Base = gateID(s.Seq), s.Seq, cmp.Or(step.Base(), gate.Step)
	if s.Steps[gate.Step] != nil {
		gate.Handoff = s.enter(gate.Step, Waiting).Draft.at(gate)
	}
	if gate.Kind == RerunGate {
		gate.Handoff = Handoff{Commands: []reply.Command{s.Run(gate.Run).Command}}
	}
	if gate.Kind == ToolGate {
		gate.Handoff = Handoff{Prose: describeCall(s.pendingCall(step))}
	}
	s.Gates = append(s.Gates, gate)
}

// closing is how a gate closed.
type closing string

const (
	byApproval  closing = "approved"
	byRule      closing = "standing rule"
	byRejection closing = "rejected"
	withdrawn   closing = "withdrawn"
)

type gateClosed struct {
	Gate string  `json:"gate"`
	How  closing `json:"how"`
}

func (e gateClosed) apply(s *State) {
	gate, _ := s.Gate(e.Gate)
	if p := s.Steps[gate.Step]; p != nil {
		p.Draft.ByHuman, p.SentBack, p.Reminded = e.How == byApproval, 0, false
	}
	if (e.How == byApproval || e.How == byRule) && gate.Kind != RerunGate {
		s.Timeline = append(s.Timeline, Point{Seq: s.Seq - 1, Step: gate.Step, Role: gate.Role, Label: gate.Handoff.label(), Unseen: e.How == byRule})
	}
	s.Gates = slices.DeleteFunc(s.Gates, func(open Gate) bool { return open.ID == e.Gate })
}

// handedOn means that a step's draft has passed and its files are on disk.
type handedOn struct {
	Step     string            `json:"step"`
	Criteria []reply.Criterion `json:"criteria,omitempty"`
	Program  string            `json:"program,omitempty"`
	Keepers  map[string]string `json:"keepers,omitempty"` // by path
	Span     patch.Span        `json:"span,omitzero"`
}

func (e handedOn) apply(s *State) {
	p, step := s.Steps[e.Step], s.Team.Step(e.Step)
	handoff, role := p.Draft, step.Role
	handoff.ID, handoff.Step, handoff.Base, handoff.Role, handoff.Apart = s.Seq, e.Step, step.Base(), role, s.isApart(step)
	s.Handoffs = append(s.Handoffs, handoff)
	p.Draft, p.Wrote = Handoff{}, p.Wrote || len(handoff.Changes) > 0
	if handoff.Apart {
		return
	}
	if len(e.Criteria) > 0 {
		s.noteCriteria(e.Criteria)
	}
	if e.Program != "" {
		s.Program = e.Program
	}
	for _, change := range handoff.Changes {
		s.noteWritten(change, s.Seq, role, e.Keepers[change.Path])
	}
	s.noteAction(role, e.Span, handoff.Changes)
	s.noteChecks(handoff.Commands, step)
	s.noteServers(handoff.Commands, role)
}

// noteCriteria unties checks from the criteria that no longer say what they were written for.
func (s *State) noteCriteria(criteria []reply.Criterion) {
	for i, check := range s.Checks {
		s.Checks[i].Command.Criteria = slices.DeleteFunc(slices.Clone(check.Command.Criteria), func(id string) bool {
			return !slices.ContainsFunc(criteria, func(c reply.Criterion) bool { return c.ID == id && slices.Contains(s.Criteria, c) })
		})
	}
	s.Criteria = criteria
}

func (s *State) noteWritten(change patch.Change, handoff int, role, keeper string) {
	// An edit keeps lines that the role has not seen, and its next whole file must not undo them.
	if c := s.Roles[role]; c != nil && !change.Created {
		if believed := cmp.Or(c.Read[change.Path], s.Known[change.Path]); believed != "" && believed != change.Before {
			defer func() { c.Read[change.Path] = believed }()
		}
	}
	if earlier := s.Files[change.Path]; earlier.Handoff > s.Job.ID {
		change = patch.Between(change.Path, earlier.Old(), change.New())
		change.From = earlier.From
	}
	s.own(filesPart)
	s.Files[change.Path] = File{Change: change, Handoff: handoff, Role: role, Keeper: keeper}
	s.learn(map[string]string{change.Path: change.After})
	if s.Unwatched[change.Path] {
		s.own(unwatchedPart)
		delete(s.Unwatched, change.Path)
	}
}

// noteChecks lets new checks replace those that the role gave earlier in the job.
func (s *State) noteChecks(commands []reply.Command, step team.Step) {
	role := step.Role
	isSuite := func(command reply.Command) bool {
		return s.Job.Overview != nil && command.Script == s.Job.Overview.Tests
	}
	if slices.ContainsFunc(commands, func(command reply.Command) bool { return command.Check && !isSuite(command) }) {
		s.Checks = slices.DeleteFunc(s.Checks, func(check Check) bool { return check.Role == role && check.Job == s.Job.ID && !check.Suite })
	}
	for _, command := range commands {
		if !command.Check {
			continue
		}
		if i := slices.IndexFunc(s.Checks, func(check Check) bool { return check.Command.Script == command.Script }); i < 0 {
			s.Checks = append(s.Checks, Check{Command: command, Role: role, Job: s.Job.ID, Suite: isSuite(command), Kept: step.Keeps})
		} else {
			criteria := slices.Concat(s.Checks[i].Command.Criteria, command.Criteria)
			slices.Sort(criteria)
			s.Checks[i].Command.Criteria = slices.Compact(criteria)
			if step.Keeps { // or the other role could replace it
				s.Checks[i].Role, s.Checks[i].Job, s.Checks[i].Kept = role, s.Job.ID, true
			}
		}
	}
}

// noteServers lets new servers replace those that the role gave earlier.
func (s *State) noteServers(commands []reply.Command, role string) {
	if slices.ContainsFunc(commands, isServer) {
		s.Servers = slices.DeleteFunc(s.Servers, func(server Server) bool { return server.Role == role })
	}
	for _, command := range commands {
		if command.Serve && !s.isServer(command.Script) {
			s.Servers = append(s.Servers, Server{Command: command, Role: role})
		}
	}
}
