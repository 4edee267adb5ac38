package memory

import (
	"slices"
	"strings"

	"teamtui/internal/lazy"
	"teamtui/internal/phrase"
)

const maxProposed = 5

const userWords = `\b(?:user|global|everywhere)\b|用户|全局|个人`

var (
	bullet = lazy.Regexp(`^(?:[-*+]\s+|[•·]\s*|\d+[.)]\s+|\d+[、）]\s*)`)
	// A label is a name, perhaps details in brackets, and a colon. After details, a dash or nothing will do.
	label      = lazy.Regexp("^([^:：(（\\[【]{0,30}?)(?:[(（\\[【]([^)）\\]】]{0,60})[)）\\]】][*_`\\s]*[:：—–-]?|[:：])")
	userScope  = lazy.Regexp(`(?i)` + userWords)
	anyScope   = lazy.Regexp(`(?i)\bproject\b|项目|` + userWords)
	importance = lazy.Regexp(`(?i)\d+|\bhigh\b|\blow\b|高|低`)
	nothing    = lazy.Regexp(`(?i)^[\pP\s]*(?:none(?:[.,;:—–].*)?|n/a|nothing(?: to \w+)?|no (?:new )?lessons?\b.*|暂?无|没有|暂?(?:无|没有)新?的?(?:经验|教训).*)?[\pP\s]*$`)
)

// Parse reads a role's proposal, with lines such as "- engineer (project, 3): Keep money in cents."
// A user's lesson has Project "", and a project's has ".", for the caller to replace.
func Parse(section string, roles []string) []Lesson {
	var lessons []Lesson
	continues := false
	for raw := range strings.Lines(strings.TrimPrefix(section, "\uFEFF")) {
		line := strings.TrimSpace(raw)
		item := bullet().ReplaceAllString(line, "")
		lesson, labelled := readLesson(item, roles)
		switch {
		case labelled || item != line:
			lessons, continues = append(lessons, lesson), true
		case continues && line != "" && (raw[0] == ' ' || raw[0] == '\t'):
			lessons[len(lessons)-1].Text += " " + line
		default:
			continues = false
		}
	}
	for i := range lessons {
		lessons[i].Text = phrase.Clip(oneLine(lessons[i].Text), MaxText)
	}
	lessons = slices.DeleteFunc(lessons, func(l Lesson) bool { return nothing().MatchString(l.Text) })
	return lessons[:min(len(lessons), maxProposed)]
}

// readLesson leaves in the text whatever only looks like a label, as in "Dates: use ISO 8601".
func readLesson(item string, roles []string) (lesson Lesson, labelled bool) {
	lesson = Lesson{Text: item, Project: ".", Importance: DefaultImportance}
	parts := label().FindStringSubmatch(item)
	if parts == nil {
		return lesson, false
	}
	name, details := strings.Trim(parts[1], "*_`@ "), parts[2]
	known := slices.IndexFunc(roles, func(role string) bool { return strings.EqualFold(role, name) })
	if known >= 0 {
		lesson.Role = roles[known]
	} else if (name == "" || RoleNamed(name) != "") && !anyScope().MatchString(details) {
		return lesson, false
	}
	lesson.Text = item[len(parts[0]):]
	if strings.Count(lesson.Text, "**")%2 == 1 { // the label's bold closes after its colon
		lesson.Text = strings.TrimPrefix(lesson.Text, "**")
	}
	if userScope().MatchString(details) {
		lesson.Project = ""
	}
	switch strings.ToLower(importance().FindString(details)) {
	case "", "2":
	case "0", "1", "low", "低":
		lesson.Importance = 1
	default:
		lesson.Importance = topImportance
	}
	return lesson, true
}
