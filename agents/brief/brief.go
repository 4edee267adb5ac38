// Package brief has the words that models read. It knows nothing of a session, so a prompt can hold
// only what its caller hands over. Each tool's own words are in package tool, and a team's in its file.
package brief

import (
	"slices"
	"strings"
	"unicode"

	"teamtui/agents/team"
	"teamtui/internal/phrase"
)

// How much of a command's output a role gets, in bytes.
const (
	FailureExcerpt = 6000
	SuccessExcerpt = 600
	// ShortestExcerpt is the size below which a shortened message says too little to work on.
	ShortestExcerpt = 400
)

// quoted sets context apart from the task. Small models copy headings and tags into their reply, but not this.
func quoted(label, text string) string {
	const marks = `"""`
	return strings.Join([]string{label + ":", marks, phrase.Trim(text), marks}, "\n")
}

// System is a role's system prompt.
func System(role team.Role, rules, request string) string {
	return phrase.Paragraphs(role.Profile+" "+role.Goal, role.Constraints, rules, languageOf(request))
}

// Opening is the first prompt of a turn: what the role does not know yet, and then what it is to do.
type Opening struct {
	Task
	IsNewJob bool     // to this role
	Overview string   // of the workspace, for a new job
	Lessons  []string // likewise
	News     []string // handoffs
	LeftOut  []string // their files that are only named
	Reasons  []string // why it has this turn
	Inbox    []string
	Orders   Orders
}

// Text is the whole prompt.
func (o Opening) Text() string {
	var parts []string
	if o.IsNewJob {
		parts = append(parts, o.Overview, recalled(o.Lessons), request(WithPictures(o.Request, o.Pictures)))
	}
	parts = append(parts, o.News...)
	if len(o.LeftOut) > 0 {
		parts = append(parts, "The team also wrote these files. Read one before you change it:\n"+phrase.Excerpt(phrase.Bullets(o.LeftOut), FailureExcerpt))
	}
	parts = slices.Concat(parts, o.Reasons, o.Inbox, []string{o.orders(o.Orders), o.assignment()})
	// A first document has only the request to take its language from. Other prompts do best ending on their form.
	if len(o.Step.Sees) == 0 && !o.Step.Stages() {
		parts = append(parts, languageOf(o.Request))
	}
	return phrase.Paragraphs(parts...)
}

func request(text string) string {
	if text == "" {
		return ""
	}
	return quoted("The developer's request", text)
}

// languageOf names Chinese outright, since English prompts around a short request pull models into English.
func languageOf(request string) string {
	if IsChinese(request) {
		return "Write your prose in Chinese (中文), and any given headings unchanged."
	}
	return ""
}

// IsChinese reports whether a request is written in that language.
func IsChinese(request string) bool {
	has := func(scripts ...*unicode.RangeTable) bool {
		return strings.ContainsFunc(request, func(r rune) bool { return unicode.In(r, scripts...) })
	}
	return has(unicode.Han) && !has(unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}
