package brief

import "fmt"

// Why a patch in a reply's text may not be meant as a change.
const (
	PatchRepeats   = "the patch in your reply was not applied, since it repeats text that you were shown. " + patchOrNot
	PatchAnswers   = "the patch in your reply was not applied, since the developer asked a question. " + patchOrNot
	PatchIsPresent = "the patch in your reply was not applied, since a file already has its lines. " + patchOrNot

	patchOrNot = "If you only show it, give the same reply again. To make the change, use edit_file or " + editBlock
)

// PatchMayReport refuses a patch in a reply's text that may be a loose account of what the role has done.
func PatchMayReport(path string) string {
	return fmt.Sprintf("the patch in your reply was not applied: you have already changed %s, and the patch differs from that change. "+
		"If it only sums up your work, reply without it. To change more, use edit_file or %s", path, editBlock)
}

// PatchIsUnclear refuses a patch whose lines the file has, but not so that it can be applied safely.
func PatchIsUnclear(path string, why error) string {
	return fmt.Sprintf("nothing of the patch was taken: in %s, %v", path, why)
}
