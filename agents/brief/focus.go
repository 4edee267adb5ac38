package brief

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"teamtui/agents/record"
	"teamtui/exec/patch"
	"teamtui/internal/phrase"
)

// Up to this many bytes, sending files costs less than the calls that would read them.
const unnamedFilesRoom = 12 << 10

// Focus spares a fix the files that its failure does not name, if they are many. mayRecall names files that must stay.
func Focus(news []record.Handoff, isFailure func(record.Handoff) bool, mayRecall func(path string) bool) (kept []record.Handoff, leftOut []string) {
	var failure string
	for _, handoff := range news {
		if isFailure(handoff) {
			failure = phrase.Paragraphs(failure, handoff.Prose)
		}
	}
	named, size, anyNamed := namesIn(failure), 0, false
	for _, handoff := range news {
		// What is apart is not on the disk, and what the human edited or a route sent is the point of the turn.
		if len(handoff.Changes) == 0 || handoff.Apart || handoff.Edited || isFailure(handoff) {
			kept = append(kept, handoff)
			continue
		}
		handoff.Changes = slices.DeleteFunc(slices.Clone(handoff.Changes), func(change patch.Change) bool {
			isNamed := named[stem(change.Path)]
			anyNamed = anyNamed || isNamed
			if isNamed || change.Deleted || mayRecall(change.Path) {
				return false
			}
			leftOut, size = append(leftOut, change.Path), size+len(change.After)
			return true
		})
		if handoff.Text() != "" {
			kept = append(kept, handoff)
		}
	}
	if size <= unnamedFilesRoom || !anyNamed {
		return news, nil
	}
	return kept, leftOut
}

// namesIn collects the stems of a failure's words, but not from its commands or from lines on tests that passed.
func namesIn(failure string) map[string]bool {
	names := map[string]bool{}
	for line := range strings.Lines(failure) {
		words := strings.FieldsFunc(line, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' })
		passed := slices.ContainsFunc(words, func(word string) bool { return word == "ok" || word == "PASS" || word == "PASSED" })
		if isProgress := strings.HasSuffix(line, "%]\n"); !passed && !isProgress && !strings.HasPrefix(line, "$ ") {
			for _, word := range words {
				names[stem(word)] = true
			}
		}
	}
	return names
}

// stem is the name that a file shares with its tests: "store" for store.py, test_store.py and store.test.js.
func stem(file string) string {
	name, _, _ := strings.Cut(strings.ToLower(path.Base(file)), ".")
	return strings.TrimSuffix(strings.TrimPrefix(name, "test_"), "_test")
}
