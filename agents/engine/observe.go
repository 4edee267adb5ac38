package engine

import (
	"maps"
	"path/filepath"
	"slices"

	"teamtui/agents/team"
	"teamtui/exec/project"
	"teamtui/exec/workspace"
)

// Observed answers Observe. With no Work, it reports a look at the workspace that nobody asked for.
type Observed struct {
	Work
	Snapshot workspace.Snapshot
	Since    workspace.Snapshot // from before the oldest server or run of the human's that is still going on, if any
}

func (in Observed) handle(st *stepper) error {
	origins := map[string]Origin{}
	for path := range in.Snapshot {
		if _, existed := in.Since[path]; in.Since != nil && !existed && st.Origins[path] == "" && !st.looksLikeSource(path) {
			origins[path] = FromRunning
		}
	}
	if in.Work == 0 {
		// Midway through the team's command, its new files are not yet known to be its own.
		if !st.isRunning(true) {
			st.observe(in.Snapshot, origins, nil)
			st.refreshAcceptance()
		}
		return nil
	}
	step, err := st.awaiting(in.ID(), Observing)
	if err != nil {
		return err
	}
	st.observe(in.Snapshot, origins, nil)
	switch {
	case st.othersActive(step):
		st.emit(stepDropped{Step: step.Name})
	case st.Job.Direct != "" && st.approvedAndSound():
		st.accept(step) // the one gate of a direct job was the human's acceptance
	default:
		st.openAcceptance(step)
	}
	return nil
}

func (s *State) approvedAndSound() bool {
	handoffs := s.jobHandoffs()
	failed := slices.DeleteFunc(s.preparations(s.Job.ID), func(p preparation) bool { return p.result != Failed })
	changed := slices.ContainsFunc(handoffs, Handoff.acts)
	unseen := slices.ContainsFunc(handoffs, func(h Handoff) bool { return h.acts() && !h.ByHuman })
	return len(handoffs) > 0 && handoffs[len(handoffs)-1].ByHuman && !unseen && len(failed) == 0 &&
		(!changed || len(s.Checks) == 0 || s.Evidence().Passed)
}

func (st *stepper) openAcceptance(step team.Step) {
	st.emit(drafted{Step: step.Name, Draft: Handoff{Prose: st.Evidence().Markdown()}})
	st.offer(step, Gate{Kind: AcceptanceGate})
}

// refreshAcceptance replaces the gate when its evidence changed, so that no decision rests on the old.
func (st *stepper) refreshAcceptance() {
	if gate, open := st.Acceptance(); open && gate.Handoff.Prose != st.Evidence().Markdown() {
		st.emit(gateClosed{Gate: gate.ID, How: withdrawn})
		st.openAcceptance(st.Team.Step(gate.Step))
	}
}

// observe notes the workspace's state. A kept file that a command changed stays
// tampered with until it has other content: the human's, or the approved one.
func (st *stepper) observe(now workspace.Snapshot, origins map[string]Origin, touched []string) {
	tampered := maps.Clone(st.Tampered)
	for _, path := range touched {
		tampered[path] = now[path].Hash
	}
	maps.DeleteFunc(tampered, func(path, hash string) bool {
		return now[path].Hash != hash || hash == workspace.Hash(st.Files[path].After)
	})
	fingerprint := st.fingerprint(now, origins)
	if fingerprint != st.Fingerprint || len(origins) > 0 || !maps.Equal(tampered, st.Tampered) {
		st.emit(observed{Fingerprint: fingerprint, Tampered: tampered, Origins: origins})
	}
}

func (s *State) fingerprint(snapshot workspace.Snapshot, origins map[string]Origin) string {
	return snapshot.Fingerprint(func(path string) bool { return s.Origins[path] == FromRunning || origins[path] == FromRunning })
}

// suspectKeptFiles blames an interrupted command for any difference, since nobody saw it end.
func (st *stepper) suspectKeptFiles(now workspace.Snapshot) { st.observe(now, nil, st.keptFiles()) }

// account works out what a run did to the workspace.
func (st *stepper) account(run *Run, outcome *Outcome, before, after workspace.Snapshot) {
	both := maps.Clone(before)
	maps.Copy(both, after)
	origins := map[string]Origin{}
	for _, path := range slices.Sorted(maps.Keys(both)) {
		file, byTeam := st.Files[path]
		if before[path] == after[path] || file.Handoff > run.ID || st.beingWritten(path) {
			continue
		}
		if run.Kind != OwnRun && st.keeperOf(path) != "" {
			outcome.Touched = append(outcome.Touched, path)
		}
		_, existed := before[path]
		switch origin := st.originIn(run, path); {
		case before[path].Hash == after[path].Hash || st.Origins[path] == FromRunning:
		case !byTeam && origin == FromRunning && (!existed || st.Origins[path] == FromSetUp):
			origins[path] = origin
		default:
			if !byTeam && !existed && origin != "" {
				origins[path] = origin
			}
			outcome.Changed = append(outcome.Changed, path)
		}
	}
	outcome.Edits = slices.DeleteFunc(slices.Clone(outcome.Edits), func(edit workspace.Change) bool {
		_, isSource := slices.BinarySearch(outcome.Changed, edit.Path)
		return !isSource
	})
	outcome.RanOn = st.fingerprint(before, origins)
	st.observe(after, origins, outcome.Touched)
}

func (s *State) beingWritten(path string) bool {
	for _, p := range s.Steps {
		if p.Phase == Writing && slices.Contains(p.Draft.Paths(), path) {
			return true
		}
	}
	return false
}

// originIn says what a file that this run makes counts as. The human's
// editor may be at work too, and the file's extension tells which it was.
func (s *State) originIn(run *Run, path string) Origin {
	if run.Kind == SetUpRun || run.Kind == ToolRun {
		return FromSetUp
	}
	if s.looksLikeSource(path) {
		return ""
	}
	return FromRunning
}

func (s *State) looksLikeSource(path string) bool {
	for source := range s.Files {
		if source == path || filepath.Ext(source) == filepath.Ext(path) && project.IsCode(path) {
			return true
		}
	}
	return false
}
