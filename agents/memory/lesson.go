// Package memory keeps lessons from one session for the next, and finds those
// that bear on a request. A project's lessons never reach another project. The
// file is held only for one operation, so any number of processes can share it.
package memory

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"teamtui/internal/locale"
	"teamtui/internal/phrase"
)

const (
	// DefaultImportance is that of a lesson which names none.
	DefaultImportance = 2
	topImportance     = 3
	// MaxText is the most characters of a lesson.
	MaxText  = 300
	maxTopic = 500
)

// Lesson is something that a role should do next time. It is a stored format.
type Lesson struct {
	ID         int       `json:"id"`
	Text       string    `json:"text"`
	Role       string    `json:"role"`       // "" is every role
	Project    string    `json:"project"`    // a workspace's path; "" is the user's, everywhere
	Importance int       `json:"importance"` // 1 to 3
	Topic      string    `json:"topic"`      // the request that it came from, which counts for relevance
	Updated    time.Time `json:"updated"`
}

// Matches reports whether every word of a query occurs in the lesson, in any letter case.
func (l Lesson) Matches(query string) bool {
	text := strings.ToLower(strings.Join([]string{l.Text, l.Role, l.Project, l.Topic}, " "))
	for word := range strings.FieldsSeq(strings.ToLower(query)) {
		if !strings.Contains(text, word) {
			return false
		}
	}
	return true
}

// RoleNamed turns the words for every role, such as "all", into "".
func RoleNamed(name string) string {
	name = strings.TrimPrefix(strings.TrimSpace(name), "@")
	if slices.Contains(everyRole, strings.ToLower(name)) {
		return ""
	}
	return name
}

var everyRole = []string{"all", "all roles", "every role", "everyone", "team", "所有", "所有人", "所有角色", "全部", "全体", "团队"}

// tidy returns the lesson as it is stored, or why it cannot be.
func (l Lesson) tidy() (Lesson, error) {
	l.Text, l.Topic = oneLine(l.Text), phrase.Clip(oneLine(l.Topic), maxTopic)
	l.Importance = cmp.Or(l.Importance, DefaultImportance)
	switch length := utf8.RuneCountInString(l.Text); {
	case length == 0:
		return l, locale.Errorf("the lesson is empty; say what to do next time")
	case length > MaxText:
		return l, locale.Errorf("the lesson has %d characters; shorten it to %d", length, MaxText)
	case l.Importance < 1 || l.Importance > topImportance:
		return l, locale.Errorf("there is no importance %d; give 1, 2 or 3", l.Importance)
	case l.Project != "" && !filepath.IsAbs(l.Project):
		return l, locale.Errorf("the lesson's project is %q; give the whole path of the workspace", l.Project)
	}
	return l, nil
}

func oneLine(text string) string {
	return phrase.OneLine(strings.ToValidUTF8(text, "\uFFFD"))
}
