package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"teamtui/agents/team"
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
	return strings.Join([]string{label + ":", marks, Trim(text), marks}, "\n")
}

// brief opens a turn with what the role does not know yet, and ends on what it is to do.
func (st *stepper) brief(step team.Step, summons []Summons) {
	role, c := st.Team.Role(step.Role), st.Roles[step.Role]
	event := prompted{Step: step.Name}
	language := languageOf(st.Job.Request)
	if len(c.Messages) == 0 {
		event.System = paragraphs(role.Profile+" "+role.Goal, role.Constraints, st.Team.Rules, language)
	}
	var parts []string
	if c.Job != st.Job.ID && step.Kind != team.Reflection {
		parts = append(parts, st.Job.Overview.Text, st.recalled(step))
	}
	if c.Job != st.Job.ID {
		parts = append(parts, st.requestFor(step))
	}
	news := st.news(step, summons)
	for _, handoff := range news {
		event.Sent = append(event.Sent, handoff.ID)
	}
	news, leftOut := st.focused(step, summons, news)
	for _, handoff := range news {
		parts = append(parts, st.tell(step.Role, handoff))
	}
	if len(leftOut) > 0 {
		parts = append(parts, "The team also wrote these files. Read one before you change it:\n"+excerpt(bullets(leftOut), failureExcerpt))
	}
	for _, one := range summons {
		parts = append(parts, one.Why)
	}
	if step.Kind == team.Reflection {
		parts = append(append(parts, st.corrections()...), "The roles are: "+strings.Join(st.rolesBut(step.Role), ", ")+".")
	}
	parts = append(parts, c.messages(), st.orders(step), assignment(step))
	// A first document has only the request to take its language from. Other prompts do best ending on their form.
	if len(step.Sees) == 0 && !step.Stages() {
		parts = append(parts, language)
	}
	event.Text = paragraphs(parts...)
	st.emit(event)
}

// requestFor keeps what the human asked of one role from the others.
func (s *State) requestFor(step team.Step) string {
	if s.Job.Direct != "" && s.Team.Step(s.Job.Direct).Role != step.Role && step.Kind != team.Reflection {
		return ""
	}
	return quoted("The developer's request", s.Job.Request)
}

func (s *State) orders(step team.Step) string {
	c := s.Roles[step.Role]
	switch isNewJob := c.Job != s.Job.ID; {
	case step.Kind == team.Reflection:
		return paragraphs(s.promptOf(step), s.formOfReply(step))
	case s.Job.Direct != "":
		return paragraphs("The developer asks you alone. Do just that, or answer if it is a question.", fileFormUnless(s.Team.Role(step.Role).Constraints, step))
	case step.Talks || len(step.Choices) > 0 && step.OnDemand:
		return cmp.Or(s.promptOf(step), "It is your turn.")
	case s.Steps[step.Name].Aside && !isNewJob:
		return "If this changes your handoff, give it again in its usual form. Otherwise just answer."
	case isNewJob || !slices.Contains(c.Briefed, step.Name) || step.RunsCells():
		return paragraphs(s.promptOf(step), s.formOfReply(step))
	}
	return fmt.Sprintf("Do your %s task again in the light of this, in the same form.", step.Base())
}

// formOfReply says what a short team file has left unsaid about the form of a reply.
func (s *State) formOfReply(step team.Step) string {
	said := s.promptOf(step) + s.Team.Role(step.Role).Constraints
	var headings []string
	for _, heading := range step.Headings {
		if choices := step.Choices[heading]; strings.Contains(said, "# "+heading) {
			continue
		} else if len(choices) > 0 {
			heading += "\nOne word: " + strings.Join(choices, " or ") + "."
		}
		headings = append(headings, "## "+heading)
	}
	form := fileFormUnless(said, step)
	if slices.Contains(step.Produces, team.ProducesChecks) && !strings.Contains(said, "sh check") {
		form += " Give the command that runs the tests in a block opened with ```sh check"
	}
	if len(headings) > 0 {
		form = paragraphs(form, "Use these headings:\n"+strings.Join(headings, "\n"))
	}
	return form
}

func fileFormUnless(said string, step team.Step) string {
	if step.RunsCells() && !strings.Contains(said, "python cell") {
		return cellReminder
	}
	if !step.Stages() || step.Loose || step.RunsCells() || strings.Contains(said, "File: ") || strings.Contains(said, "path=") {
		return ""
	}
	return "Give each file whole: a line `File: ` with its path, then its code block."
}

// prompt goes on with a turn.
func (st *stepper) prompt(step team.Step, text string) { st.promptAgain(step, text, "") }

func (st *stepper) promptAgain(step team.Step, text string, back sendingBack) {
	st.emit(prompted{Step: step.Name, Text: paragraphs(text, st.Roles[step.Role].messages()), Back: back})
	if st.Steps[step.Name].Calls > maxCallsInTurn {
		title := st.Team.Role(step.Role).Title
		st.halt(step, fmt.Sprintf("Paused: %s has made %d model calls in one turn. Go on, or tell it what to do.", title, maxCallsInTurn))
	}
}

func fromDeveloper(text string) string { return quoted("From the developer", text) }

func (c *Conversation) messages() string {
	return paragraphs(c.Inbox...)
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
