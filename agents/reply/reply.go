// Package reply reads what a model wrote.
package reply

// File is a whole file.
type File struct{ Path, Content string }

// Edit replaces Old with New in a file.
type Edit struct{ Path, Old, New string }

// Command is a shell script that a reply asks to run.
type Command struct {
	Script   string   `json:"script"`
	Check    bool     `json:"check,omitempty"`
	Criteria []string `json:"criteria,omitempty"`
	Network  bool     `json:"network,omitempty"`
}

// Reply is a model's text taken apart.
type Reply struct {
	Prose    string
	Files    []File
	Edits    []Edit
	Commands []Command
	Problems []string
}

// Term is a heading or an option, with its other spellings.
type Term struct {
	Name    string
	Aliases []string
}

// Criterion is one acceptance criterion.
type Criterion struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

func Read(text string) Reply                                       { return Reply{Prose: text} }
func Format(prose string, files []File, commands []Command) string { return prose }
func Fence(info, body string) string                               { return "````" + info + "\n" + body + "\n````\n" }
func Sections(text string, headings []Term) map[string]string      { return nil }
func Choice(section string, options []Term) string                 { return "" }
func Criteria(section string) []Criterion                          { return nil }
func Program(section string) string                                { return "" }
