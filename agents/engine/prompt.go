package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff"

	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/workspace"
)

func paragraphs(texts ...string) string {
	var kept []string
	for _, text := range texts {
		if text = strings.TrimSpace(text); text != "" {
			kept = append(kept, text)
		}
	}
	return strings.Join(kept, "\n\n")
}

// quoted sets context apart from the task. Small models copy headings and tags into their reply, but not this.
func quoted(label, text string) string {
	const marks = `"""`
	return strings.Join([]string{label + ":", marks, strings.TrimSpace(text), marks}, "\n")
}

// brief opens a turn with what the role does not know yet, and ends on what it is to do.
func (st *stepper) brief(step team.Step, summons []string) {
	role, c := st.Team.Role(step.Role), st.Roles[step.Role]
	event := prompted{Step: step.Name}
	language := languageOf(st.Job.Request)
	if len(c.Messages) == 0 {
		event.System = paragraphs(role.Profile+" "+role.Goal, role.Constraints, st.Team.Rules, language)
	}
	var parts []string
	isNewJob := c.Job != st.Job.ID
	if isNewJob {
		parts = append(parts, strings.TrimPrefix(st.Job.Overview.Text, "# Workspace\n"), quoted("The developer's request", st.Job.Request))
	}
	for _, handoff := range st.news(step) {
		event.Sent = append(event.Sent, handoff.ID)
		parts = append(parts, st.present(handoff))
	}
	parts = append(append(parts, summons...), c.messages())
	switch {
	case st.Job.Direct != "":
		parts = append(parts, "The developer asks you alone. Do just that, or answer if it is a question.")
	case st.Steps[step.Name].Aside && !isNewJob:
		parts = append(parts, "If this changes your handoff, give it again in its usual form. Otherwise just answer.")
	case isNewJob || !slices.Contains(c.Briefed, step.Name):
		parts = append(parts, step.Prompt)
	default:
		parts = append(parts, fmt.Sprintf("Do your %s task again in the light of this, in the same form.", step.Name))
	}
	// A first document has only the request to take its language from. Other prompts do best ending on their form.
	if len(step.Sees) == 0 && !step.Stages() {
		parts = append(parts, language)
	}
	event.Text = paragraphs(parts...)
	st.emit(event)
}

// prompt goes on with a turn.
func (st *stepper) prompt(step team.Step, text string, sentBack bool) {
	st.emit(prompted{Step: step.Name, Text: paragraphs(text, st.Roles[step.Role].messages()), SentBack: sentBack})
	if st.Steps[step.Name].Calls > maxCallsInTurn {
		title := st.Team.Role(step.Role).Title
		st.halt(step, fmt.Sprintf("Paused: %s has made %d model calls in one turn. Go on, or tell it what to do.", title, maxCallsInTurn))
	}
}

func (c *Conversation) messages() string {
	if len(c.Inbox) == 0 {
		return ""
	}
	return quoted("From the developer", paragraphs(c.Inbox...))
}

// languageOf names Chinese outright, since English prompts around a short request pull models into English.
func languageOf(request string) string {
	has := func(scripts ...*unicode.RangeTable) bool {
		return strings.ContainsFunc(request, func(r rune) bool { return unicode.In(r, scripts...) })
	}
	if has(unicode.Han) && !has(unicode.Hiragana, unicode.Katakana, unicode.Hangul) {
		return "Write your prose in Chinese (中文), and the headings in English."
	}
	return ""
}

// news lists the handoffs that the step's role has not had, without what later ones replaced.
func (s *State) news(step team.Step) []Handoff {
	c := s.Roles[step.Role]
	var news []Handoff
	for _, handoff := range s.jobHandoffs() {
		from := s.Team.Step(handoff.Step)
		isOwn := from.Role == step.Role
		if isOwn && !handoff.Edited || !isOwn && !slices.Contains(step.Sees, from.Name) ||
			c.Job == s.Job.ID && slices.Contains(c.Sent, handoff.ID) ||
			!from.Stages() && s.lastHandoff(from.Name).ID != handoff.ID {
			continue
		}
		handoff.Changes = slices.DeleteFunc(slices.Clone(handoff.Changes), func(change workspace.Change) bool {
			return s.Files[change.Path].Handoff != handoff.ID
		})
		news = append(news, handoff)
	}
	return news
}

// present writes a handoff out for another role.
func (s *State) present(handoff Handoff) string {
	step := s.Team.Step(handoff.Step)
	label := fmt.Sprintf("The %s handoff, from %s", step.Name, cmp.Or(s.Team.Role(step.Role).Title, "the sandbox"))
	if handoff.Edited {
		label += ", as the developer edited it"
	}
	var files []reply.File
	var diffs []string
	for _, change := range handoff.Changes {
		// Of a long file that was there before, the change says more than the whole.
		whole := s.Files[change.Path]
		if diff := udiff.Unified(change.Path, change.Path, whole.Before, change.After); !whole.Created && 4*len(diff) < len(change.After) {
			diffs = append(diffs, reply.Fence("diff", diff))
		} else {
			files = append(files, reply.File{Path: change.Path, Content: change.After})
		}
	}
	return quoted(label, paragraphs(append([]string{reply.Format(handoff.Prose, files, handoff.Commands)}, diffs...)...))
}
