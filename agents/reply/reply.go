// Package reply takes a model's text apart: the files, edits and commands that
// it delivers, and the sections of a document. It does no I/O and takes time in
// proportion to the text.
//
// A file comes out whole or not at all. Paths come out as written, so the
// caller must refuse those that leave the workspace.
package reply

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// File is the whole content of one file.
type File struct{ Path, Content string }

// Edit replaces the lines Old with the lines New. Old is never blank.
type Edit struct{ Path, Old, New string }

// Command is a shell script that a reply asks to run.
type Command struct {
	Script   string   `json:"script"`
	Check    bool     `json:"check,omitempty"`
	Criteria []string `json:"criteria,omitempty"`
	// Serve marks a server, which keeps running while the checks use it.
	Serve bool `json:"serve,omitempty"`
	// Cell marks Python for the kernel, rather than a shell script.
	Cell bool `json:"cell,omitempty"`
	// Network is set by the word "network" or by a known installer.
	Network bool `json:"network,omitempty"`
	// Builtin marks what teamtui does itself, such as steps in a browser, rather than a shell script. No block can give one.
	Builtin bool `json:"builtin,omitempty"`
}

// Reply is a model's text, taken apart.
type Reply struct {
	// Prose is the text without the blocks taken and their path labels.
	Prose    string
	Files    []File
	Edits    []Edit
	Patches  []Patch
	Moves    []Move
	Commands []Command
	// MayFetch indexes the checks and servers that did not ask for the network, but look as if they used it.
	MayFetch []int
	// Unnamed counts the unmarked blocks that look like a whole source file, or a diff of no file.
	Unnamed int
	// Strays are the unmarked blocks that may be files, and that no sentence presents as an example.
	Strays []string
	// Problems are sentences for the model: what is wrong, and the form to use.
	Problems []string
}

const (
	fileForm    = "send each file once and whole: a line `File: ` with its path, then its code block"
	commandForm = "put shell commands in a block that opens with ```sh run or ```sh check and closes with ```"
	editForm    = "write the path, then a block with <<<<<<< SEARCH, the exact old lines, =======, the new lines and >>>>>>> REPLACE"
	maxProblems = 20
)

// Read takes a reply apart. A block that is cut off or shortened gives a
// problem and the other blocks are kept. An ambiguous reply gives problems and
// no files, edits, moves or commands.
func Read(text string) Reply { return read(text, false) }

func read(text string, loose bool) Reply {
	r := reader{loose: loose, page: newPage(text), given: map[string]bool{}, kept: map[File]bool{}}
	r.taken = make([]bool, len(r.lines))
	blocks := r.blocks()
	for _, b := range blocks {
		r.take(b)
	}
	for _, e := range r.Edits {
		if r.given[path.Clean(e.Path)] {
			r.ambiguous("%q is given both whole and as an edit; %s.", e.Path, fileForm)
		}
	}
	if loose {
		r.dropImplied()
	} else {
		r.findUnmarkedFiles(blocks)
	}
	if r.void {
		r.Reply = Reply{Problems: r.Problems}
		clear(r.taken)
	}
	r.Prose = r.prose()
	return r.Reply
}

type reader struct {
	page
	Reply
	taken   []bool          // by line: no longer part of the prose
	given   map[string]bool // the clean paths of whole-file blocks
	kept    map[File]bool   // the files taken
	loose   bool
	implied []int // commands that only a script's name asks for
	void    bool  // the structure is ambiguous, so nothing is delivered
}

func (r *reader) problem(format string, args ...any) {
	if p := fmt.Sprintf(format, args...); len(r.Problems) < maxProblems && !slices.Contains(r.Problems, p) {
		r.Problems = append(r.Problems, p)
	}
}

func (r *reader) ambiguous(format string, args ...any) {
	r.void = true
	r.problem(format, args...)
}

func (r *reader) endsInside(b block, form string) {
	r.problem("The reply ends inside %s, so it was not taken; %s.", b, form)
}

func (r *reader) take(b block) {
	switch {
	case b.kind == thoughtBlock:
	case b.ending == unclear:
		r.ambiguous("It is unclear where %s ends, because a fence is missing or fences of one length are nested; %s, whose fence must be longer than any fence inside.", b, fileForm)
	case b.kind == editBlock:
		r.takeEdits(b)
	case b.kind == patchBlock:
		r.takePatch(b)
	case b.kind == commandBlock:
		r.takeCommand(b)
	case b.kind == movesBlock:
		r.takeMoves(b)
	case b.kind == fileBlock:
		r.takeFile(b)
	case r.loose && (isPython(b.lang) || b.lang != "" && slices.Contains(shellLanguages, b.lang)):
		r.takeLoose(b)
	default:
		r.noteUnnamed(b)
	}
}

func (r *reader) takeFile(b block) {
	content := r.body(b)
	if b.noFinalNewline {
		content = strings.TrimSuffix(content, "\n")
	}
	if b.ending == closed && r.kept[File{b.path, content}] { // a word-for-word repeat leaves no doubt
		r.remove(b)
		return
	}
	if r.given[path.Clean(b.path)] {
		r.ambiguous("%q is given more than once; %s.", b.path, fileForm)
	}
	r.given[path.Clean(b.path)] = true
	switch {
	case b.ending == cutOff:
		r.endsInside(b, fileForm)
	case b.literal || r.isWhole(b, content):
		r.Files = append(r.Files, File{b.path, content})
		r.kept[File{b.path, content}] = true
		r.proposeFile(b, content)
		r.remove(b)
	}
}

// isWhole reports whether a closed block is a real, complete file, and records the problem if not.
func (r *reader) isWhole(b block, content string) bool {
	elided, placeholder := gaps(content, isDocument(b.path))
	switch {
	case b.rival != "":
		r.ambiguous("One block is named both %q and %q; %s.", b.path, b.rival, fileForm)
	case placeholderPath().MatchString(b.path):
		r.ambiguous("%q is a placeholder, not a real path; %s.", b.path, fileForm)
	case placeholder != "":
		r.ambiguous("%q holds the placeholder %.80q instead of working code; %s.", b.path, placeholder, fileForm)
	case elided != "":
		r.problem("%q leaves code out at %.80q, so it was not taken; %s.", b.path, elided, fileForm)
	case isPatch(b.lang, b.path, content):
		r.problem("The block for %q is a patch, not a whole file; to change part of a file, %s.", b.path, editForm)
	case !b.explicit && isBlank(content) && path.Base(b.path) != "__init__.py":
		r.problem("The block for %q is empty; %s.", b.path, fileForm)
	default:
		return true
	}
	return false
}

func (r *reader) remove(b block) {
	for i := b.first; i <= b.last; i++ {
		r.taken[i] = true
	}
}

func (r *reader) prose() string {
	var kept []string
	gap := false // blank lines beside a removed block collapse into one
	for i, line := range r.lines {
		if r.taken[i] || gap && isBlank(line) {
			gap = true
			continue
		}
		if gap && len(kept) > 0 && !isBlank(kept[len(kept)-1]) {
			kept = append(kept, "")
		}
		gap = false
		kept = append(kept, strings.TrimSuffix(line, "\r"))
	}
	return strings.TrimSpace(strings.Join(kept, "\n"))
}
