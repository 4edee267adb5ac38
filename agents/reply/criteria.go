package reply

import (
	"slices"
	"strconv"
	"strings"

	"teamtui/internal/lazy"
)

// Criterion is one acceptance criterion. Its ID has the form AC1 or AC1.2.
type Criterion struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

const idPattern = `AC[-_ #]?0*(\d{1,6}(?:\.\d+)*)`

var (
	leadingID  = lazy.Regexp(`(?i)^[#\s*_` + "`" + `\[(（【\p{So}]*` + idPattern + "`?" + `(?:[\s*_\])）】:：.、|–—]|-\s)*`)
	idOrRange  = lazy.Regexp(`(?i)\b` + idPattern + `(?:\s*(?:-|–|~|\.\.|to)\s*(?:AC[-_]?)?(\d{1,2})\b)?`)
	severalIDs = lazy.Regexp(`(?i)^\W*` + idPattern + `\s*(?:[-–~,，、/&至到和]|to|and|through)\s*AC[-_ ]?\d`)
	checkbox   = lazy.Regexp(`^\[[ xX]\]\s*`)
	tableRule  = lazy.Regexp(`^\|[\s|:-]+$`)
	rowNumber  = lazy.Regexp(`^\d+\s*\|\s*`)
)

// criterionIDs returns the criteria that an info string names, with AC1-AC3 spelled out.
func criterionIDs(info string) []string {
	var ids []string
	seen := map[string]bool{}
	add := func(number string) {
		if !seen[number] {
			seen[number], ids = true, append(ids, "AC"+number)
		}
	}
	for _, m := range idOrRange().FindAllStringSubmatch(info, -1) {
		add(m[1])
		from, err := strconv.Atoi(m[1])
		for to, _ := strconv.Atoi(m[2]); err == nil && from < to; from++ {
			add(strconv.Itoa(from + 1))
		}
	}
	return ids
}

// item is a criterion as written: a list item, a table row or a line with an ID.
type item struct {
	id     string
	lines  []string
	indent int
	listed bool

	namesMore bool // another ID follows its own at once
}

// Criteria returns the criteria of a section, with distinct IDs. A list item
// that has no ID, or repeats one, gets its position or the next free number.
// One that repeats an earlier text is dropped.
func Criteria(section string) []Criterion {
	items := withoutRemarks(newPage(section).items())
	reserved := map[string]bool{}
	for _, it := range items {
		reserved[it.id] = true
	}
	var criteria []Criterion
	used, said, next := map[string]bool{"": true}, map[string]bool{}, 0
	for _, it := range items {
		text := strings.TrimSpace(strings.Join(it.lines, " "))
		if text == "" || said[text] {
			continue
		}
		said[text] = true
		if used[it.id] {
			for next = max(next, len(criteria)); used[it.id] || reserved[it.id]; it.id = "AC" + strconv.Itoa(next) {
				next++
			}
		}
		used[it.id] = true
		criteria = append(criteria, Criterion{it.id, text})
	}
	return criteria
}

// withoutRemarks drops lines that only begin with the ID of a criterion, such as "AC1 to AC4 use an empty list".
func withoutRemarks(items []item) []item {
	isStated := map[string]bool{}
	for _, it := range items {
		isStated[it.id] = isStated[it.id] || it.id != "" && it.listed && !it.namesMore
	}
	return slices.DeleteFunc(items, func(it item) bool { return isStated[it.id] && (!it.listed || it.namesMore) })
}

func (p page) items() []item {
	var items []item
	open := false // the last item may go on
	for i, fenced := range p.fenced() {
		text := p.text(i)
		if _, fence := p.fenceAt(i); fence || text == "" || tableRule().MatchString(text) || tableRule().MatchString(p.text(i+1)) {
			continue
		}
		it := parseItem(p.lines[i])
		var last *item
		if open {
			last = &items[len(items)-1]
		}
		nested := open && (it.indent > last.indent+1 || !last.listed)
		switch {
		case open && fenced && it.id == "":
			last.lines = append(last.lines, text)
		case it.id != "" && nested && last.id == "":
			*last = it // the item above only names a group
		case it.id != "" || it.listed && !nested:
			items, open = append(items, it), true
		case open && headingLevel(text) == 0 && (nested || p.text(i-1) != ""):
			last.lines = append(last.lines, it.lines...)
		default:
			open = false
		}
	}
	return items
}

func parseItem(line string) item {
	marker := listMarker().FindString(line)
	text := checkbox().ReplaceAllString(strings.TrimSpace(line[len(marker):]), "")
	it := item{indent: indentOf(line), listed: marker != "" || strings.HasPrefix(text, "|")}
	if strings.HasPrefix(text, "|") {
		text = rowNumber().ReplaceAllString(strings.Trim(text, "| "), "")
	}
	if m := leadingID().FindStringSubmatch(text); m != nil {
		it.id, it.namesMore, text = "AC"+m[1], severalIDs().MatchString(text), text[len(m[0]):]
		if strings.Count(m[0], "**") == 1 {
			text = strings.Replace(text, "**", "", 1)
		}
	}
	it.lines = []string{text}
	return it
}
