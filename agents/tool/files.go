package tool

import (
	"regexp"

	"teamtui/agents/patchtext"
	"teamtui/exec/picture"
)

// Files are the files of a role's copy. Paths are as the role wrote them, and errors are addressed to it.
// Text that is read has its secrets masked, and a change is only staged, for the role's handoff.
type Files interface {
	// List returns the sorted paths under a folder or, for "", all.
	List(folder string) ([]string, error)
	// Read also notes that the role has seen the file.
	Read(path string) (File, error)
	// Picture reads an image file, a tall one in parts. A missing one gives an error that matches fs.ErrNotExist.
	Picture(path string) ([]picture.Picture, error)
	// Search returns at most limit lines from some of the listed files, in the order of paths.
	Search(pattern *regexp.Regexp, paths []string, limit int) []Match

	// Write refuses content that would lose some of the file by mistake.
	Write(path, content string) error
	// Edit replaces text that occurs exactly once or, with all, wherever it occurs. It returns how often.
	Edit(path, old, replacement string, all bool) (int, error)
	// Patch stages all of a patch, or nothing.
	Patch(parts []patchtext.File) error
	Rename(from, to string) error
	Delete(path string) error
}

// File is a text file. Its Path is from the top of the workspace.
type File struct {
	Path, Text string
	Exists     bool
	Encoding   string // "" for UTF-8
}

// Match is a line that a pattern matches.
type Match struct {
	Path  string
	Line  int
	Lines []string // of the whole file
}
