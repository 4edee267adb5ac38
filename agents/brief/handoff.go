package brief

import (
	"cmp"
	"fmt"

	"github.com/aymanbagabas/go-udiff"

	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/exec/patch"
	"teamtui/internal/phrase"
)

// Handoff writes a handoff out for another role. author is the title of the role that made it, if one did.
func Handoff(handoff record.Handoff, author string) string {
	label := fmt.Sprintf("From %s (%s)", cmp.Or(author, handoff.Role, handoff.Candidate, "the sandbox"), handoff.Step)
	if handoff.Edited {
		label += ", as the developer edited it"
	}
	var whole []patch.Change
	var diffs, named []string
	room := generatedRoom
	for _, change := range handoff.Changes {
		text, isDiff := shortestForm(change)
		size := len(change.Path) + len(text)
		if !change.IsText() || isGenerated(change) && size > room {
			named = append(named, change.Path)
			continue
		}
		if isGenerated(change) {
			room -= size
		}
		if isDiff {
			diffs = append(diffs, reply.Fence("diff", text))
		} else {
			whole = append(whole, change)
		}
	}
	if len(named) > 0 {
		diffs = append(diffs, "It also changes these, which are too long to show or not text: "+phrase.Listed(named)+".")
	}
	handoff.Changes = whole
	return quoted(label, phrase.Paragraphs(append([]string{handoff.Text()}, diffs...)...))
}

// generatedRoom bounds, in bytes, what a prompt shows of a handoff's generated files. A lock file alone can fill a window.
const generatedRoom = 24 << 10

// isGenerated reports whether a command had a hand in a change. Nothing else gives it modes.
func isGenerated(change patch.Change) bool { return change.BeforeMode|change.AfterMode != 0 }

// shortestForm is the diff of a long file that was there before, or that the role has had, since that says more than the whole.
func shortestForm(change patch.Change) (text string, isDiff bool) {
	if !change.Created && !change.Deleted {
		if diff := udiff.Unified(change.Path, change.Path, change.Before, change.After); 4*len(diff) < len(change.After) {
			return diff, true
		}
	}
	return change.After, false
}
