package checks

import (
	"cmp"
	"slices"
	"teamtui/agents/engine"
	"teamtui/agents/record"
)

func addEvidence(s *engine.State, e *record.Evidence) {
	all := judgeAll(s)
	for _, j := range all {
		e.Checks = append(e.Checks, j.CheckResult)
	}
	claims := claimsOf(s, all)
	proof := proofOf(s, all, claims)
	for _, c := range claims {
		e.Criteria = append(e.Criteria, resultFor(s, c, all, proof))
	}
	if proof != nil && stateOf(s).Proof > s.Job.ID {
		e.Gaps, e.MoreGaps = proof.Gaps, proof.CutShort
	}
	if len(engine.View[record.UnderReview](s)) > 0 {
		e.Changes = workSince(s, s.Job.ID)
	}
	e.Left, e.Flags = leftByChecks(s), append(e.Flags, flags(s, e.Changes)...)
	failed := slices.DeleteFunc(preparations(s, s.Job.ID), func(p preparation) bool { return p.result != record.Failed || p.run.Kind.HasOwnReport() })
	e.Pages = engine.View[*record.Pages](s)
	e.HasFindings = slices.ContainsFunc(failed, func(p preparation) bool { return p.run.Kind == record.LintRun })
	e.Passed = len(all) > 0 && !e.HasFindings && !e.Pages.HoldsUp() && len(e.Unmet()) == 0 && !slices.ContainsFunc(all, func(j judged) bool { return !j.Result.OK() })
	isUnchecked := len(stateOf(s).Checks) > 0 && !e.Passed && slices.ContainsFunc(s.JobHandoffs(), record.Handoff.Acts)
	e.Doubtful = e.Doubtful || len(failed) > 0 || e.Pages.HoldsUp() || isUnchecked
}

func resultFor(s *engine.State, c claim, all []judged, proof *record.Proof) record.CriterionResult {
	r := record.CriterionResult{Criterion: c.Criterion, Checks: c.checks}
	for _, test := range c.tests {
		r.Tests = append(r.Tests, test.Test)
	}
	r.Result, r.Detail = c.standing(all)
	if at, isTicked := stateOf(s).Ticked[c.ID]; r.Result == record.ToJudge && isTicked && at == s.Fingerprint {
		r.Result = record.Ticked
	}
	if r.Result != record.Unproven || r.Detail != "" {
		return r
	}
	if r.Detail = record.NotTried; proof == nil {
		return r
	}
	r.Detail = cmp.Or(proof.Unproven[c.ID], record.NotTried)
	if i := slices.IndexFunc(proof.Sightings, func(seen record.Sighting) bool { return seen.Criterion == c.ID }); i >= 0 {
		r.Result, r.Detail, r.Seen = record.Passed, "", &proof.Sightings[i]
	}
	return r
}
