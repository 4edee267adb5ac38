// Package notice holds what teamtui itself tells the human. A notice is stored as a code with
// arguments, and worded when it is shown, so its words and its language can change later.
// A code keeps its name, and the order of its arguments, for good.
package notice

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"teamtui/internal/locale"
	"teamtui/internal/phrase"
)

// Notice has a Code with Args, or else only Text. The zero Notice says nothing.
type Notice struct {
	Code Code     `json:"code"`
	Args []Notice `json:"args,omitempty"`
	Text string   `json:"text,omitempty"`
}

// Code names a sentence.
type Code string

const (
	joined   Code = "joined" // Args, with Text between them
	verbatim Code = "verbatim"
	counted  Code = "counted" // a number, and a noun
)

var formats = map[Code]string{}

// Define gives a code its English words. In them %s and %d stand for text that is kept as it is,
// %v for text that is translated, and %n for the name of a step or role. It is for package-level variables.
func Define(code Code, format string) Code {
	if formats[code] != "" {
		panic("two notices are called " + code)
	}
	formats[code] = format
	return code
}

// With fills a sentence in. An argument that is no Notice is stored as it prints.
func (c Code) With(args ...any) Notice {
	n := Notice{Code: c}
	for _, arg := range args {
		part, isNotice := arg.(Notice)
		if !isNotice {
			part = Plain(fmt.Sprint(arg))
		}
		n.Args = append(n.Args, part)
	}
	return n
}

// Plain is for words that come ready-made in English: an error's, or those in a session of format 1.
func Plain(text string) Notice { return Notice{Text: text} }

// List is for items that are never translated, such as lessons.
func List(items []string) Notice { return Notice{Code: verbatim, Text: phrase.Bullets(items)} }

// Count gives a number with its noun.
func Count(n int, noun string) Notice { return counted.With(n, noun) }

// Join leaves out the notices that say nothing.
func Join(between string, parts ...Notice) Notice {
	switch parts = slices.DeleteFunc(slices.Clone(parts), Notice.IsZero); len(parts) {
	case 0:
		return Notice{}
	case 1:
		return parts[0]
	}
	return Notice{Code: joined, Args: parts, Text: between}
}

// IsZero reports whether the notice says nothing.
func (n Notice) IsZero() bool { return n.Code == "" && n.Text == "" }

// String is the notice in English, for JSON output and exports.
func (n Notice) String() string { return english.word(n) }

// Local is the notice in the human's language.
func (n Notice) Local() string { return local.word(n) }

type language struct {
	plain, name, list func(string) string
	format            func(string, ...any) string
	count             func(int, string) string
}

var (
	english = language{asItIs, asItIs, asItIs, fmt.Sprintf, phrase.Count}
	local   = language{locale.Stored, locale.Name, locale.List, locale.F, locale.Count}
)

func asItIs(text string) string { return text }

func (l language) word(n Notice) string {
	format, isDefined := formats[n.Code]
	switch {
	case n.Code == "":
		return l.plain(n.Text)
	case n.Code == verbatim:
		return n.Text
	case n.Code == counted && len(n.Args) == 2:
		number, _ := strconv.Atoi(n.Args[0].Text)
		return l.count(number, n.Args[1].Text)
	case n.Code == joined:
		return l.join(n.Args, n.Text)
	case !isDefined: // a later release wrote it
		return string(n.Code) + ": " + l.join(n.Args, ", ")
	}
	args := make([]any, len(n.Args))
	for i, arg := range n.Args {
		args[i] = argument{arg, l}
	}
	return l.format(format, args...)
}

func (l language) join(parts []Notice, between string) string {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = l.word(part)
	}
	return strings.Join(texts, between)
}

type argument struct {
	notice   Notice
	language language
}

func (a argument) Format(out fmt.State, verb rune) {
	switch {
	case a.notice.Code != "" || verb == 'v':
		fmt.Fprint(out, a.language.word(a.notice))
	case verb == 'n':
		fmt.Fprint(out, a.language.name(a.notice.Text))
	default:
		fmt.Fprint(out, a.language.list(a.notice.Text))
	}
}

// stored is a Notice without its methods.
type stored Notice

// MarshalJSON writes a notice without a code as a string.
func (n Notice) MarshalJSON() ([]byte, error) {
	if n.Code == "" {
		return json.Marshal(n.Text)
	}
	return json.Marshal(stored(n))
}

// UnmarshalJSON is the inverse of MarshalJSON.
func (n *Notice) UnmarshalJSON(data []byte) error {
	if len(data) > 0 && data[0] == '"' {
		return json.Unmarshal(data, &n.Text)
	}
	return json.Unmarshal(data, (*stored)(n))
}
