package brief

import (
	"fmt"
	"strings"

	"teamtui/agents/reply"
	"teamtui/internal/phrase"
)

// This file says why a change is refused that would lose something by mistake.

const maxQuotedFile = 48 << 10

func quotedFile(content string) string {
	return reply.Fence("", phrase.Truncate(content, maxQuotedFile))
}

// FileIsUnread refuses a whole file that would drop lines that the role has not seen. line is the first.
func FileIsUnread(path string, line int) string {
	return fmt.Sprintf("%s exists, and your version would drop lines that you have not read, from line %d on. "+
		"Read it with read_file, and then edit it or give it whole with all that should stay", path, line)
}

// FileIsUnshown is FileIsUnread for a role that has no tool to read with.
func FileIsUnshown(path, content string) string {
	return fmt.Sprintf("%s exists, and your version would drop lines that you have not seen. Give it again with all that should stay, or %s. It reads:\n%s",
		path, editBlock, quotedFile(content))
}

const editBlock = "give its path and a block with <<<<<<< SEARCH, the old lines, =======, the new lines and >>>>>>> REPLACE"

// FileIsFragment refuses a part of a file that is given as the whole. gone are the definitions that it lacks.
func FileIsFragment(path string, had, has int, gone []string) string {
	loss := fmt.Sprintf("%s has %d lines of text and your version only %d", path, had, has)
	if len(gone) > 0 {
		loss += ", without " + phrase.Listed(gone)
	}
	return fmt.Sprintf("%s, so it looks like a part of the file and was not taken. To change a part, use edit_file or %s. "+
		"If the rest is really to go, first delete the file, with delete_file or the line `delete %s` in a block that opens with ```files, and give it again",
		loss, editBlock, path)
}

// CodeIsLeftOut refuses text in which a remark stands for code.
func CodeIsLeftOut(path, remark string) string {
	return fmt.Sprintf("your text for %s leaves code out at %.80q, so it was not taken; write the lines in full, or edit only the part that changes", path, remark)
}

// LineEndsAreEscaped refuses text that was escaped twice.
func LineEndsAreEscaped(path string) string {
	return fmt.Sprintf(`your text for %s is one line with \n in it, so its line ends seem to be escaped twice; send real ones. `+
		"If the backslashes are meant, include the real end of that line", path)
}

// LinesAreNumbered refuses text that was copied from read_file with the lines' numbers.
func LinesAreNumbered(path string) string {
	return fmt.Sprintf("your text for %s has read_file's line numbers in it, which are no part of the file; leave them out. If they are meant, use a command", path)
}

// FolderIsLeftOut refuses a new file that seems meant for one in a folder.
func FolderIsLeftOut(path, meant string) string {
	return fmt.Sprintf("%s does not exist, and your text is much like %s. Give that whole path, or write ./%s if you do mean a new file", path, meant, path)
}

// PatchMisses refuses a patch that has lines which the file has not.
func PatchMisses(path, wanted, nearest string) string {
	first, _, _ := strings.Cut(strings.TrimSpace(wanted), "\n")
	return fmt.Sprintf("nothing of the patch was taken: %s lacks the lines that start with %.80q, or its hunks are out of order. The nearest lines are:\n%s",
		path, first, reply.Fence("", nearest))
}
