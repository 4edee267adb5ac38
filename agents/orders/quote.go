package orders

import (
	"regexp"
	"slices"

	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/notice"
	"teamtui/agents/team"
	"teamtui/internal/lazy"
	"teamtui/internal/phrase"
)

var replyQuoted = notice.Define("reply_quoted", "The last reply of %v goes with your message.")

// aboutReview matches the ways of speaking of a review without naming its role.
var aboutReview = lazy.Regexp(`(?i)\b(the review|findings|(the|that|this) finding|F\d\d?)\b|^(please )?(fix|address) (it|them|that|this|those|these|all|both)\b|评审|审查|审阅|审核|发现的问题|^(请|都)?(修|改)(复|掉|正|一下)*(它|这些|那些|吧|$)`)

// quoteReplies adds to a message the last reply of each role that it speaks of, as in "fix what the reviewer found".
// Roles that write files are left out: their work is in the workspace, and some may not see it.
func quoteReplies(s *engine.State, to string, said engine.Message) (_ engine.Message, authors []string) {
	for _, role := range s.Team.Roles {
		step, text := lastReply(s, role.Name)
		if role.Name == to || text == "" || step.Stages() || !maySee(s.Team, to, step) {
			continue
		}
		isReview := len(step.Routes) > 0 && s.Team.Follows(step, s.Team.StepOfKind(team.Checks).Name)
		if mentions(said.Text, role.Name) || mentions(said.Text, role.Title) || isReview && aboutReview().MatchString(said.Text) {
			said.Quoted = phrase.Paragraphs(said.Quoted, brief.ReplyReferredTo(role.Title, text))
			authors = append(authors, role.Title)
		}
	}
	return said, authors
}

// lastReply is from this job or, if the role has not spoken in it, the one before. The human's edit of it counts.
func lastReply(s *engine.State, role string) (team.Step, string) {
	for _, entry := range slices.Backward(s.EntriesSince(s.Job.Previous)) {
		if entry.Kind != engine.ReplyEntry || entry.Role != role || entry.Text == "" {
			continue
		}
		step := s.Team.Step(team.BaseOf(entry.Step))
		for _, handoff := range s.HandoffsSince(entry.ID) {
			if handoff.Step == entry.Step && handoff.Edited {
				return step, handoff.Prose
			}
		}
		return step, entry.Text
	}
	return team.Step{}, ""
}

// maySee reports whether no `sees` keeps a step from a role or, with "", from any role.
func maySee(t *team.Team, to string, step team.Step) bool {
	return !slices.ContainsFunc(t.Roles, func(role team.Role) bool {
		return (to == "" || to == role.Name) && role.Name != step.Role && role.Sees != nil && !slices.Contains(role.Sees, step.Name)
	})
}

func mentions(text, name string) bool {
	found, _ := regexp.MatchString(`(?i)(^|[^\w/.-])`+regexp.QuoteMeta(name)+`($|[^\w/.-]|\.\B)`, text)
	return found && name != ""
}
