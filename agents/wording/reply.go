// Package wording puts into the human's language the English that a session holds for its models and programs:
// the form that prompts ask of a reply, reports, and the lines about tool calls and runs. It is for what is
// shown or exported. Nothing that it returns is stored, edited or sent to a model, and in English it changes nothing.
package wording

import (
	"strings"

	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/internal/lazy"
	"teamtui/internal/locale"
)

var (
	heading = lazy.Regexp(`^( {0,3}(?:#{1,6} +\**|\*\*))([A-Z][A-Za-z ]*?)(\**(?:[:：]\**)?)(?:\s*$|([:：]\** *)(.+))`)
	answer  = lazy.Regexp("^([-* `]*)([A-Za-z]+)([*`]*)[.。]?\\s*$")
	mark    = lazy.Regexp(`(?: ?\((?:bug|kept|human|default)\)|\bTERMINATE)[.。]?\s*$`)
	task    = lazy.Regexp(` ?\((?:files|needs): [^()]*\)\s*$`)
	lesson  = lazy.Regexp(`^([-*] )(\w+) \((project|user), (\d)\): `)
)

// Reply translates what a role wrote in English only because a prompt said so: headings, the one word
// under a heading, and the marks of criteria, answers, tasks and lessons. Code and prose stay as they are.
func Reply(text string) string {
	var form replyForm
	return locale.ByLine(text, func(line string, isFenced bool) string {
		if isFenced {
			form.awaitsAnswer = false
			return line
		}
		return form.translate(line)
	})
}

// replyForm follows a reply line by line.
type replyForm struct{ awaitsAnswer bool }

func (f *replyForm) translate(line string) string {
	awaitsAnswer := f.awaitsAnswer
	f.awaitsAnswer = false
	if parts := heading().FindStringSubmatch(line); parts != nil && locale.Name(parts[2]) != parts[2] {
		f.awaitsAnswer = parts[5] == ""
		return parts[1] + locale.Name(parts[2]) + parts[3] + parts[4] + oneWord(parts[5])
	}
	if awaitsAnswer {
		line = oneWord(line)
	}
	if path, namesFile := strings.CutPrefix(line, "File: "); namesFile {
		return locale.F("File: %s", path)
	}
	if parts := lesson().FindStringSubmatch(line); parts != nil {
		return parts[1] + locale.F("%s (%s, %s): %s", locale.Name(parts[2]), locale.Name(parts[3]), parts[4], line[len(parts[0]):])
	}
	return withMarks(line)
}

func oneWord(line string) string {
	if parts := answer().FindStringSubmatch(line); parts != nil {
		word := strings.ToLower(parts[2])
		if name := locale.Name(word); name != word {
			return parts[1] + name + parts[3]
		}
	}
	return line
}

func withMarks(line string) string {
	// This runs on every line of a reply that streams, and few have a mark.
	if end := strings.TrimRight(line, ".。 \r"); !strings.HasSuffix(end, ")") && !strings.HasSuffix(end, "TERMINATE") {
		return line
	}
	line = mark().ReplaceAllStringFunc(line, func(found string) string { return locale.Name(strings.Trim(found, ".。 \r\t")) })
	return task().ReplaceAllStringFunc(line, func(found string) string {
		parts := strings.Split(strings.Trim(found, "() \r\t"), "; ")
		for i, part := range parts {
			if key, value, isLabelled := strings.Cut(part, ": "); isLabelled {
				parts[i] = locale.Name(key) + locale.T(": ") + value
			}
		}
		return locale.F(" (%s)", strings.Join(parts, locale.T("; ")))
	})
}

// Criterion is the text of one, which a role or teamtui itself has worded.
func Criterion(criterion reply.Criterion) string {
	if criterion == record.WholeRequest || strings.HasPrefix(criterion.Text, record.CellOf) {
		return locale.Stored(criterion.Text)
	}
	return Reply(criterion.Text)
}
