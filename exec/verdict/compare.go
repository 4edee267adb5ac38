package verdict

// Compare splits the failures of a run into those that an earlier run had too and
// new ones. sure is false when a new failure could be hiding. Where the earlier
// run is Partial, a failure that it did not name counts as new.
func Compare(before, after Verdict) (old, fresh []string, sure bool) {
	known := map[string]bool{}
	for _, name := range before.Named(Failed) {
		known[name] = true
	}
	for _, name := range after.Named(Failed) {
		if known[name] {
			old = append(old, name)
		} else {
			fresh = append(fresh, name)
		}
	}
	switch after.Status {
	case Failed:
		sure = !after.Partial && len(old)+len(fresh) > 0
	case NoTests: // tests that ran before may have gone missing
		sure = before.Status == NoTests
	case Passed:
		sure = true
	}
	return old, fresh, sure
}
