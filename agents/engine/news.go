package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"teamtui/agents/model"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/patch"
)

// news lists the handoffs that the step's role may see and has not had, without what later ones replaced.
func (s *State) news(step team.Step, summons []Summons) []Handoff {
	c := s.Roles[step.Role]
	var news []Handoff
	for _, handoff := range s.HandoffsSince(c.Job) { // the first brief of that job gave what came before
		isRouted := slices.ContainsFunc(summons, func(one Summons) bool { return one.Handoff == handoff.ID })
		sees := s.Team.Role(step.Role).Sees
		isRouted = isRouted && (len(sees) == 0 || slices.Contains(sees, handoff.Base))
		if !isRouted && !s.concerns(handoff, step) || slices.Contains(c.Sent, handoff.ID) {
			continue
		}
		handoff.Changes = slices.DeleteFunc(slices.Clone(handoff.Changes), func(change patch.Change) bool {
			return !handoff.Apart && s.Files[change.Path].Handoff != handoff.ID || change.Path == handoff.Saves
		})
		news = append(news, handoff)
	}
	return news
}

func (s *State) concerns(handoff Handoff, step team.Step) bool {
	if handoff.ID < s.Job.ID { // of an earlier job, only what the human changed in the role's own files
		return handoff.Role == step.Role && handoff.Edited && len(handoff.Changes) > 0
	}
	from := s.Team.Step(handoff.Base)
	addsUp := from.Stages() && !from.Apart && !from.RunsCells() || from.Talks || step.Talks
	switch {
	case !addsUp && s.lastHandoff(handoff.Step).ID != handoff.ID:
		return false
	case from.RunsCells() && (s.Steps[handoff.Step] == nil || len(s.Steps[handoff.Step].Cells) == 0): // it failed, or its task is gone
		return false
	case handoff.Role == step.Role:
		return handoff.Edited || from.RunsCells() // for what came of its cells
	}
	// A role answers for what its copies did, so it needs their work and what they worked from.
	sees := step.Sees
	for _, shared := range s.Team.Steps {
		if shared.Role == step.Role && shared.ForEach != nil {
			sees = slices.Concat(sees, shared.Sees, []string{shared.Name})
		}
	}
	return slices.Contains(sees, handoff.Step) || slices.Contains(sees, from.Name)
}

// tell is a handoff as a role gets it, with what came of its cells. Their author has the code already.
func (s *State) tell(role string, handoff Handoff) string {
	var parts []string
	if handoff.Role != role || handoff.Edited || !slices.ContainsFunc(handoff.Commands, isCell) {
		parts = append(parts, s.presentTo(s.Roles[role], handoff))
	}
	for _, run := range s.cellsOf(handoff) {
		parts = append(parts, s.outcomeOf(run))
	}
	return paragraphs(parts...)
}

// present writes a handoff out for another role.
func (s *State) present(handoff Handoff) string { return s.presentTo(&Conversation{}, handoff) }

func (s *State) presentTo(c *Conversation, handoff Handoff) string {
	label := fmt.Sprintf("The %s handoff, from %s", handoff.Step, cmp.Or(s.Team.Role(handoff.Role).Title, handoff.Role, handoff.Candidate, "the sandbox"))
	if handoff.Edited {
		label += ", as the developer edited it"
	}
	var diffs, named []string
	room := generatedRoom
	handoff.Changes = slices.DeleteFunc(slices.Clone(handoff.Changes), func(change patch.Change) bool {
		if whole, written := s.Files[change.Path]; written && whole.Handoff == handoff.ID {
			change = whole.Change
		}
		if seen := s.lastSeen(c, change.Path, handoff.ID); seen != "" && seen != change.After && !handoff.Apart {
			change.Before, change.Created = seen, false
		}
		text, isDiff := shortestForm(change)
		if size := len(change.Path) + len(text); !change.IsText() || isGenerated(change) && size > room {
			named = append(named, change.Path)
			return true
		} else if isGenerated(change) {
			room -= size
		}
		if isDiff {
			diffs = append(diffs, reply.Fence("diff", text))
		}
		return isDiff
	})
	if len(named) > 0 {
		diffs = append(diffs, "It also changes these, which are too long to show or not text: "+listed(named)+".")
	}
	return quoted(label, paragraphs(append([]string{handoff.Text()}, diffs...)...))
}

// generatedRoom bounds, in bytes, what a prompt shows of a handoff's generated files. A lock file alone can fill a window.
const generatedRoom = 24 << 10

// isGenerated reports whether a command had a hand in a change. Nothing else gives it modes.
func isGenerated(change patch.Change) bool { return change.BeforeMode|change.AfterMode != 0 }

// shortestForm is the diff of a long file that was there before, or that the role has had, since that says more than the whole.
func shortestForm(change patch.Change) (text string, isDiff bool) {
	if !change.Created && !change.Deleted {
		if diff := udiff.Unified(change.Path, change.Path, change.Before, change.After); 4*len(diff) < len(change.After) {
			return diff, true
		}
	}
	return change.After, false
}

// lastSeen returns the version of a file that a role was last sent in this job, if its conversation holds that whole.
func (s *State) lastSeen(c *Conversation, path string, before int) string {
	for _, handoff := range slices.Backward(s.jobHandoffs()) {
		if handoff.ID >= before || handoff.Apart || !slices.Contains(c.Sent, handoff.ID) {
			continue
		}
		i := slices.IndexFunc(handoff.Changes, func(change patch.Change) bool { return change.Path == path })
		if i < 0 {
			continue
		}
		content := handoff.Changes[i].After
		if slices.ContainsFunc(c.Messages, func(m model.Message) bool { return strings.Contains(m.Content, content) }) {
			return content
		}
		break
	}
	return ""
}
