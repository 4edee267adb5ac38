package reply

import (
	"slices"
	"strings"

	"teamtui/internal/lazy"
)

// mark matches a word in brackets at the end of a text, or after what before matches.
func mark(before, words string) lazy.Pattern {
	bracketed := `[(\[（【]\s*(?:` + words + `)\s*[)\]）】]`
	return lazy.Regexp(`(?i)` + before + bracketed + `|` + bracketed + `[\s.。*]*$`)
}

var (
	// This one spares a criterion its test, so it is never read from the midst of a sentence.
	humanMark = mark(`^[\s*]*`, `human|manual(?:ly)?|by (?:hand|eye|a (?:person|human))|(?:human|manual) (?:check|review|judge?ment|test)|人工(?:判断|检查|验收|确认)?|手动(?:检查|验收|验证)`)
	bugMark   = mark(`(?:^|\W)`, `bug|缺陷`)
	keptMark  = mark(`(?:^|\W)`, `kept|unchanged|保持|不变|保持不变`)
	saysStill = lazy.Regexp(`(?i)\b(?:still|as before|continues? to|(?:is|are|stays?|remains?) unchanged)\b|仍然|仍可|仍能|保持不变|照常|不受影响`)
	// In a test's name, underscores and capitals part words too.
	mentionedID = lazy.Regexp(`(?:(?:^|[^A-Za-z])(?i:ac)|[a-z]A[Cc])[-_ #]?0*(\d{1,6})((?:[._]\d+)*)`)
)

// Is reports whether an ID is the criterion's, in any case.
func (c Criterion) Is(id string) bool { return strings.EqualFold(c.ID, id) }

// IsForHuman reports whether the spec marks it as one that only a person can judge.
func (c Criterion) IsForHuman() bool { return humanMark().MatchString(c.Text) }

// IsBug reports whether the spec marks it as one that the old code gets wrong.
func (c Criterion) IsBug() bool { return bugMark().MatchString(c.Text) }

// IsKept reports whether the spec marks or words it as behaviour that must stay as it is.
func (c Criterion) IsKept() bool {
	return keptMark().MatchString(c.Text) || saysStill().MatchString(c.Text) && !c.IsBug()
}

// IsMentionedIn is quick for the many names that do not even hold its number.
func (c Criterion) IsMentionedIn(name string) bool {
	number, _, _ := strings.Cut(strings.TrimPrefix(c.ID, "AC"), ".")
	return strings.Contains(name, number) && mayMention(name) && slices.Contains(Mentioned(name), c.ID)
}

func mayMention(name string) bool {
	return strings.Contains(name, "ac") || strings.Contains(name, "AC") || strings.Contains(name, "Ac")
}

// Mentioned lists the criteria that a test's name or source may name. test_ac1_2 gives both AC1 and AC1.2.
func Mentioned(text string) (ids []string) {
	for _, m := range mentionedID().FindAllStringSubmatch(text, -1) {
		ids = append(ids, "AC"+m[1]+strings.ReplaceAll(m[2], "_", "."))
		if strings.HasPrefix(m[2], "_") {
			ids = append(ids, "AC"+m[1])
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// Listing gives, by criterion, the lines of a text that name it alone, with those indented beneath them.
func Listing(text string) map[string]string {
	lines, ids, indent := map[string]string{}, []string(nil), 0
	for line := range strings.Lines(text) {
		isBeneath := indentOf(line) > indent || indent < 0 && listMarker().MatchString(line)
		if named := criterionIDs(line); len(named) > 0 {
			if ids, indent = named, indentOf(line); !listMarker().MatchString(line) {
				indent = -1 // a heading or a label, over a list
			}
		} else if !isBeneath || indent < 0 && !listMarker().MatchString(line) {
			ids = nil
		}
		if len(ids) == 1 { // of several, it does not say which has which test
			lines[ids[0]] += line + "\n"
		}
	}
	return lines
}
