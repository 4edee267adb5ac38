package orders

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/notice"
	"teamtui/agents/team"
	"teamtui/internal/phrase"
)

var (
	workCommitted    = notice.Define("work_committed", "Committed the team's changes as %s, on %s.")
	untrackedLeftOut = notice.Define("untracked_left_out", "Left out, since they are untracked files of yours: %s.")
)

// SetModel switches the model of one role, or with no Role of all, from the next call on. With no Model it switches back.
type SetModel struct{ Role, Model string }

func (in SetModel) Handle(st *engine.Stepper) error {
	roles := st.RolesBut("")
	if in.Role != "" && st.Roles[in.Role] == nil {
		return fmt.Errorf("no role is called %s; the team has %s", in.Role, strings.Join(roles, ", "))
	}
	for _, role := range roles {
		if in.Role == "" || in.Role == role {
			st.Emit(modelSet{Role: role, Model: in.Model})
		}
	}
	return nil
}

// Rename gives the session another title.
type Rename struct{ Title string }

func (in Rename) Handle(st *engine.Stepper) error {
	title := phrase.Title(strings.TrimSpace(in.Title))
	if title == "" {
		return errors.New("the title is empty; give one")
	}
	st.Emit(renamed{title})
	return nil
}

// Committed says that the accepted work is in git.
type Committed struct {
	Hash, Branch string
	Untracked    []string // the human's own files, which the team changed and the commit leaves out
}

func (in Committed) Handle(st *engine.Stepper) error {
	st.Emit(committed{in.Hash})
	told := workCommitted.With(in.Hash, cmp.Or(in.Branch, "HEAD"))
	if len(in.Untracked) > 0 {
		told = notice.Join("\n", told, untrackedLeftOut.With(phrase.Listed(in.Untracked)))
	}
	st.Notify(team.Step{}, told)
	return nil
}

type committed struct {
	Hash string `json:"hash"`
}

func (e committed) Apply(s *engine.State) { s.Delivery.Commit = e.Hash }

type renamed struct {
	Title string `json:"title"`
}

func (e renamed) Apply(s *engine.State) { s.Title = e.Title }

type modelSet struct {
	Role  string `json:"role"`
	Model string `json:"model"`
}

func (e modelSet) Apply(s *engine.State) { s.Models[e.Role] = e.Model }
