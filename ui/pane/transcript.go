package pane

import (
	"cmp"
	"slices"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

// reportedOutput is how many lines the transcript shows of a command whose output the team goes on from.
const reportedOutput = 8

// Transcript is the pane of the whole team: all that was said and run in the order in which it ended, and then what streams.
// It costs nothing until it is synced, and draws only what is in sight.
type Transcript struct {
	feed
	runs  *Runs
	roles []*Role
	state *engine.State

	seen, seenRuns int
	pending        []int // indexes of the seen runs that had not ended
	settled        int   // sections that stay; those after them stream
	speaker        speaker
	streaming      map[string]*replySection // by step
}

// speaker is who has the floor. For the human, role is the one that is written to.
type speaker struct {
	role, step string
	round      int // in a talk of a set length
	isHuman    bool
}

// NewTranscript returns an empty one, which draws commands as runs does.
func NewTranscript(look *paint.Look, runs *Runs) *Transcript {
	t := &Transcript{feed: feed{look: look, gallery: runs.gallery}, runs: runs}
	t.Reset()
	return t
}

// Reset forgets all, so that the next Sync takes it in afresh.
func (t *Transcript) Reset() {
	*t = Transcript{feed: t.feed, runs: t.runs, streaming: map[string]*replySection{}}
	t.clear()
}

// Sync takes in what is new. The roles must be synced already.
func (t *Transcript) Sync(state *engine.State, roles []*Role) {
	t.roles = roles
	t.view.Rewrite(t.settled, func() {
		if state != t.state {
			t.state = state
			t.takeIn()
		}
		t.settled = len(t.view.Sections)
		speaker, kind := t.speaker, t.lastKind
		t.addStreams()
		t.speaker, t.lastKind = speaker, kind
	})
}

func (t *Transcript) takeIn() {
	ended := t.endedRuns()
	for ; t.seen < len(t.state.Entries); t.seen++ {
		entry := t.state.Entries[t.seen]
		for ; len(ended) > 0 && ended[0].Ended < entry.ID; ended = ended[1:] {
			t.addRun(ended[0])
		}
		t.take(entry)
	}
	for _, run := range ended {
		t.addRun(run)
	}
}

// endedRuns lists those that have ended since the last call, without those that only help to read another result.
func (t *Transcript) endedRuns() (ended []*record.Run) {
	for ; t.seenRuns < len(t.state.Runs); t.seenRuns++ {
		t.pending = append(t.pending, t.seenRuns)
	}
	t.pending = slices.DeleteFunc(t.pending, func(i int) bool {
		run := t.state.Runs[i]
		if run.Outcome != nil && !isSideRun(run) && run.Kind != record.FormatRun && run.Of == 0 {
			ended = append(ended, run)
		}
		return run.Outcome != nil
	})
	slices.SortFunc(ended, func(a, b *record.Run) int { return a.Ended - b.Ended })
	return ended
}

func (t *Transcript) take(entry engine.Entry) {
	who := speaker{role: entry.Role, step: entry.Step, round: t.roundAt(entry.Step, entry.ID)}
	if entry.Kind == engine.HumanEntry {
		who = speaker{role: entry.Role, isHuman: true}
	}
	t.introduce(who, entry.Kind)
	if reply := t.streaming[entry.Step]; reply != nil && isReply(entry) {
		delete(t.streaming, entry.Step)
		t.addReply(reply)
		t.finish(reply, entry)
		return
	}
	t.add(entry)
}

func (t *Transcript) addRun(run *record.Run) {
	t.introduce(speaker{role: t.state.Team.Step(run.Step).Role, step: run.Step, isHuman: run.Step == ""}, engine.ToolEntry)
	last := reportedOutput
	if run.Kind == record.ToolRun {
		last = foldedOutput
	}
	t.view.Add(scroll.Lazy(func() scroll.Section {
		whole := scroll.Block(func(width int) (lines []string) {
			for _, section := range t.runs.inFull(run) {
				lines = append(lines, allLines(section, width)...)
			}
			return lines
		})
		return &fold{unfolded: &t.unfolded, short: t.runs.inShort(run, t.look.Accent.Of("$ "), last), whole: whole}
	}))
}

// addStreams puts the replies that are being written last, the oldest first.
func (t *Transcript) addStreams() {
	writers := slices.DeleteFunc(slices.Clone(t.roles), func(r *Role) bool { return r.live.Text == "" && r.live.Reasoning == "" })
	slices.SortStableFunc(writers, func(a, b *Role) int { return a.live.FirstToken.Compare(b.live.FirstToken) })
	before := t.streaming
	t.streaming = map[string]*replySection{}
	for _, role := range writers {
		reply := before[role.liveStep]
		if reply == nil {
			reply = t.newReply()
		}
		t.streaming[role.liveStep] = reply
		reply.set(role.live.Text, role.live.Reasoning)
		t.introduce(speaker{role: role.Role.Name, step: role.liveStep, round: t.roundAt(role.liveStep, t.state.Seq+1)}, engine.ReplyEntry)
		t.addReply(reply)
	}
}

// roundAt is 0 outside a talk of a set length, and for an earlier job.
func (t *Transcript) roundAt(step string, moment int) int {
	if rounds, closer := t.state.Team.RoundsOf(t.state.Team.Step(step)); rounds > 0 && moment > t.state.Job.ID {
		return t.state.RoundOf(closer, moment)
	}
	return 0
}

// introduce names whoever takes the floor. teamtui's own words to the whole team need no name.
func (t *Transcript) introduce(who speaker, kind engine.EntryKind) {
	isNew := who != t.speaker
	t.separate(kind, isNew)
	if t.speaker = who; isNew && who != (speaker{}) {
		t.divide(func() string { return t.nameOf(who) })
	}
}

func (t *Transcript) nameOf(who speaker) string {
	name, ink := cmp.Or(TitleOf(t.state.Team, who.role), who.role), paint.Bold
	if i := slices.IndexFunc(t.roles, func(role *Role) bool { return role.Role.Name == who.role }); i >= 0 {
		ink += t.roles[i].ink
	}
	name, step := ink.Of(visible.Line(name)), nameOfStep(t.state.Team, who.step)
	if who.round > 0 {
		step = locale.F("round %d", who.round)
	}
	switch {
	case who.isHuman:
		return paint.Join(" → ", (paint.Bold + t.look.Accent).Of(locale.T("You")), name)
	case name == "":
		return paint.Bold.Of(step)
	}
	return paint.Join(" ", name, t.look.Muted.Of(step))
}

// Label is the pane's tab.
func (t *Transcript) Label() string { return paint.Bold.Of(locale.T("Transcript")) }

// Draw shows the end, or where it is scrolled to, under the names of those at work.
func (t *Transcript) Draw(width, height int) paint.Box {
	box := window(t.look, &t.view, width, height)
	var atWork []string
	for _, role := range t.roles {
		if mark, ink := Mark(t.look, role.Status); role.Status == engine.StatusWorking || role.Status == engine.StatusStopped {
			atWork = append(atWork, role.ink.Of(visible.Line(role.title))+" "+ink.Of(mark+" "+role.doing()))
		}
	}
	box.Title = t.Label()
	box.Status = t.look.Cut(paint.Join("  ", atWork...), width-t.look.Width(box.Title)-3)
	return box
}
