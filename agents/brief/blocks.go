package brief

import (
	"fmt"

	"teamtui/agents/reply"
)

// This file says why a change to a file cannot be staged, whether a block or a tool asked for it.

// ReplyCutOff is the problem with a reply that ran into the output limit.
const ReplyCutOff = "Your reply reached the output limit and was cut off. Write less at a time, in smaller files if need be."

// BlockNamesNoFile is the problem with code that has no path, beside files that have one.
func BlockNamesNoFile(firstLine string) string {
	return fmt.Sprintf("The block that starts with %.80q names no file, so it was not saved. If it is a file, give it again under a line `File: ` with its path; if not, leave it out.", firstLine)
}

// FileIsLink refuses to read or write through a symlink.
func FileIsLink(path, target string) string {
	return fmt.Sprintf("%s is a symlink to %s; name that file, or work on the link with a command", path, target)
}

// FileIsNotText refuses to read or change a binary or large file.
func FileIsNotText(path string, megabytes int) string {
	return fmt.Sprintf("%s is not UTF-8 text of at most %d MB; work on it with a command", path, megabytes)
}

// ContentIsNotText refuses to write binary or large content.
func ContentIsNotText(path string, megabytes int) string {
	return fmt.Sprintf("%s must be text of at most %d MB; make such a file with a command", path, megabytes)
}

// FileInsideFile refuses two paths of which one would be the other's folder.
func FileInsideFile(staged, path string) string {
	return fmt.Sprintf("%s and %s cannot both be files", staged, path)
}

// FileChangedMeanwhile refuses a whole file that conflicts with what changed since the role read it.
func FileChangedMeanwhile(path, content string) string {
	return fmt.Sprintf("%s has changed since you saw it, in lines that you change too. Give it again, keeping those changes. It now reads:\n%s",
		path, quotedFile(content))
}

// NothingToEdit refuses an edit of a file that does not exist.
func NothingToEdit(path string) string {
	return fmt.Sprintf("%s does not exist, so it cannot be edited; give the whole file", path)
}

// EditQuotesNothing refuses an edit with no old text.
func EditQuotesNothing(path string) string {
	return fmt.Sprintf("the edit of %s has no text to find; quote the lines to replace", path)
}

// EditQuotesTooMuch refuses an edit whose old text is too long to look for.
func EditQuotesTooMuch(path string) string {
	return fmt.Sprintf("the edit of %s quotes too much; give the whole file", path)
}

// EditMisses refuses an edit whose old text is not in the file.
func EditMisses(path, nearest string) string {
	return fmt.Sprintf("the text to replace is not in %s; quote it exactly. The nearest lines are:\n%s", path, reply.Fence("", nearest))
}

// EditIsAmbiguous refuses an edit whose old text starts at two lines or more.
func EditIsAmbiguous(path string, first, second int, nearest string, isTool bool) string {
	next := "quote more of the lines around it"
	if isTool {
		next = "set replace_all, or " + next
	}
	return fmt.Sprintf("the text to replace is in %s more than once, at lines %d and %d; %s:\n%s",
		path, first, second, next, reply.Fence("", nearest))
}

// NothingToMove refuses to delete or rename a file that does not exist.
func NothingToMove(path string) string {
	return fmt.Sprintf("%s does not exist, so it cannot be deleted or renamed", path)
}

// PathIsTaken refuses to rename a file onto another.
func PathIsTaken(path string) string {
	return fmt.Sprintf("%s exists already; choose another name, or delete it first", path)
}

// IgnoredFileStays refuses to rename an ignored file to a path that is not ignored.
func IgnoredFileStays(path string) string {
	return fmt.Sprintf("%s is ignored and may be private, so it cannot move to where it would be committed; leave that to the developer", path)
}

// FileIsOnlyInCopy refuses to delete a file that a command left behind.
func FileIsOnlyInCopy(path string) string {
	return fmt.Sprintf("%s is only in your copy, and will not reach the project; remove it with a command if you must", path)
}
