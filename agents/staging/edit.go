package staging

import (
	"errors"
	"regexp"
	"strings"

	"teamtui/agents/brief"
	"teamtui/exec/patch"
)

func (f *roleFiles) Edit(path, old, replacement string) error {
	return f.replace(path, old, replacement, false)
}

// replace changes text that occurs exactly once, whatever the line ends. All other bytes stay.
// With wholeLines, the text must start a line, or a quote with too little indentation would match.
func (f *roleFiles) replace(path, old, replacement string, wholeLines bool) error {
	change, exists, err := f.current(path)
	if err == nil {
		old, err = f.revealed(old, change)
	}
	if err == nil {
		replacement, err = f.revealed(replacement, change)
	}
	switch {
	case err != nil:
		return err
	case old == "" && change.After == "":
		return f.Write(path, replacement)
	case !exists:
		return errors.New(brief.NothingToEdit(change.Path))
	case old == "":
		return errors.New(brief.EditQuotesNothing(change.Path))
	}
	quoted := regexp.QuoteMeta(strings.ReplaceAll(strings.TrimPrefix(old, patch.ByteOrderMark), "\r\n", "\n"))
	if body, endsLine := strings.CutSuffix(quoted, "\n"); endsLine {
		quoted = body + `(?:\r?\n|\z)` // the file's last line may lack its end
	}
	if wholeLines {
		quoted = `(?m)^` + quoted
	}
	pattern, err := regexp.Compile(strings.ReplaceAll(quoted, "\n", `\r?\n`))
	if err != nil {
		return errors.New(brief.EditQuotesTooMuch(change.Path))
	}
	// Going back to the role's own text keeps its next edits matching too. The file is formatted again before its gate.
	_, hasRead := f.read[change.Path]
	if own, isPolished := f.polished[change.Path]; isPolished && !hasRead && own.Hash == patch.Hash(change.After) &&
		len(pattern.FindAllStringIndex(strings.TrimPrefix(own.Wrote, patch.ByteOrderMark), 2)) == 1 {
		change.After = own.Wrote
	}
	content := strings.TrimPrefix(change.After, patch.ByteOrderMark)
	mark := change.After[:len(change.After)-len(content)]
	matches := pattern.FindAllStringIndex(content, 2)
	switch len(matches) {
	case 0:
		return errors.New(brief.EditMisses(change.Path, nearest(f.masked(content), old)))
	case 2:
		first, second := lineAt(content, matches[0][0]), lineAt(content, matches[1][0])
		return errors.New(brief.EditIsAmbiguous(change.Path, first, second, nearest(f.masked(content), old)))
	}
	replacement = strings.TrimPrefix(replacement, mark)
	start, end := matches[0][0], matches[0][1]
	if strings.HasSuffix(old, "\n") && !strings.HasSuffix(content[:end], "\n") {
		replacement = strings.TrimRight(replacement, "\r\n")
	}
	change.After = mark + content[:start] + patch.WithLineEndsOf(content, replacement) + content[end:]
	return f.put(change)
}

func lineAt(content string, offset int) int { return strings.Count(content[:offset], "\n") + 1 }

// nearest returns the stretch of the file that shares the most words with the wanted text.
func nearest(content, wanted string) string {
	const margin, longest = 2, 40
	words := map[string]bool{}
	for word := range strings.FieldsSeq(wanted) {
		words[word] = true
	}
	lines := strings.Split(strings.ReplaceAll(content, "\r\n", "\n"), "\n")
	span := min(strings.Count(strings.TrimSpace(wanted), "\n")+1, longest)
	scores := make([]int, len(lines))
	score, best, bestEnd := 0, -1, 0
	for i, line := range lines {
		for word := range strings.FieldsSeq(line) {
			if words[word] {
				scores[i] += len(word)
			}
		}
		if score += scores[i]; i >= span {
			score -= scores[i-span]
		}
		if score > best {
			best, bestEnd = score, i+1
		}
	}
	return strings.Join(lines[max(bestEnd-span-margin, 0):min(bestEnd+margin, len(lines))], "\n")
}
