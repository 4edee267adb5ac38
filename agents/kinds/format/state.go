package format

import (
	"maps"

	"teamtui/agents/engine"
	"teamtui/agents/team"
	"teamtui/exec/patch"
)

type state struct {
	Waiting map[string]waiting                    // by step
	Drafts  map[string]map[string]engine.Polished `clone:"shared"` // by role and path; each change replaces the maps
}

// waiting is the gate to which a draft goes once it is formatted.
type waiting struct {
	Gate  engine.Gate
	Since int
}

func stateOf(s *engine.State) *state { return engine.Part[state](s) }

type began struct {
	Step string      `json:"step"`
	Gate engine.Gate `json:"gate"`
}

func (e began) Apply(s *engine.State) {
	stateOf(s).Waiting = with(stateOf(s).Waiting, e.Step, waiting{e.Gate, s.Seq})
}

// ended comes while the draft is still as its role wrote it.
type ended struct {
	Step   string            `json:"step"`
	Hashes map[string]string `json:"hashes,omitempty"` // of the files that were formatted, by path
}

func (e ended) Apply(s *engine.State) {
	own, role := stateOf(s), s.Team.Step(e.Step).Role
	delete(own.Waiting, e.Step)
	for _, change := range s.Steps[e.Step].Draft.Changes {
		if hash, isFormatted := e.Hashes[change.Path]; isFormatted {
			own.Drafts = with(own.Drafts, role, with(own.Drafts[role], change.Path, engine.Polished{Wrote: change.After, Hash: hash}))
		}
	}
}

func with[V any](old map[string]V, key string, value V) map[string]V {
	next := map[string]V{}
	maps.Copy(next, old)
	next[key] = value
	return next
}

// recallDrafts leaves out the files that the role has read since they were formatted.
func recallDrafts(s *engine.State, step team.Step, stage *engine.Stage) {
	stage.Polished = maps.Clone(stateOf(s).Drafts[step.Role])
	maps.DeleteFunc(stage.Polished, func(path string, file engine.Polished) bool {
		read, hasRead := s.Roles[step.Role].Read[path]
		return hasRead && patch.Hash(read) == file.Hash
	})
}
