package pane

import (
	"slices"
	"strings"

	"teamtui/agents/record"
	"teamtui/exec/grant"
	"teamtui/exec/launch"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/paint"
)

// copyOf says which files a run works on, or that what it changes is for the real project.
func copyOf(run *record.Run) string {
	switch {
	case isProof(run):
		return locale.T("on old and broken code")
	case run.OnOldFiles():
		return locale.T("on a copy of the old code")
	case run.Kind == record.TrialRun:
		return locale.F("on a copy with %s", visible.Line(locale.Name(run.Candidate)))
	case run.Copy == "": // from before copies
		return ""
	case run.Keeps():
		return locale.T("for the real project")
	}
	return locale.T("in a copy")
}

func howProgramRuns() string {
	if !launch.HasDisplay() {
		return locale.T("in a copy, with network; there is no display")
	}
	return locale.T("in a copy, with network and display")
}

// reach is what a sandboxed run can get at.
type reach struct {
	grants  []grant.Grant
	exposed []string
}

// SetReach says what a run that goes on is granted, and what the sandbox cannot keep from it.
func (r *Runs) SetReach(run int, grants []grant.Grant, exposed []string, unconfined bool) {
	r.reaches[run], r.unconfined = reach{grants, exposed}, unconfined
}

func (r *Runs) reachOf(run *record.Run) (_ reach, known bool) {
	if run.Outcome != nil {
		return reach{run.Outcome.Grants, run.Outcome.Exposed}, true
	}
	found, known := r.reaches[run.ID]
	return found, known
}

// confinement promises "no network" only once it is known that no grant opens any.
func (r *Runs) confinement(run *record.Run) string {
	if run.Kind == record.OwnRun {
		return r.look.Warning.Of(locale.T("your shell, not sandboxed"))
	}
	if r.unconfined {
		return r.look.Danger.Of(locale.T("not confined"))
	}
	has, known := r.reachOf(run)
	sandboxed := locale.T("sandboxed")
	if r.container != "" {
		sandboxed = locale.F("sandboxed in %s", visible.Line(r.container))
	}
	text := r.look.Muted.Of(sandboxed)
	switch {
	case run.Command.Network || slices.Contains(has.grants, grant.Grant{Kind: grant.Network}):
		text = r.look.Warning.Of(locale.F("%s, network", sandboxed))
	case len(has.grants) > 0:
		text = r.look.Warning.Of(sandboxed + locale.T(", ") + locale.Count(len(has.grants), "grant"))
	case known:
		text = r.look.Muted.Of(locale.F("%s, no network", sandboxed))
	}
	if run.Command.Cell {
		text = r.look.Muted.Of(locale.T("kernel, ")) + text
	}
	return text
}

// exceptions names the holes in a run's sandbox.
func (r *Runs) exceptions(run *record.Run) string {
	has, _ := r.reachOf(run)
	exposed := ""
	if len(has.exposed) > 0 {
		holes := locale.Stored(strings.Join(has.exposed, "\n"))
		exposed = r.look.Danger.Of(locale.F("exposed: %s", visible.Line(strings.ReplaceAll(holes, "\n", " "))))
	}
	return paint.Join("  ", exposed, r.look.Warning.Of(describeGrants(has.grants)))
}

func describeGrants(grants []grant.Grant) string {
	if len(grants) == 0 {
		return ""
	}
	return locale.F("granted %s", nameGrants(grants))
}

func nameGrants(grants []grant.Grant) string {
	var names []string
	for _, g := range grants {
		if name := visible.Line(g.String()); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}
