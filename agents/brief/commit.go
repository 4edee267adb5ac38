package brief

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"teamtui/agents/reply"
	"teamtui/exec/patch"
	"teamtui/internal/phrase"
)

// Bytes of a commit's prompt.
const (
	commitDiffRoom = 24 << 10
	commitTextRoom = 4 << 10
	exampleRoom    = 500
)

// Commit is what a commit's message is written from.
type Commit struct {
	Requests     string
	Changes      []patch.Change
	Earlier      []string // the repository's latest messages
	Instructions string   // the project's
}

// CommitSystem is the system prompt for a commit's message.
const CommitSystem = "You write the message of a git commit. Describe what the diff changes, and take the reason from the request. " +
	"Follow the project's instructions on commits, and else the repository's latest messages: their language, prefixes, case, mood and length, and whether they have a body. " +
	"With neither, write an imperative subject of at most 60 characters in the request's language, and a short body only if the reason needs one. " +
	"Make up no ticket number, author or trailer. Reply with the message alone."

// Text is the prompt. The smaller diffs come first, so that one huge file does not crowd out the rest.
func (c Commit) Text() string {
	parts := []string{c.Instructions}
	if len(c.Earlier) > 0 {
		var examples []string
		for _, message := range c.Earlier {
			examples = append(examples, reply.Fence("text", phrase.ClipBytes(strings.TrimSpace(message), exampleRoom)))
		}
		parts = append(parts, "The repository's latest messages:\n"+strings.Join(examples, "\n"))
	}
	var titles, diffs []string
	for _, change := range c.Changes {
		if titles = append(titles, titleOf(change)); change.IsText() {
			diffs = append(diffs, udiff.Unified(change.Path, change.Path, change.Before, change.After))
		}
	}
	slices.SortStableFunc(diffs, func(a, b string) int { return len(a) - len(b) })
	return phrase.Paragraphs(append(parts,
		quoted("What the developer asked for", phrase.Truncate(c.Requests, commitTextRoom)),
		"The files:\n"+phrase.Truncate(phrase.Bullets(titles), commitTextRoom),
		reply.Fence("diff", phrase.Truncate(strings.Join(diffs, ""), commitDiffRoom)),
	)...)
}

// HooksRefused tells a role why the accepted work is not committed.
func HooksRefused(output string) string {
	return "The repository's git hooks refused the commit of the accepted work:\n" + reply.Fence("text", phrase.Excerpt(output, FailureExcerpt))
}
