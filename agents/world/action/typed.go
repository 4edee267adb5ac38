package action

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"teamtui/agents/reply"
	"teamtui/internal/locale"
	"teamtui/internal/phrase"
)

// Text is a move as the human reads and edits it: a paragraph for each field, with a text of several lines in a fence.
func (r Rules) Text(move json.RawMessage) string {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(move, &fields) // a legal move is an object
	if r.Schema().Properties == nil || slices.ContainsFunc(slices.Collect(maps.Keys(fields)), func(name string) bool { return r.Schema().Properties[name] == nil }) {
		return string(move)
	}
	var paragraphs []string
	for _, name := range r.Fields() {
		written, isGiven := fields[name]
		text := string(written)
		if !isGiven {
			continue
		} else if written[0] == '"' {
			_ = json.Unmarshal(written, &text)
		}
		if media := r.Schema().Properties[name].ContentMediaType; media != "" {
			text = "\n" + reply.Fence(path.Base(media), text)
		} else if strings.ContainsAny(text, "\n`<") || text != strings.TrimSpace(text) {
			text = "\n" + reply.Fence("text", text)
		} else {
			text = " " + text
		}
		paragraphs = append(paragraphs, name+":"+text)
	}
	return phrase.Paragraphs(paragraphs...)
}

// Typed reads a move that the human wrote: as Text gives it, as JSON, or as just the value of the main field.
func (r Rules) Typed(text string) (json.RawMessage, error) {
	text = strings.TrimSpace(strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n"))
	if value, rest := decodeFirst(text); rest == "" {
		if fields, isObject := value.(map[string]any); isObject {
			return r.fitted(fields)
		}
	}
	fields := r.labelled(text)
	switch main := r.MainField(); {
	case fields != nil:
		return r.fitted(fields)
	case text == "":
		return r.fitted(map[string]any{})
	case main != "":
		return r.fitted(map[string]any{main: chosen(text, r.Choices(main))})
	}
	return nil, locale.Errorf("write a line for each field, such as `%s: …`", append(r.Fields(), "name")[0])
}

// labelled is nil unless the text starts with the name of a field.
func (r Rules) labelled(text string) map[string]any {
	values, current := map[string]string{}, ""
	var fence phrase.Fence
	for line := range strings.Lines(text) {
		label, _, hasColon := strings.Cut(strings.Replace(line, "：", ":", 1), ":")
		i := slices.IndexFunc(r.Fields(), func(name string) bool { return strings.EqualFold(name, strings.TrimSpace(label)) })
		switch {
		case hasColon && i >= 0 && !fence.IsOpen():
			current = r.Fields()[i]
			_, values[current], _ = strings.Cut(line, string([]rune(line[len(label):])[0]))
		case current == "":
			return nil
		default:
			fence.Turns(line)
			values[current] += line
		}
	}
	if current == "" {
		return nil
	}
	fields := map[string]any{}
	for name, value := range values {
		fields[name] = unfenced(strings.TrimSpace(value))
	}
	return fields
}

func unfenced(text string) string {
	first, last := strings.IndexByte(text, '\n'), strings.LastIndexByte(text, '\n')
	if !strings.HasPrefix(text, "```") || first < 0 || strings.Trim(text[last+1:], "`") != "" {
		return text
	}
	return text[min(first+1, last):last]
}

// chosen takes a choice by its number, or by a part that no other has.
func chosen(text string, choices []string) string {
	word := strings.ToLower(strings.TrimLeft(width.Narrow.String(text), "@"))
	if slices.ContainsFunc(choices, func(choice string) bool { return strings.EqualFold(choice, text) }) {
		return text
	}
	if i := slices.Index(Numbers(choices), word); i >= 0 && word != "" {
		return choices[i]
	}
	near := slices.DeleteFunc(slices.Clone(choices), func(choice string) bool { return !strings.HasPrefix(strings.ToLower(choice), word) })
	if len(near) == 1 && word != "" {
		return near[0]
	}
	return text
}

// Numbers gives what the human can type for each choice. Where some end in a number, as seats do, "3"
// must mean player3 and not the third, so the others have none.
func Numbers(choices []string) []string {
	own, places := make([]string, len(choices)), make([]string, len(choices))
	for i, choice := range choices {
		own[i], places[i] = choice[len(strings.TrimRight(choice, "0123456789")):], strconv.Itoa(i+1)
	}
	if strings.Join(own, "") == "" {
		return places
	}
	all := slices.Clone(own)
	for i, number := range all {
		if slices.Contains(all[:i], number) || slices.Contains(all[i+1:], number) {
			own[i] = ""
		}
	}
	return own
}
