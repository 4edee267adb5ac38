// Package patch describes changes to files, and combines them. It touches no disk.
package patch

import (
	"io/fs"
	"strings"
)

// ByteOrderMark starts some UTF-8 files.
const ByteOrderMark = "\ufeff"

// Change writes or deletes one file. A rename is two changes in one list: one Created, one Deleted.
type Change struct {
	Path    string `json:"path"`
	Before  string `json:"before,omitempty"`
	After   string `json:"after"`
	Created bool   `json:"created,omitempty"`
	Deleted bool   `json:"deleted,omitempty"`
	From    string `json:"from,omitempty"` // the file that a Created one is a rename of, and whose mode it takes

	// See Version for these.
	BeforeMode fs.FileMode `json:"before_mode,omitempty"`
	AfterMode  fs.FileMode `json:"after_mode,omitempty"`
	BeforeBlob string      `json:"before_blob,omitempty"`
	AfterBlob  string      `json:"after_blob,omitempty"`

	Ignored bool `json:"ignored,omitempty"` // by the repository: a rewind takes it back, but no diff or commit has it
}

// IsScript reports whether a new file with this content is made executable.
func IsScript(content string) bool { return strings.HasPrefix(content, "#!") }

// InStyleOf gives text the line ends and byte order mark of an existing file.
func InStyleOf(existing, text string) string {
	if strings.HasPrefix(existing, ByteOrderMark) && !strings.HasPrefix(text, ByteOrderMark) {
		text = ByteOrderMark + text
	}
	return WithLineEndsOf(existing, text)
}

// WithLineEndsOf gives text the line ends that most lines of an existing file have.
func WithLineEndsOf(existing, text string) string {
	if 2*strings.Count(existing, "\r\n") <= strings.Count(existing, "\n") {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", "\r\n")
}
