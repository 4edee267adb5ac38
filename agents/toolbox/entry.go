package toolbox

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"teamtui/agents/retrieval"
	"teamtui/internal/phrase"
)

const (
	maxDescription = 300 // characters
	maxSignature   = 500
)

// entry is what the index holds for a file: the user's choices, and what was read from the file under them.
type entry struct {
	Only      []string          `json:"only,omitempty"`
	Described map[string]string `json:"described,omitempty"` // by tool, in place of its docstring
	Stamp     stamp             `json:"stamp"`
	Tools     []record          `json:"tools"`
	Fault     string            `json:"fault,omitempty"`
}

type record struct {
	Name        string `json:"name"`
	Signature   string `json:"signature"`
	Description string `json:"description"`
	Terms       string `json:"terms"` // parted by spaces
}

func (r record) tool(file string) Tool { return Tool{r.Name, file, r.Signature, r.Description} }

func (e *entry) tools(file string) (tools []Tool) {
	for _, r := range e.Tools {
		tools = append(tools, r.tool(file))
	}
	return tools
}

// UndescribedError refuses code that needs a docstring or a description.
type UndescribedError string

func (e UndescribedError) Error() string { return string(e) }

func newEntry(file string, o outline, description string, names []string) (*entry, error) {
	e := &entry{Only: names, Described: map[string]string{}}
	if description != "" {
		chosen := o.choose(names, true)
		someLack := slices.ContainsFunc(chosen, definition.undocumented)
		for _, d := range chosen {
			if d.undocumented() || !someLack {
				e.Described[d.Name] = description
			}
		}
	}
	if undescribed := e.fill(file, o); undescribed {
		return nil, UndescribedError(e.Fault)
	} else if e.Fault != "" {
		return nil, errors.New(e.Fault)
	}
	return e, nil
}

// fill keeps the tools that can be offered, and says in Fault what is wrong with the others.
func (e *entry) fill(file string, o outline) (undescribed bool) {
	if e.Tools, e.Fault = nil, o.Fault; o.Fault != "" {
		return false
	}
	chosen := o.choose(e.Only, e.Described[file] != "")
	var bare []string
	for _, d := range chosen {
		description := cmp.Or(e.Described[d.Name], summary(d.Doc))
		if description == "" {
			bare = append(bare, d.Name)
			continue
		}
		about := strings.Join([]string{strings.TrimSuffix(d.Name, path.Ext(file)), strings.TrimSuffix(file, path.Ext(file)), description}, " ")
		e.Tools = append(e.Tools, record{d.Name, phrase.Clip(phrase.OneLine(d.Signature), maxSignature), description, strings.Join(retrieval.Terms(about), " ")})
	}
	switch {
	case len(bare) == 0:
	case !isPython(file):
		e.Fault = fmt.Sprintf("%s has no description; open it with a comment, or give --description TEXT", file)
	case bare[0] == file:
		e.Fault = fmt.Sprintf("%s has no description; open it with a docstring, or give --description TEXT", file)
	default:
		e.Fault = fmt.Sprintf("%s has no description for %s; write a docstring, give --description TEXT, or pick other tools as %s:NAME", file, strings.Join(bare, ", "), file)
	}
	for _, name := range e.Only {
		if !slices.ContainsFunc(chosen, func(d definition) bool { return d.Name == name }) {
			e.Fault = fmt.Sprintf("%s has no top-level function or class %q; check the name, or give the file alone", file, name)
		}
	}
	return len(bare) > 0
}

// choose returns the named definitions, or else the public ones. A program is a tool as a
// whole if it is described, and its functions without a docstring are its own business.
func (o outline) choose(names []string, described bool) []definition {
	if len(names) > 0 {
		return slices.DeleteFunc(append([]definition{o.Whole}, o.Definitions...), func(d definition) bool { return !slices.Contains(names, d.Name) })
	}
	public := slices.DeleteFunc(slices.Clone(o.Definitions), func(d definition) bool { return !d.Public || o.Program && d.undocumented() })
	if len(public) == 0 || o.Program && (described || !o.Whole.undocumented()) {
		return append([]definition{o.Whole}, public...)
	}
	return public
}

// summary returns a text's first paragraph.
func summary(text string) string {
	var first strings.Builder
	for line := range strings.Lines(strings.TrimSpace(text)) {
		if strings.TrimSpace(line) == "" {
			break
		}
		first.WriteString(line)
	}
	return phrase.Clip(phrase.OneLine(first.String()), maxDescription)
}
