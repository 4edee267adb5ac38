package engine

import (
	"slices"
	"time"

	"teamtui/agents/model"
)

type draftBegan struct {
	Gate  string `json:"gate"`
	Draft Draft  `json:"draft"`
}

func (e draftBegan) Apply(s *State) {
	e.Draft.ID = s.Seq
	s.Ahead.Drafts = append(slices.Clip(s.Ahead.Drafts), e.Draft)
	for i, gate := range s.Gates {
		if gate.ID == e.Gate {
			s.Gates[i].Drafted = append(slices.Clip(gate.Drafted), e.Draft.Step)
		}
	}
}

// ReadyDraft is the reply of a draft that has finished.
type ReadyDraft struct {
	Request string        `json:"request"` // the Digest of what was sent, and where
	Reply   model.Reply   `json:"reply"`
	Elapsed time.Duration `json:"elapsed,omitempty"`
}

type draftReady struct {
	Draft int        `json:"draft"`
	Ready ReadyDraft `json:"ready"`
}

func (e draftReady) Apply(s *State) {
	draft := s.takeDraft(e.Draft)
	draft.Ready = &e.Ready
	s.Ahead.Drafts = append(s.Ahead.Drafts, draft)
}

// draftUsed is followed by the reply, which brings the usage to its role.
type draftUsed struct {
	Draft int `json:"draft"`
}

func (e draftUsed) Apply(s *State) {
	usage := s.takeDraft(e.Draft).Ready.Reply.Usage
	s.Ahead.Used = addUsage(s.Ahead.Used, usage)
}

type draftDropped struct {
	Draft int `json:"draft"`
}

func (e draftDropped) Apply(s *State) {
	if ready := s.takeDraft(e.Draft).Ready; ready != nil {
		draftLost{ready.Reply.Usage}.Apply(s)
	}
}

// draftLost is the usage of a draft that was dropped before it was ready.
type draftLost struct {
	Usage model.Usage `json:"usage"`
}

func (e draftLost) Apply(s *State) { s.Ahead.Dropped = addUsage(s.Ahead.Dropped, e.Usage) }

func (s *State) takeDraft(id int) Draft {
	taken := s.Ahead.byID(id)
	s.Ahead.Drafts = slices.DeleteFunc(slices.Clone(s.Ahead.Drafts), func(draft Draft) bool { return draft.ID == id })
	return taken
}
