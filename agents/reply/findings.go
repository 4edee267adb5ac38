package reply

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"teamtui/internal/lazy"
)

// Finding is one fault in a review. All but Text may be missing.
type Finding struct {
	Path    string
	Line    int
	Text    string
	Command string // which is to fail because of the fault
	Crash   int    // the number of the one that it reports, or 0
}

// A longer text that starts with "none" is a sentence about something.
const longestNone = 40

var (
	lineAfterPath = lazy.Regexp("^[`*]*(?:[:：] ?L?|#L|[,，]? ?[(（]?(?i:lines? |第 ?))(\\d{1,7})(?:[-–:]\\d+)?(?: ?行)?[)）]?")
	likelyPath    = lazy.Regexp(`[\w./@+-]*\w\.[A-Za-z]\w*`)
	labelledRun   = lazy.Regexp("(?i)^[\\s*+-]*(?:(?:failing |reproducing )?command|repro(?:duce)?|命令|复现)[*\\s]*[:：][*\\s]*(?:`+(.+?)`+\\.?)?\\s*$")
	crashNumber   = lazy.Regexp(`(?i)[\[(（【` + "`" + `*]\s*(?:crash|崩溃)\s*#?\s*(\d{1,4})\s*[\])）】` + "`" + `*]`)
	findingNumber = lazy.Regexp(`^[*\s]*(?:F\d+[.:)]?|(?i:finding) \d+[.:]?|\d+[.)])[*\s]+`)
)

// Findings reads the items of a section. paths are the files that they most likely name, which may have any letters.
func Findings(section string, paths []string) (findings []Finding) {
	p := newPage(section)
	starts := p.findingStarts()
	for n, start := range starts {
		end := len(p.lines)
		if n+1 < len(starts) {
			end = starts[n+1]
		}
		f := page{p.lines[start:end]}.finding()
		if match := crashNumber().FindStringSubmatch(strings.Join(p.lines[start:end], "\n")); match != nil {
			f.Crash, _ = strconv.Atoi(match[1])
			f.Text = cmp.Or(strings.TrimSpace(strings.Replace(f.Text, match[0], "", 1)), f.Text) // the number means nothing to others
		}
		f.locate(paths)
		isNone := f.Path == "" && len(f.Text) < longestNone && nothingToRun().MatchString(f.Text)
		if f.Text+f.Path != "" && !isNone {
			findings = append(findings, f)
		}
	}
	return findings
}

// findingStarts goes by headings, or else by the kind of list that comes first, or else by lines that lead with a place.
func (p page) findingStarts() []int {
	var headings, numbered, bullets, places []int
	fenced := p.fenced()
	for i, line := range p.lines {
		marker := strings.TrimSpace(listMarker().FindString(line))
		switch {
		case fenced[i] || indentOf(line) > 1:
		case headingLevel(p.text(i)) > 0:
			headings = append(headings, i)
		case len(marker) > 1 && marker != "•", findingNumber().MatchString(line):
			numbered = append(numbered, i)
		case marker != "" && !labelledRun().MatchString(line):
			bullets = append(bullets, i)
		case leadsWithPlace(line):
			places = append(places, i)
		}
	}
	if len(numbered) > 0 && len(bullets) > 0 && bullets[0] < numbered[0] {
		numbered = nil
	}
	for _, starts := range [][]int{headings, numbered, bullets, places} {
		if len(starts) > 0 {
			return starts
		}
	}
	return []int{0}
}

func leadsWithPlace(line string) bool {
	line = strings.TrimLeft(line, "`* ")
	at := likelyPath().FindStringIndex(line)
	return at != nil && at[0] == 0 && lineAfterPath().MatchString(line[at[1]:])
}

// finding takes the first shell block for the command, or else one that a label gives. Other blocks stay in the text.
func (p page) finding() (f Finding) {
	lines := slices.Clone(p.lines)
	for _, b := range p.blocks() {
		body := withoutPrompts(p.body(b))
		isShell := slices.Contains(shellLanguages, b.lang) && b.lang != "" || b.lang == "" && isCommandLine(body)
		if b.ending == closed && isShell {
			f.Command, lines = body, slices.Delete(lines, b.open, b.last+1)
			break
		}
	}
	var text []string
	for i, line := range lines {
		label := labelledRun().FindStringSubmatch(line)
		switch {
		case i == 0:
			line = strings.TrimLeft(line[len(listMarker().FindString(line)):], "# ")
			text = append(text, line[len(findingNumber().FindString(line)):])
		case label != nil:
			f.Command = cmp.Or(f.Command, withoutPrompts(label[1]))
		case !isBlank(line):
			text = append(text, line[min(indentOf(line), len(listMarker().FindString(lines[0]))):])
		}
	}
	f.Text = strings.TrimSpace(strings.ReplaceAll(strings.Join(text, "\n"), "\r", ""))
	return f
}

// locate takes the first file that is named with a line or, if none is, the first known one.
func (f *Finding) locate(paths []string) {
	spans := likelyPath().FindAllStringIndex(f.Text, -1)
	for _, path := range paths {
		if at := strings.Index(f.Text, path); at >= 0 {
			spans = append(spans, []int{at, at + len(path)})
		}
	}
	slices.SortStableFunc(spans, func(a, b []int) int { return cmp.Or(a[0]-b[0], b[1]-a[1]) })
	for _, span := range spans {
		path, isKnown := knownPath(f.Text[span[0]:span[1]], paths)
		line := lineAfterPath().FindStringSubmatch(f.Text[span[1]:])
		if line == nil {
			if isKnown && f.Path == "" {
				f.Path = path
			}
			continue
		}
		f.Path = path
		f.Line, _ = strconv.Atoi(line[1])
		if strings.Trim(f.Text[:span[0]], "`* ") == "" {
			f.Text = withoutLead(f.Text[span[1]+len(line[0]):], f.Text[:span[0]])
		}
		return
	}
}

// withoutLead drops what closes a leading place, and the sign after it.
func withoutLead(rest, opening string) string {
	if strings.Contains(opening, "`") {
		rest = strings.TrimPrefix(rest, "`")
	}
	return strings.TrimLeft(rest, "*:：,，-–— \n")
}

// knownPath completes a name that only one known path ends with.
func knownPath(name string, paths []string) (path string, isKnown bool) {
	name = strings.TrimPrefix(name, "./")
	if slices.Contains(paths, name) {
		return name, true
	}
	matches := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !strings.HasSuffix(path, "/"+name) })
	if len(matches) == 1 {
		return matches[0], true
	}
	return name, false
}
