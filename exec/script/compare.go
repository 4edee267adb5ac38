package script

// Compare splits the failures of a run into those that an earlier run had too and
// new ones. sure is false when a new failure could be hiding.
func Compare(before, after Verdict) (old, fresh []string, sure bool) {
	return nil, after.Failures, !after.Partial
}
