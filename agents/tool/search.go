package tool

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

const (
	maxMatches    = 100
	maxMatchBytes = 240
	maxContext    = 50 // lines on each side
)

type searchArguments struct {
	Pattern string `json:"pattern" also:"query regex regexp searchterm"`
	onPath
	Glob       string `json:"glob" also:"include includepattern filepattern"`
	Context    int    `json:"context" also:"c contextlines"`
	Before     int    `json:"before" also:"b"`
	After      int    `json:"after" also:"a"`
	IgnoreCase bool   `json:"ignore_case" also:"i caseinsensitive"`
	Offset     int    `json:"offset" also:"skip"`
	Limit      int    `json:"limit" also:"headlimit maxresults"`
}

func init() {
	define(definition{
		name: "search", access: Reads, place: 20,
		description: "Find lines that match a regular expression, in all files or those under path that match glob. context adds lines around each.",
		schema: `{"type":"object","properties":{"pattern":{"type":"string"},"path":{"type":"string"},"glob":{"type":"string"},` +
			`"context":{"type":"integer"}},"required":["pattern"]}`,
	}, search)
}

func search(files Files, a searchArguments) (Result, error) {
	if a.Pattern == "" {
		return missing("pattern")
	} else if a.IgnoreCase {
		a.Pattern = "(?i)" + a.Pattern
	}
	pattern, err := regexp.Compile(a.Pattern)
	if err != nil {
		return Result{}, fmt.Errorf("pattern must be a regular expression in RE2 syntax; put a backslash before a mark that is meant as it stands: %w", err)
	}
	paths, err := listed(files, a.Path, a.Glob)
	if err != nil {
		return Result{}, err
	} else if len(paths) == 0 {
		return Result{Text: "There are no such files to search; list_files shows what there is."}, nil
	}
	if a.Offset = max(a.Offset, 0); a.Limit <= 0 || a.Limit > maxMatches {
		a.Limit = maxMatches
	}
	matches := files.Search(pattern, paths, a.Offset+a.Limit+1)
	return Result{Text: cmp.Or(a.list(matches[min(a.Offset, len(matches)):], pattern), "Nothing matches.")}, nil
}

// list writes matches as grep does: a colon marks one, and a hyphen a line of context.
func (a searchArguments) list(matches []Match, pattern *regexp.Regexp) string {
	before, after := min(max(a.Context, a.Before, 0), maxContext), min(max(a.Context, a.After, 0), maxContext)
	var text strings.Builder
	shown := 0 // the last line of this file that is written
	for i, match := range matches {
		if i == a.Limit || text.Len() > maxReadBytes {
			fmt.Fprintf(&text, "[There are more; narrow the search, or go on with offset=%d.]", a.Offset+i)
			break
		}
		if i > 0 && matches[i-1].Path != match.Path {
			shown = 0
		}
		first, last := max(match.Line-before, shown+1), min(match.Line+after, len(match.Lines))
		if i+1 < len(matches) && matches[i+1].Path == match.Path {
			last = min(last, matches[i+1].Line-1)
		}
		if i > 0 && before+after > 0 && (shown == 0 || first > shown+1) {
			text.WriteString("--\n")
		}
		for number := first; number <= last; number++ {
			mark := '-'
			if number == match.Line {
				mark = ':'
			}
			fmt.Fprintf(&text, "%s%c%d%c %s\n", match.Path, mark, number, mark, around(match.Lines[number-1], pattern))
		}
		shown = last
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// around cuts a long line, such as a minified file's, to the part that matches.
func around(line string, pattern *regexp.Regexp) string {
	if line = strings.TrimRight(line, "\r"); len(line) <= maxMatchBytes {
		return line
	}
	at := 0
	if match := pattern.FindStringIndex(line); match != nil {
		at = match[0]
	}
	return Window(line, at)
}

// Window is the part of a long line around a byte, with an ellipsis where it is cut.
func Window(line string, at int) string {
	start := max(min(at-maxMatchBytes/3, len(line)-maxMatchBytes), 0)
	end := min(start+maxMatchBytes, len(line))
	part := strings.ToValidUTF8(line[start:end], "")
	if start > 0 {
		part = "…" + part
	}
	if end < len(line) {
		part += "…"
	}
	return part
}
