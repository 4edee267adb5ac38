package session

import (
	"strings"
	"time"
)

// About is what the writer of a session says of it.
type About struct {
	Title  string `json:"title"`
	Status string `json:"status"`
	Gist   string `json:"gist,omitempty"` // words to find it by
}

// Summary is a session's line in the catalogue.
type Summary struct {
	ID string `json:"id"`
	About
	Workspace string    `json:"workspace"`
	Model     string    `json:"model,omitempty"`  // if one was chosen for this session
	Origin    string    `json:"origin,omitempty"` // the workspace in which it began, should that have moved since
	Updated   time.Time `json:"updated"`
	Process   int       `json:"process,omitempty"` // the last to hold the session
}

// Words is the text in which a query looks.
func (s Summary) Words() string {
	return strings.ToLower(strings.Join([]string{s.ID, s.Title, s.Status, s.Workspace, s.Gist}, " "))
}

// Matches reports whether every word of a query occurs in the summary, in any letter case.
func (s Summary) Matches(query string) bool { return query == "" || HasAll(s.Words(), query) }

// HasAll is Matches for the Words of a summary, which are worth keeping between queries.
func HasAll(words, query string) bool {
	for word := range strings.FieldsSeq(strings.ToLower(query)) {
		if !strings.Contains(words, word) {
			return false
		}
	}
	return true
}
