package engine

import (
	"slices"
	"strings"

	"teamtui/agents/brief"
	"teamtui/agents/model"
	"teamtui/agents/record"
	"teamtui/agents/team"
	"teamtui/exec/patch"
	"teamtui/internal/phrase"
)

// news lists the handoffs that the role is due and has not had, without what later ones replaced.
func (h History) news(requests []RerunRequest) (news []record.Handoff) {
	s, c := h.state, h.state.Roles[h.role.Name]
	for _, handoff := range h.Handoffs(c.Job) { // the first prompt of that job gave what came before
		if slices.Contains(c.Sent, handoff.ID) || !wasRouted(handoff, requests) && !h.isDue(handoff) {
			continue
		}
		handoff.Changes = slices.DeleteFunc(slices.Clone(handoff.Changes), func(change patch.Change) bool {
			isReplaced := !handoff.Apart && s.Files[change.Path].Handoff != handoff.ID
			return isReplaced || change.Path == handoff.Saves
		})
		news = append(news, handoff)
	}
	return news
}

func wasRouted(handoff record.Handoff, requests []RerunRequest) bool {
	return slices.ContainsFunc(requests, func(request RerunRequest) bool { return request.Handoff == handoff.ID })
}

func (h History) isDue(handoff record.Handoff) bool {
	s, isOwn := h.state, handoff.Role == h.role.Name
	if handoff.ID < s.Job.ID { // of an earlier job, only what the human changed in the role's own files
		return isOwn && handoff.Edited && len(handoff.Changes) > 0
	}
	// Files add up. Of anything else the latest replaces the others.
	stands := s.Team.Step(handoff.Base).Stages() && !handoff.Apart || s.LastHandoff(handoff.Step).ID == handoff.ID
	for hooks := range hooksOf(h.Step) {
		if hooks.Stands != nil {
			stands = hooks.Stands(s, handoff, h.Step, stands)
		}
	}
	if !stands {
		return false
	}
	if isOwn {
		results, _ := s.resultsOf(handoff)
		return handoff.Edited || len(results) > 0
	}
	return slices.Contains(h.sight.Given, handoff.Step) || slices.Contains(h.sight.Given, handoff.Base)
}

func (s *State) resultsOf(handoff record.Handoff) (texts []string, images [][]byte) {
	for i := range kinds {
		if results := kinds[i].Results; results != nil {
			moreTexts, moreImages := results(s, handoff)
			texts, images = append(texts, moreTexts...), append(images, moreImages...)
		}
	}
	return texts, images
}

// tell is a handoff as the role gets it, with its results. Their author needs only those.
func (h History) tell(handoff record.Handoff) string {
	s := h.state
	results, _ := s.resultsOf(handoff)
	if handoff.Role == h.role.Name && !handoff.Edited && len(results) > 0 {
		return phrase.Paragraphs(results...)
	}
	author := s.Team.Step(handoff.Step)
	for hooks := range hooksOf(author) {
		if hooks.Abridge != nil && handoff.Role != h.role.Name {
			hooks.Abridge(s, author, &handoff)
		}
	}
	forbidden := patch.ByPath(h.forbiddenWrites())
	for i, change := range handoff.Changes { // which news has copied
		if whole, isWritten := s.Files[change.Path]; isWritten && whole.Handoff == handoff.ID {
			change = whole.Change
		}
		if visible, isMixed := forbidden[change.Path]; isMixed && !handoff.Apart {
			change = patch.Between(change.Path, change.Old(), visible.New())
		}
		if seen := h.lastSeen(change.Path, handoff.ID); seen != "" && seen != change.After && !handoff.Apart {
			change.Before, change.Created = seen, false
		}
		handoff.Changes[i] = change
	}
	return phrase.Paragraphs(append([]string{brief.Handoff(handoff, s.authorOf(handoff))}, results...)...)
}

// lastSeen returns the version of a file that a role was last sent in this job, if its conversation holds that whole.
func (h History) lastSeen(path string, before int) string {
	s, c := h.state, h.state.Roles[h.role.Name]
	for _, handoff := range slices.Backward(s.JobHandoffs()) {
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

// focused narrows the news for a fix, if its role can read what is left out.
func (s *State) focused(step team.Step, requests []RerunRequest, news []record.Handoff) (kept []record.Handoff, leftOut []string) {
	if !IsFix(step) || !slices.Contains(s.callModel(0, step).Tools, "read_file") {
		return news, nil
	}
	isFailure := func(handoff record.Handoff) bool { return wasRouted(handoff, requests) }
	return brief.Focus(news, isFailure, func(path string) bool { return s.mayRecall(step.Role, path) })
}

// mayRecall reports whether a role may have an older version of a file. A whole file
// that it wrote from that would undo the changes since, so it must be told of them.
func (s *State) mayRecall(role, file string) bool {
	_, isShown := s.Job.Overview.Shown[file]
	return isShown || slices.ContainsFunc(s.Roles[role].Messages, func(m model.Message) bool {
		return strings.Contains(m.Content, file) || slices.ContainsFunc(m.ToolCalls, func(call model.ToolCall) bool { return strings.Contains(call.Arguments, file) })
	})
}

func (s *State) authorOf(handoff record.Handoff) string {
	if s.Team.Step(handoff.Step).Kind == team.World {
		return "the world"
	}
	return s.Team.Role(handoff.Role).Title
}
