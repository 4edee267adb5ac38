package tool

import "regexp"

// Files are the files of a role's copy. Paths are as the role wrote them, and errors are addressed to it.
// Text that is read has its secrets masked, and a change is only staged, for the role's handoff.
type Files interface {
	// List returns the sorted paths under a folder or, for "", all.
	List(folder string) ([]string, error)
	// Read also notes that the role has seen the file.
	Read(path string) (File, error)
	// Search returns at most limit lines from the files under a folder, in the order of paths.
	Search(pattern *regexp.Regexp, folder string, limit int) ([]Match, error)

	Write(path, content string) error
	// Edit replaces text that occurs exactly once.
	Edit(path, old, replacement string) error
	Rename(from, to string) error
	Delete(path string) error
}

// File is a text file. Its Path is from the top of the workspace.
type File struct {
	Path, Text string
	Exists     bool
}

// Match is a line that a pattern matches, without its line end.
type Match struct {
	Path string
	Line int
	Text string
}
