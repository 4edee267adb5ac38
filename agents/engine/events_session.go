package engine

import (
	"cmp"
	"maps"
	"slices"
	"sync/atomic"

	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/grant"
)

type began struct {
	Team *team.Team `json:"team"`
}

func (e began) apply(s *State) {
	s.Rules, s.roomTaken = Rules{Mode: EveryGate}, &atomic.Bool{}
	s.Roles, s.Files, s.Known = map[string]*Conversation{}, map[string]File{}, map[string]string{}
	s.Unwatched, s.Models = map[string]bool{}, map[string]string{}
	s.startAfresh(e.Team)
}

func (s *State) startAfresh(t *team.Team) {
	s.Steps, s.Granted = nil, map[string][]grant.Grant{}
	teamSet{t}.apply(s)
}

// teamSet changes the team in mid-session. A role that leaves keeps its conversation, and what it spent.
type teamSet struct {
	Team *team.Team `json:"team"`
}

func (e teamSet) apply(s *State) {
	steps := map[string]*Progress{}
	for _, step := range e.Team.Steps {
		steps[step.Name] = cmp.Or(s.Steps[step.Name], &Progress{})
	}
	for _, role := range e.Team.Roles {
		s.Roles[role.Name] = cmp.Or(s.Roles[role.Name], &Conversation{Read: map[string]string{}})
	}
	s.Team, s.Steps = e.Team, steps
}

type narrowed struct {
	Parallel int `json:"parallel"`
}

func (e narrowed) apply(s *State) { s.Job.Parallel = e.Parallel }

type rulesSet struct {
	Rules Rules `json:"rules"`
}

func (e rulesSet) apply(s *State) { s.Rules = e.Rules }

type jobStarted struct {
	Request  string       `json:"request"`
	Title    string       `json:"title"`
	Direct   string       `json:"direct,omitempty"`
	Attached []reply.File `json:"attached,omitempty"`
}

func (e jobStarted) apply(s *State) {
	s.EarlierCells = s.Cells()
	s.Checks = slices.DeleteFunc(s.Checks, func(check Check) bool { return check.Command.Cell })
	s.Job, s.Title, s.Accepted = Job{ID: s.Seq, Request: e.Request, Direct: e.Direct, Attached: e.Attached}, e.Title, false
	s.startAfresh(s.Team.WithoutTasks(""))
}

type committed struct {
	Hash string `json:"hash"`
}

func (e committed) apply(s *State) { s.Delivery.Commit = e.Hash }

type renamed struct {
	Title string `json:"title"`
}

func (e renamed) apply(s *State) { s.Title = e.Title }

type modelSet struct {
	Role  string `json:"role"`
	Model string `json:"model"`
}

func (e modelSet) apply(s *State) { s.Models[e.Role] = e.Model }

type surveyed struct {
	Overview Overview `json:"overview"`
}

func (e surveyed) apply(s *State) {
	s.Job.Overview = &e.Overview
	s.learn(e.Overview.Shown)
}

// learn notes contents that every role is about to be given.
func (s *State) learn(contents map[string]string) {
	s.own(knownPart)
	maps.Copy(s.Known, contents)
	for _, conversation := range s.Roles {
		for path := range contents {
			delete(conversation.Read, path)
		}
	}
}

type shown struct {
	Entry Entry `json:"entry"`
}

func (e shown) apply(s *State) { s.addEntry(e.Entry) }

// queued is a message from the human, for the next prompt of some roles.
type queued struct {
	Roles []string `json:"roles"`
	Text  string   `json:"text"`
}

func (e queued) apply(s *State) {
	for name, conversation := range s.Roles {
		if slices.Contains(e.Roles, name) {
			conversation.Inbox = append(conversation.Inbox, e.Text)
		}
	}
}

// fromRunning is the origin of a file that makes no evidence stale.
const fromRunning = "running"

type observed struct {
	Fingerprint string            `json:"fingerprint"`
	Origins     map[string]string `json:"origins,omitempty"` // by path
}

func (e observed) apply(s *State) {
	s.Fingerprint = e.Fingerprint
	for path, origin := range e.Origins {
		if origin == fromRunning {
			s.unwatch(path)
		}
	}
}

func (s *State) unwatch(path string) {
	s.own(unwatchedPart)
	s.Unwatched[path] = true
}

type accepted struct{}

func (accepted) apply(s *State) {
	s.Accepted = true
	earlier, subject := s.Delivery, firstLine(s.Job.Request, subjectLength)
	from := max(s.Job.ID, earlier.To)
	if len(s.changesSince(from)) == 0 {
		return
	}
	s.Delivery = Delivery{From: from, To: s.Seq, Subject: subject}
	if earlier.To != 0 && earlier.Commit == "" {
		s.Delivery.From, s.Delivery.Subject = earlier.From, earlier.Subject
		if earlier.To < s.Job.ID { // and not the same job, accepted again
			s.Delivery.Subject = firstLine(earlier.Subject+"; "+subject, subjectLength)
		}
	}
}
