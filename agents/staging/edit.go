package staging

import (
	"errors"
	"regexp"
	"slices"
	"sort"
	"strings"

	"teamtui/agents/brief"
	"teamtui/agents/tool"
	"teamtui/exec/patch"
	"teamtui/exec/secret"
	"teamtui/exec/workspace"
)

// matching is where an edit's old text may stand.
type matching int

const (
	once        matching = iota
	atLineStart          // once, and at the start of a line, or a quote with too little indentation would match
	everywhere
)

func (f *roleFiles) Edit(path, old, replacement string, all bool) (int, error) {
	if err := faultIn(path, old, replacement); err != nil {
		return 0, err
	} else if all {
		return f.replace(path, old, replacement, everywhere)
	}
	return f.replace(path, old, replacement, once)
}

// replace changes text whatever the line ends, and returns how often. All other bytes stay.
// It works on the masked text, as the role saw it, so it never changes a part of a secret.
func (f *roleFiles) replace(path, old, replacement string, how matching) (int, error) {
	change, exists, err := f.current(path)
	if err == nil {
		_, err = f.revealed(old, change) // says more of a miscopied mask than a miss would
	}
	if err == nil {
		err = f.numbersIn(change, replacement)
	}
	switch {
	case err != nil:
		return 0, err
	case old == "" && change.After == "":
		return 1, f.writeWhole(path, replacement)
	case !exists:
		return 0, errors.New(brief.NothingToEdit(change.Path))
	case old == "":
		return 0, errors.New(brief.EditQuotesNothing(change.Path))
	}
	quoted := regexp.QuoteMeta(strings.ReplaceAll(strings.TrimPrefix(old, patch.ByteOrderMark), "\r\n", "\n"))
	if body, endsLine := strings.CutSuffix(quoted, "\n"); endsLine {
		quoted = body + `(?:\r?\n|\z)` // the file's last line may lack its end
	}
	if how == atLineStart {
		quoted = `(?m)^` + quoted
	}
	pattern, err := regexp.Compile(strings.ReplaceAll(quoted, "\n", `\r?\n`))
	if err != nil {
		return 0, errors.New(brief.EditQuotesTooMuch(change.Path))
	}
	text := f.masked(f.asWritten(change, func(wrote string) bool {
		count := len(matchesIn(strings.TrimPrefix(f.masked(wrote), patch.ByteOrderMark), pattern))
		return count == 1 || count > 1 && how == everywhere
	}))
	content := strings.TrimPrefix(text, patch.ByteOrderMark)
	mark := text[:len(text)-len(content)]
	matches := matchesIn(content, pattern)
	if len(matches) == 0 {
		return 0, errors.New(brief.EditMisses(change.Path, nearest(content, old)))
	} else if len(matches) > 1 && how != everywhere {
		first, second := lineAt(content, matches[0][0]), lineAt(content, matches[1][0])
		return 0, errors.New(brief.EditIsAmbiguous(change.Path, first, second, nearest(content, old), how == once))
	}
	replacement = patch.WithLineEndsOf(content, strings.TrimPrefix(replacement, mark))
	if size := len(matches) * len(replacement); size > workspace.MaxFileSize {
		return 0, errors.New(brief.ContentIsNotText(change.Path, workspace.MaxFileSize>>20))
	}
	pieces, copied := []string{mark}, 0
	for _, match := range matches {
		inserted := replacement
		if strings.HasSuffix(old, "\n") && !strings.HasSuffix(content[:match[1]], "\n") {
			inserted = strings.TrimRight(replacement, "\r\n")
		}
		pieces, copied = append(pieces, content[copied:match[0]], inserted), match[1]
	}
	if change.After, err = f.revealed(strings.Join(pieces, "")+content[copied:], change); err != nil {
		return 0, err
	}
	return len(matches), f.put(change)
}

// matchesIn leaves out the matches that would cut a mask.
func matchesIn(content string, pattern *regexp.Regexp) [][]int {
	masks := secret.MasksIn(content)
	return slices.DeleteFunc(pattern.FindAllStringIndex(content, -1), func(match []int) bool {
		return slices.ContainsFunc(masks, func(mask []int) bool {
			return mask[0] < match[0] && match[0] < mask[1] || mask[0] < match[1] && match[1] < mask[1]
		})
	})
}

// asWritten goes back to the role's own text of a file that was formatted since, if an edit fits that.
// This keeps its next edits matching too. The file is formatted again before its gate.
func (f *roleFiles) asWritten(file patch.Change, fits func(wrote string) bool) string {
	_, hasRead := f.read[file.Path]
	if own, isPolished := f.polished[file.Path]; isPolished && !hasRead && own.Hash == patch.Hash(file.After) && fits(own.Wrote) {
		return own.Wrote
	}
	return file.After
}

func lineAt(content string, offset int) int { return strings.Count(content[:offset], "\n") + 1 }

// nearest returns the stretch of the file that shares the most words with the wanted text. Long lines are cut.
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
	lines = lines[max(bestEnd-span-margin, 0):min(bestEnd+margin, len(lines))]
	for i, line := range lines {
		lines[i] = tool.Window(line, likeliestPlace(line, wanted))
	}
	return strings.Join(lines, "\n")
}

// likeliestPlace is where a line has the longest start of the wanted text.
func likeliestPlace(line, wanted string) int {
	wanted = strings.TrimSpace(wanted)
	size := sort.Search(len(wanted), func(i int) bool { return !strings.Contains(line, wanted[:i+1]) })
	return strings.Index(line, wanted[:size])
}
