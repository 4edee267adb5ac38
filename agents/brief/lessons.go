package brief

import (
	"cmp"
	"fmt"
	"strings"

	"teamtui/agents/record"
	"teamtui/internal/phrase"
)

func recalled(lessons []string) string {
	if len(lessons) == 0 {
		return ""
	}
	return quoted("Lessons from earlier sessions, unless the request says otherwise", strings.TrimSpace(phrase.Bullets(lessons)))
}

// Told is a correction: the human's words to a role or, with "", to the team.
func Told(role, text string) string {
	return quoted("The developer told "+roleOrTeam(role), phrase.Excerpt(text, record.CorrectionExcerpt))
}

// Edited is a correction: the human's edit, as a diff.
func Edited(role, diff string) string {
	return quoted("The developer edited the work of "+roleOrTeam(role), diff)
}

// Failure is a correction: a report that failed.
func Failure(report string) string {
	return quoted("A failure", phrase.Excerpt(report, record.CorrectionExcerpt))
}

// Fix is what a role did about the corrections before it.
func Fix(role string, fix record.Handoff) string {
	return quoted(fmt.Sprintf("How %s then changed %s", roleOrTeam(role), phrase.Listed(fix.Paths())), phrase.Excerpt(fix.Prose, record.CorrectionExcerpt))
}

// Roles names those that a lesson can be for.
func Roles(names []string) string { return "The roles are: " + strings.Join(names, ", ") + "." }

func roleOrTeam(role string) string { return cmp.Or(role, "the team") }
