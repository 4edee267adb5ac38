package reply

import (
	"strings"
	"unicode"

	"teamtui/internal/lazy"
)

// Term is a heading or an option, with its other spellings.
type Term struct {
	Name    string
	Aliases []string
}

func (t Term) spellings() []string { return append([]string{t.Name}, t.Aliases...) }

// The ranks of a title that is not a real heading, whose rank is its level.
const (
	labelRank = 7 + iota
	listItemRank
)

// title is a line that names a wanted section.
type title struct {
	name  string
	rank  int
	value string // what follows the name on its line
}

// Sections returns the text under each of the headings that is present, by
// Name. Where a name occurs twice, the higher heading counts, and a "Name:"
// line counts only if no heading has the name.
func Sections(text string, headings []Term) map[string]string {
	p := newPage(text)
	if open, end, ok := p.wrapper(); ok {
		p.lines = p.lines[open+1 : end]
	}
	fenced := p.fenced()
	titles := p.titles(fenced, headings)
	bodies := map[string][]string{}
	current, level, enclosing := "", 0, 2
	for i, line := range p.lines {
		heading := 0
		if !fenced[i] && indentOf(line) < 4 {
			heading = headingLevel(p.text(i))
		}
		if heading > 0 {
			enclosing = heading
		}
		_, underTitle := titles[i-1]
		switch t, wanted := titles[i]; {
		case wanted:
			if current, level = t.name, t.rank; level >= labelRank {
				level = max(enclosing, 2)
			}
			bodies[current] = append(bodies[current], t.value)
		case heading > 0 && heading <= level:
			current = ""
		case current != "" && (!underTitle || !rule().MatchString(line)):
			bodies[current] = append(bodies[current], strings.TrimSuffix(line, "\r"))
		}
	}
	sections := map[string]string{}
	for name, lines := range bodies {
		sections[name] = trimSection(lines)
	}
	return sections
}

var rule = lazy.Regexp(`^\s*(?:-{3,}|={3,}|\*{3,})\s*$`)

// trimSection drops the blank lines and rules around a section, and the margin
// that its first line shares with the others.
func trimSection(lines []string) string {
	for len(lines) > 0 && isBlank(lines[0]) {
		lines = lines[1:]
	}
	for len(lines) > 0 && (isBlank(lines[len(lines)-1]) || rule().MatchString(lines[len(lines)-1])) {
		lines = lines[:len(lines)-1]
	}
	if len(lines) == 0 {
		return ""
	}
	return strings.TrimSpace(page{append([]string{""}, lines...)}.join(1, len(lines)+1, indentOf(lines[0])))
}

// titles returns the lines that start a section.
func (p page) titles(fenced []bool, headings []Term) map[int]title {
	names := map[string]string{}
	for _, h := range headings {
		for _, s := range h.spellings() {
			names[titleKey(s)] = h.Name
			for _, translation := range h.spellings() {
				names[titleKey(s+translation)] = h.Name
			}
		}
	}
	delete(names, "")
	titles, best, top := map[int]title{}, map[string]int{}, listItemRank
	for i, line := range p.lines {
		if fenced[i] || isBlank(line) {
			continue
		}
		if t := parseTitle(line, names); t.name != "" {
			titles[i], top = t, min(top, t.rank)
			if rank, seen := best[t.name]; !seen || t.rank < rank {
				best[t.name] = t.rank
			}
		}
	}
	for i, t := range titles {
		if t.rank > best[t.name] || t.rank == listItemRank && top < labelRank {
			delete(titles, i)
		}
	}
	return titles
}

var (
	titleEnd    = lazy.Regexp(`[:：]|\s[-–—]\s`)
	titleNumber = lazy.Regexp(`^[^\pL]*(?:(?:[一二三四五六七八九十]+|[IVX]+|[A-Z])[、.．)）]|(?i:step|part|section) \d+\.?)?[^\pL]*`)
	brackets    = lazy.Regexp(`^(.*?)[(（\[【](.*)[)）\]】][^\pL]*$`)
	bullet      = lazy.Regexp(`^(?:\s*[-*+•]\s|\s{2})`)
	boldLead    = lazy.Regexp(`^\*\*([^*:：]+)\*\*\s+([^\s(（:：–—-].*)$`)
	han         = lazy.Regexp(`\p{Han}`)
)

func parseTitle(line string, names map[string]string) title {
	text := strings.TrimSpace(line)
	t := title{rank: len(text) - len(strings.TrimLeft(text, "#"))}
	head, marked := text, t.rank > 0 || strings.Contains(text, "**")
	if at := titleEnd().FindStringIndex(text); at != nil {
		head, t.value, marked = text[:at[0]], text[at[1]:], true
	} else if m := boldLead().FindStringSubmatch(text); m != nil && !strings.Contains(m[2], " ") {
		head, t.value = m[1], m[2]
	}
	if len(head) > maxLabel || strings.ContainsAny(head, "`|>") && t.rank == 0 {
		return title{}
	}
	if strings.Count(head, "**") == 1 {
		t.value = strings.Replace(t.value, "**", "", 1)
	}
	t.value = strings.TrimSpace(t.value)
	if t.rank == 0 {
		if t.rank = labelRank; bullet().MatchString(line) {
			t.rank = listItemRank
		}
	}
	if !marked && (t.rank == listItemRank || strings.HasSuffix(head, ".") || strings.HasSuffix(head, "。")) {
		return title{}
	}
	head = head[len(titleNumber().FindString(head)):]
	t.name = names[titleKey(head)]
	if m := brackets().FindStringSubmatch(head); m != nil && t.name == "" {
		if t.name = names[titleKey(m[1])]; t.name == "" && han().MatchString(m[1]) != han().MatchString(m[2]) {
			t.name = names[titleKey(m[2])]
		}
	}
	return t
}

// titleKey keeps the letters and digits of a title, in lower case and without a plural s.
func titleKey(s string) string {
	return strings.TrimSuffix(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, s), "s")
}
