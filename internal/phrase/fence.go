package phrase

import "strings"

// Fence follows the fenced blocks of a markdown text, line by line. The zero Fence is outside any.
type Fence struct{ opener string }

// Turns takes the next line, and reports whether it opens or closes a block.
func (f *Fence) Turns(line string) bool {
	bare := strings.TrimSpace(line)
	marks := bare[:len(bare)-len(strings.TrimLeft(bare, "`~"))]
	switch {
	case !f.IsOpen() && len(marks) >= 3 && !strings.Contains(bare[len(marks):], "`"):
		f.opener = marks
	case f.IsOpen() && marks == bare && strings.HasPrefix(marks, f.opener):
		f.opener = ""
	default:
		return false
	}
	return true
}

// IsOpen reports whether the lines so far end within a block.
func (f *Fence) IsOpen() bool { return f.opener != "" }
