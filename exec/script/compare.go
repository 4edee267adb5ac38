package script

import (
	"slices"

	"teamtui/internal/lazy"
)

// Compare splits the failures of a run into those that an earlier run had too and
// new ones. sure is false when a new failure could be hiding. Where the earlier
// run is Partial, a failure that it did not name counts as new.
func Compare(before, after Verdict) (old, fresh []string, sure bool) {
	known := map[string]bool{}
	for _, name := range before.Failures {
		known[name] = true
	}
	for _, name := range after.Failures {
		if known[name] {
			old = append(old, name)
		} else {
			fresh = append(fresh, name)
		}
	}
	switch after.Status {
	case Failed:
		sure = !after.Partial && len(after.Failures) > 0
	case NoTests: // tests that ran before may have gone missing
		sure = before.Status == NoTests
	case Passed:
		sure = true
	}
	return old, fresh, sure
}

var leftOut = lazy.Regexp(`(?m)^\[… .* left out …\]$`)

// cutShort reports whether a failed run was killed, or lost part of its output.
func cutShort(exitCode, failed int, output string) bool {
	const timedOut = 124 // this and higher come from timeout, the shell or a signal
	// Mocha exits with its number of failures.
	return exitCode >= timedOut && exitCode != failed || leftOut().MatchString(output)
}

// stoppedEarly reports whether a failure may have kept tests or commands from running.
func stoppedEarly(calls []call, reports map[*runner][]tally) bool {
	started := map[*runner]int{}
	failed := false
	for _, c := range calls {
		r := c.runner()
		if r == nil {
			if failed && c.tests() && c.name() != "exit" {
				return true
			}
			continue
		}
		if started[r]++; started[r] > len(reports[r]) {
			return true
		}
		if reports[r][started[r]-1].failed > 0 {
			failed = true
			if !slices.Contains(c.args, "--no-bail") && slices.ContainsFunc(c.args, r.stopsAtFirst) {
				return true
			}
		}
	}
	return false
}

func (r *runner) stopsAtFirst(arg string) bool { return slices.Contains(r.stopFlags, arg) }
