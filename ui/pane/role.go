package pane

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/agents/team"
	"teamtui/agents/wording"
	"teamtui/internal/locale"
	"teamtui/internal/phrase"
	"teamtui/internal/visible"
	"teamtui/ui/paint"
)

// bytesPerToken estimates the speed of a stream, since servers count tokens only at its end.
const bytesPerToken = 4

// Role is the pane of one role: what it was told, what it said, and what it is saying.
type Role struct {
	Role   team.Role
	Task   *team.Task // if it is a copy that does one
	Status engine.Status
	Model  string // where it is not the one in the header
	Spoke  int    // orders the roles by their latest entry; 0 if it has none

	feed
	title    string
	index    int  // in the team, which gives it its colour
	number   int  // 0 for a task
	reflects bool // and does nothing else
	ink      paint.Ink
	turns    turns

	state     *engine.State
	steps     []team.Step
	seen      int // entries of the state
	seenRuns  int
	talk      *engine.Conversation
	live      app.Live
	liveStep  string
	streaming *replySection
}

// reset forgets what was drawn, so that the next sync uses the current theme.
func (r *Role) reset() {
	r.clear()
	r.turns, r.ink = turns{starts: map[string]int{}, rounds: map[string]int{}}, r.look.Role(r.index)
	r.seen, r.seenRuns, r.Spoke, r.streaming, r.state = 0, 0, 0, nil, nil
	if r.Task != nil {
		r.addNotice(wording.Reply(r.Task.Text))
	}
}

func (r *Role) takeIn(state *engine.State) {
	if r.state == nil || r.state.Team != state.Team {
		r.steps = slices.DeleteFunc(slices.Clone(state.Team.Steps), func(step team.Step) bool { return step.Role != r.Role.Name })
	}
	r.state, r.Status, r.talk = state, state.RoleStatus(r.Role.Name), state.Roles[r.Role.Name]
	if slices.ContainsFunc(engine.View[record.Table](state).Thinking, func(seat record.Seat) bool { return seat.Role == r.Role.Name }) {
		r.Status = engine.StatusWorking
	}
	for ; r.seen < len(state.Entries); r.seen++ {
		entry := state.Entries[r.seen]
		r.addCommandsUpTo(entry.ID)
		switch {
		case r.Task != nil && entry.ID <= state.Job.ID+1: // the request, and jobs before it, which may have had a task of this name
		case entry.Role == "" && state.Team.Step(entry.Step).Kind == team.World:
		case entry.Role == r.Role.Name:
			r.Spoke = r.seen + 1
			r.take(entry)
		case entry.Role == "", r.Task != nil && entry.Kind == engine.HumanEntry && entry.Step == r.Task.Of:
			r.take(entry)
		}
	}
	r.addCommandsUpTo(state.Seq)
}

func (r *Role) take(entry engine.Entry) {
	if isReply(entry) && r.streaming != nil {
		r.finish(r.streaming, entry)
		r.streaming = nil
		return
	}
	r.introduce(entry)
	r.add(entry)
}

// addCommandsUpTo lists the role's own commands among its other tool calls. The run pane has their output.
func (r *Role) addCommandsUpTo(seq int) {
	for runs := r.state.Runs; r.seenRuns < len(runs) && runs[r.seenRuns].ID <= seq; r.seenRuns++ {
		run := runs[r.seenRuns]
		isOfThisJob := r.Task == nil || run.ID > r.state.Job.ID
		if run.Kind == record.ToolRun && isOfThisJob && r.state.Team.Step(run.Step).Role == r.Role.Name {
			prompt := "$ "
			if run.IsLook() {
				prompt = ">>> "
			}
			r.take(engine.Entry{ID: run.ID, Kind: engine.ToolEntry, Step: run.Step, Text: prompt + phrase.Clip(inOneLine(run), readingWidth)})
		}
	}
}

// sync takes in the new entries, and what has streamed.
func (r *Role) sync(session app.View, state *engine.State) {
	if state != r.state {
		r.takeIn(state)
	}
	r.live = app.Live{}
	for _, step := range r.steps {
		if live, streams := session.Live(state, step.Name); streams {
			if r.live, r.liveStep = live, step.Name; r.streaming == nil && (live.Text != "" || live.Reasoning != "") {
				r.introduce(engine.Entry{ID: state.Seq + 1, Kind: engine.ReplyEntry, Step: step.Name})
				r.streaming = r.newReply()
				r.addReply(r.streaming)
			}
			break
		}
	}
	if r.streaming != nil {
		r.streaming.set(r.live.Text, r.live.Reasoning)
		if !r.Streams() {
			r.streaming = nil
		}
	}
}

// Streams reports whether the role waits for its model.
func (r *Role) Streams() bool { return !r.live.Started.IsZero() }

// Active reports whether the role works or needs the human, or the human is reading back in its pane.
// A task that waits does not count, since all of them may wait at once.
func (r *Role) Active() bool {
	return r.Status == engine.StatusWorking || r.Status == engine.StatusWaiting && r.Task == nil || r.Status == engine.StatusStopped || r.view.Scrolled()
}

// Answered reports whether the latest thing said in the session is the role's answer to a message.
func (r *Role) Answered() bool {
	progress := r.state.Steps[r.turns.step]
	return r.Spoke == r.seen && progress != nil && progress.AnswerOnly
}

// Votes reports whether the role has a say among candidates.
func (r *Role) Votes() bool {
	return slices.ContainsFunc(r.steps, func(step team.Step) bool { return step.Votes != "" })
}

// ShowTask scrolls to one of several tasks that the role has done.
func (r *Role) ShowTask(step string) {
	if start, began := r.turns.starts[step]; began {
		r.view.ScrollTo(start)
	}
}

// taskInHand names the one of its tasks that the role is at, if it does several.
func (r *Role) taskInHand() string {
	for _, step := range r.steps {
		if step.Task != nil && r.Task == nil && r.state.Steps[step.Name].Phase != engine.Idle {
			return visible.Line(step.Task.ID)
		}
	}
	return ""
}

// Label is the role's number, a name and its mark.
func (r *Role) Label(name string) string {
	mark, ink := Mark(r.look, r.Status)
	number := ""
	if r.number > 0 {
		number = strconv.Itoa(r.number)
	}
	return label(r.look, number, paint.Bold+r.ink, visible.Line(name), mark, ink)
}

// Draw shows the end of the history, or where it is scrolled to.
func (r *Role) Draw(width, height int) paint.Box {
	box := window(r.look, &r.view, width, height)
	_, ink := Mark(r.look, r.Status)
	box.Title = paint.Join(" ", strings.TrimSpace(r.Label(r.title)), ink.Of(paint.Join(" ", r.taskInHand(), r.doing())))
	figures := r.figures()
	for len(figures) > 0 {
		if box.Status = r.look.Muted.Of(paint.Join(" · ", figures...)); r.look.Width(box.Title+box.Status)+3 <= width {
			break
		}
		figures = figures[:len(figures)-1]
	}
	if r.Task != nil {
		box.Keys = r.look.Muted.Of(visible.Line(strings.Join(r.Task.Files, " ")))
	}
	if len(box.Lines) == 0 {
		box.Lines = r.look.Muted.Wrap(locale.T(r.Role.Goal), width)
	}
	return box
}

func (r *Role) doing() string {
	switch {
	case r.live.Waiting != "":
		return visible.Line(locale.Stored(r.live.Waiting))
	case r.live.Text != "":
		return locale.T("writing")
	case r.Streams():
		return locale.T("thinking")
	case r.Status == engine.StatusDone || r.Status == engine.StatusIdle:
		return ""
	}
	return describeStatus(r.Status)
}

// figures lists model, speed, tokens, cost and time, the most telling first.
func (r *Role) figures() []string {
	var figures []string
	if r.Model != "" {
		figures = append(figures, visible.Line(r.Model))
	}
	if streamed := time.Since(r.live.FirstToken); !r.live.FirstToken.IsZero() && streamed > time.Second/2 {
		tokens := float64(len(r.live.Text)+len(r.live.Reasoning)) / bytesPerToken
		figures = append(figures, fmt.Sprintf("~%.0f tok/s", tokens/streamed.Seconds()))
	}
	if tokens := r.talk.Usage.Input + r.talk.Usage.Output; tokens > 0 {
		figures = append(figures, paint.Tokens(tokens))
	}
	if r.talk.Usage.Priced {
		figures = append(figures, paint.Cost(r.talk.Usage.Cost))
	}
	elapsed := r.talk.Elapsed
	if r.Streams() {
		elapsed += time.Since(r.live.Started)
	}
	if elapsed >= time.Second {
		figures = append(figures, elapsed.Truncate(time.Second).String())
	}
	return figures
}
