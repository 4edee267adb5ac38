package engine

import (
	"cmp"
	"slices"

	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/grant"
	"teamtui/exec/picture"
)

type began struct {
	Team *team.Team `json:"team"`
}

func (e began) Apply(s *State) {
	s.Rules, s.Parts, s.sharing = Rules{Mode: EveryGate}, newParts(), &sharing{}
	s.Roles, s.Files, s.Known = map[string]*Conversation{}, map[string]File{}, map[string]string{}
	s.Unwatched, s.Models = map[string]bool{}, map[string]string{}
	s.startAfresh(e.Team)
}

func (s *State) startAfresh(t *team.Team) {
	s.Steps, s.Granted = nil, map[string][]grant.Grant{}
	TeamSet{t}.Apply(s)
}

// TeamSet changes the team in mid-session. A role that leaves keeps its conversation, and what it spent.
type TeamSet struct {
	Team *team.Team `json:"team"`
}

func (e TeamSet) Apply(s *State) {
	steps := map[string]*Progress{}
	for _, step := range e.Team.Steps {
		steps[step.Name] = cmp.Or(s.Steps[step.Name], &Progress{})
	}
	for _, role := range e.Team.Roles {
		s.Roles[role.Name] = cmp.Or(s.Roles[role.Name], &Conversation{Read: map[string]string{}})
	}
	s.Team, s.Steps = e.Team, steps
}

// RulesSet replaces the standing rules.
type RulesSet struct {
	Rules Rules `json:"rules"`
}

func (e RulesSet) Apply(s *State) { s.Rules = e.Rules }

// JobStarted begins a job, with every step as new.
type JobStarted struct {
	Request  string            `json:"request"`
	Title    string            `json:"title"`
	Direct   string            `json:"direct,omitempty"`
	Attached []reply.File      `json:"attached,omitempty"`
	Pictures []picture.Picture `json:"pictures,omitempty"`
}

func (e JobStarted) Apply(s *State) {
	s.Job, s.Title, s.Accepted = Job{ID: s.Seq, Request: e.Request, Direct: e.Direct, Attached: e.Attached, Previous: s.Job.ID}, e.Title, false
	s.Job.Pictures = s.WithData(e.Pictures)
	s.startAfresh(s.Team.WithoutTasks(""))
}

type surveyed struct {
	Overview Overview `json:"overview"`
}

func (e surveyed) Apply(s *State) {
	s.Job.Overview = &e.Overview
	s.learn(e.Overview.Shown)
}

type shown struct {
	Entry Entry `json:"entry"`
}

func (e shown) Apply(s *State) { s.AddEntry(e.Entry) }

// Queued is a message from the human, for the next prompt of some roles.
type Queued struct {
	Roles []string `json:"roles"`
	Text  string   `json:"text"`
}

func (e Queued) Apply(s *State) {
	for name, conversation := range s.Roles {
		if slices.Contains(e.Roles, name) {
			conversation.Inbox = append(conversation.Inbox, e.Text)
		}
	}
}

// FromRunning is the origin of a file that makes no evidence stale.
const FromRunning = "running"

// WorkspaceSeen notes the fingerprint of the files.
type WorkspaceSeen struct {
	Fingerprint string            `json:"fingerprint"`
	Origins     map[string]string `json:"origins,omitempty"` // by path
}

func (e WorkspaceSeen) Apply(s *State) {
	s.Fingerprint = e.Fingerprint
	for path, origin := range e.Origins {
		if origin == FromRunning {
			s.Unwatch(path)
		}
	}
}
