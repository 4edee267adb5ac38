package engine

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"teamtui/agents/model"
	"teamtui/agents/notice"
	"teamtui/agents/team"
	"teamtui/exec/patch"
)

// No other effect is wanted during a restore, so its number need only differ from theirs.
const restoreWork Work = -1

// Point is a moment that the work can be rewound to: the last one at which a
// gate was open, or the end of a branch.
type Point struct {
	Seq    int    `json:"point"`
	Step   string `json:"step,omitempty"` // "" at the end of a branch
	Role   string `json:"role,omitempty"`
	Label  string `json:"label"`
	Unseen bool   `json:"unseen,omitempty"` // a standing rule passed the gate
}

func undoing(actions []Action) []patch.Span {
	var spans []patch.Span
	for _, action := range slices.Backward(actions) {
		spans = append(spans, action.Span.Reversed())
	}
	return spans
}

// HasPoint reports whether the work can be rewound to seq.
func (s *State) HasPoint(seq int) bool {
	return slices.ContainsFunc(slices.Concat(s.Timeline, s.Abandoned), func(point Point) bool { return point.Seq == seq })
}

// SpansTo leads from this state's files to another's: back to where their branches part, then forwards.
func (s *State) SpansTo(other *State) []patch.Span {
	shared := 0
	for shared < min(len(s.Actions), len(other.Actions)) && s.Actions[shared].ID == other.Actions[shared].ID {
		shared++
	}
	spans := undoing(s.Actions[shared:])
	for _, action := range other.Actions[shared:] {
		spans = append(spans, action.Span)
	}
	return spans
}

// Rewind is an input for the state at a point. Its events follow that point in
// the log, as a new branch, and the branch of From stays there to return to.
type Rewind struct {
	From *State
	Plan patch.Plan
}

func (in Rewind) Handle(st *Stepper) error {
	from, target := in.From, st.Seq
	event := Rewound{At: from.Seq + 1, Title: from.Title, Rules: from.Rules, Models: from.Models, Spent: map[string]spent{}, Restore: in.Plan.Span}
	for name, conversation := range from.Roles {
		event.Spent[name] = spent{conversation.Usage, conversation.Elapsed}
	}
	event.Ahead, event.Unseen = View[SpentAhead](from), View[SpentUnseen](from)
	end := Point{Seq: from.Seq, Label: "the end of this branch: " + string(from.Status())}
	for _, point := range slices.Concat(from.Abandoned, from.Timeline, []Point{end}) {
		if point.Seq != target && !slices.ContainsFunc(st.Timeline, func(own Point) bool { return own.Seq == point.Seq }) {
			event.Abandoned = append(event.Abandoned, point)
		}
	}
	slices.SortStableFunc(event.Abandoned, func(a, b Point) int { return a.Seq - b.Seq })
	st.Emit(event)
	st.Notify(team.Step{}, rewoundTo.With(DescribePlan(in.Plan)))
	return nil
}

// Exceptions says which files a rewind does not simply restore, and why.
func Exceptions(plan patch.Plan) (exceptions []notice.Notice) {
	add := func(why notice.Code, paths []string) {
		if len(paths) > 0 {
			exceptions = append(exceptions, why.With(strings.Join(paths, ", ")))
		}
	}
	add(rewindMerged, plan.Merged)
	add(rewindKept, plan.Kept)
	add(rewindLost, plan.Lost)
	return exceptions
}

// DescribePlan says what a rewind does to the files.
func DescribePlan(plan patch.Plan) notice.Notice {
	return notice.Join("\n", append([]notice.Notice{filesRestored.With(notice.Count(len(plan.Restored), "file"))}, Exceptions(plan)...)...)
}

type spent struct {
	Usage   model.Usage   `json:"usage"`
	Elapsed time.Duration `json:"elapsed"`
}

// Rewound carries over what belongs to the session and not to a branch. Money spent stays spent.
type Rewound struct {
	At        int               `json:"at"` // its own Seq, which follows the whole log and not its parent
	Title     string            `json:"title"`
	Rules     Rules             `json:"rules"`
	Models    map[string]string `json:"models,omitempty"`
	Spent     map[string]spent  `json:"spent"`
	Ahead     SpentAhead        `json:"ahead,omitzero"`
	Unseen    SpentUnseen       `json:"unseen,omitempty"`
	Abandoned []Point           `json:"abandoned"`
	Restore   patch.Span        `json:"restore"`
}

func (e Rewound) Apply(s *State) {
	s.Seq, s.Title, s.Rules, s.Abandoned, s.Restoring = e.At, e.Title, e.Rules, e.Abandoned, &e.Restore
	s.Branch, s.Models = e.At, map[string]string{}
	maps.Copy(s.Models, e.Models)
	for name, spent := range e.Spent {
		s.Roles[name] = cmp.Or(s.Roles[name], &Conversation{Read: map[string]string{}})
		s.Roles[name].Usage, s.Roles[name].Elapsed = spent.Usage, spent.Elapsed
	}
}

type restored struct{}

func (restored) Apply(s *State) { s.Restoring = nil }

// Restored answers Restore. If that fails, the caller gives no answer, and a resume tries again.
type Restored struct {
	Fingerprint string
	Kept        []string // changed after the plan was made
}

func (in Restored) Handle(st *Stepper) error {
	if st.Restoring == nil {
		return ErrStale
	}
	st.Emit(restored{})
	if len(in.Kept) > 0 {
		st.Notify(team.Step{}, leftAsTheyAre.With(strings.Join(in.Kept, ", ")))
	}
	st.interrupt(in.Fingerprint, nil)
	// The human came here to look or to decide anew, so nothing is paid for until they go on.
	for _, step := range st.Team.Steps {
		if _, calls := st.Call(step.Name); calls || st.isKindAtWork(step) {
			st.Halt(step, pausedByRewind.With())
		}
	}
	return nil
}
