package pane

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/agents/team"
	"teamtui/agents/wording"
	"teamtui/exec/terminal"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/markdown"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

// Runs is the pane of commands: the output of all that ran and, below that, those that run now.
// A command that the human works in has the pane to itself, and each server has a tab.
type Runs struct {
	Live     []*record.Run      // those that run, oldest first, but no server that has started
	Running  *record.Run        // the chosen one of Live: by default the human's own, or else the oldest
	Servers  []*record.Run      // those that have started
	Terminal *terminal.Terminal // of the server shown or else of Running; nil unless its command has started
	Focused  bool

	session    app.View
	team       *team.Team
	roles      []*Role
	typing     bool // keys go to the command that tab names
	unconfined bool // the machine cannot keep a command to its copy
	unfolded   bool
	look       *paint.Look
	view       scroll.View
	seen       int   // runs of the state
	pending    []int // indexes of the seen runs that had not ended
	finished   []shownRun
	last       *record.Run
	status     engine.Status // of the last run on today's files, or the worst of its round
	round      []*record.Run // the checks and static tools that ran together
	report     int           // the last handoff that excuse has looked at
	tab        int           // the ID of the chosen server or command, or 0
	reaches    map[int]reach // of runs that go on
	container  string        // its engine, if commands run in one

	gallery *Gallery
	wall    *wall
	live    *liveCell // nil unless a cell runs
	reruns  *reruns   // nil unless checks of cells were the last to end

	up, history int // how far the terminal is scrolled, and how far it could be
}

// NewRuns returns a pane in which nothing has run.
func NewRuns(look *paint.Look, gallery *Gallery) *Runs {
	return &Runs{look: look, gallery: gallery, wall: &wall{}, view: scroll.View{Follows: true}, reaches: map[int]reach{}}
}

// Reset forgets all runs, so that the next Sync takes them in afresh.
func (r *Runs) Reset() {
	fresh := NewRuns(r.look, r.gallery)
	fresh.Focused, fresh.unconfined = r.Focused, r.unconfined
	*r = *fresh
}

// Sync takes in the runs that have started or ended. It returns the sandboxed ones that need a SetReach.
func (r *Runs) Sync(session app.View, state *engine.State, roles []*Role) (started []*record.Run) {
	r.session, r.team, r.roles = session, state.Team, roles
	for ; r.seen < len(state.Runs); r.seen++ {
		r.pending = append(r.pending, r.seen)
		if run := state.Runs[r.seen]; run.Outcome == nil && run.Kind != record.OwnRun {
			started = append(started, run)
		}
	}
	r.Live, r.Servers, r.container = nil, nil, session.SandboxEngine()
	r.pending = slices.DeleteFunc(r.pending, func(i int) bool {
		switch run := state.Runs[i]; {
		case run.Outcome != nil:
			r.dropLive()
			r.add(state.Team, run)
			r.judge(state, run)
			return true
		case run.Serving:
			r.Servers = append(r.Servers, run)
		default:
			r.Live = append(r.Live, run)
		}
		return false
	})
	r.excuse(state)
	r.settleChoice()
	r.followCell(session, state.Team)
	return started
}

func (r *Runs) add(t *team.Team, run *record.Run) {
	previous := r.last
	r.last, r.finished = run, append(r.finished, shownRun{run, len(r.view.Sections)})
	delete(r.reaches, run.ID)
	if run.Command.Cell {
		r.addCell(t, run)
		return
	}
	r.reruns = nil
	if run.Kind == record.ToolRun {
		r.addToolRun(run, previous)
		return
	}
	r.separate()
	if isSideRun(run) {
		r.addSideRun(run)
		return
	}
	r.view.Add(r.inFull(run)...)
}

func (r *Runs) inFull(run *record.Run) []scroll.Section {
	outcome := run.Outcome
	mark, ink := r.markOf(run)
	draw := wrapColoured
	if run.Kind == record.ProgramRun && outcome.Succeeded() {
		draw = unwrapped // the last screen of a game would fall apart
	}
	output := scroll.Lazy(func() scroll.Section {
		if run.Kind.HasOwnReport() || outcome.Use != nil || len(outcome.Lines) == 0 {
			return scroll.NewText(wording.Output(run), markdown.Plain)
		}
		return scroll.NewText(strings.Join(outcome.Lines, "\n"), draw)
	})
	return []scroll.Section{hanging(r.look, r.prompt(run), wording.Command(run), paint.Bold.Verbatim), output, hanging(r.look, ink.Of(mark+" "), summaryOf(run), ink.Wrap)}
}

func (r *Runs) markOf(run *record.Run) (string, paint.Ink) {
	if isSideRun(run) {
		return "•", r.look.Muted
	}
	return Mark(r.look, statusOf(run))
}

func summaryOf(run *record.Run) string {
	outcome := run.Outcome
	summary := locale.Stored(outcome.Summary())
	if p := outcome.Proof; p != nil && outcome.Ending == "" && len(p.Sightings)+len(p.Unproven) == 0 { // as in a review
		summary = locale.F("changed lines that the tests miss: %d", len(p.Gaps))
	}
	if outcome.Ending == "" {
		summary += " · " + outcome.Elapsed.Round(10*time.Millisecond).String()
	}
	switch {
	case outcome.Proof != nil && outcome.Ending == "":
	case isProof(run) && outcome.Ending == "": // its exit status says nothing
		summary = locale.F("tried in %s", outcome.Elapsed.Round(10*time.Millisecond))
	case run.OnOtherFiles():
		summary = copyOf(run) + locale.T(": ") + summary
	case run.Kind == record.FindingRun:
		summary = locale.F("for a finding: %s", summary)
	}
	return paint.Join(" · ", summary, describeChanged(run), describeGrants(outcome.Grants))
}

func describeChanged(run *record.Run) string {
	if len(run.Outcome.Changed) == 0 {
		return ""
	}
	return locale.F("changed %s", listSome(run.Outcome.Changed))
}

// prompt says whose command follows: a role's, in its colour, or else a step's. The human's own needs no name.
func (r *Runs) prompt(run *record.Run) string {
	return paint.Join(" ", r.ownerOf(run), r.look.Accent.Of("$ "))
}

func (r *Runs) ownerOf(run *record.Run) string {
	const longest = 20
	if isProof(run) { // or it would read as one more run of the check
		return r.look.Muted.Of(locale.T("proof"))
	}
	name := r.team.Step(run.Step).Role
	ink := r.look.Muted
	if i := slices.IndexFunc(r.roles, func(role *Role) bool { return role.Role.Name == name }); i >= 0 {
		ink = paint.Bold + r.roles[i].ink
	}
	return ink.Of(r.look.Cut(visible.Line(cmp.Or(TitleOf(r.team, name), locale.Name(run.Step))), longest))
}

func (r *Runs) separate() {
	if len(r.view.Sections) > 0 {
		r.view.Add(scroll.Gap)
	}
}

// unwrapped leaves long lines for the frame to cut.
func unwrapped(text string, _ int) []string {
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

func statusOf(run *record.Run) engine.Status {
	switch {
	case run.Outcome.Succeeded():
		return engine.StatusDone
	case run.Serving && run.Outcome.Ending != "", run.Command.Cell && run.Outcome.Ending == record.Stopped:
		return engine.StatusStopped
	}
	return engine.StatusFailed
}

// judge takes a run that has ended into the pane's mark. Within a round of checks, a pass does not hide a failure.
func (r *Runs) judge(state *engine.State, run *record.Run) {
	// A role that looks around may fail often, and that says nothing about the work.
	if run.OnOtherFiles() || isSideRun(run) || run.Kind == record.ToolRun || run.Kind == record.FormatRun {
		return
	}
	r.status = statusOf(run)
	if !run.Kind.IsOfRound() {
		return
	}
	progress := state.Steps[run.Step]
	r.round = append(slices.DeleteFunc(r.round, func(earlier *record.Run) bool {
		return progress == nil || earlier.ID < progress.Began || earlier.Command.Script == run.Command.Script
	}), run)
	if slices.ContainsFunc(r.round, func(other *record.Run) bool { return statusOf(other) == engine.StatusFailed }) {
		r.status = engine.StatusFailed
	}
}

// excuse takes back the mark of a failed round once its report shows that nothing fails anew.
func (r *Runs) excuse(state *engine.State) {
	if r.status != engine.StatusFailed || len(r.round) == 0 {
		return
	}
	last := r.round[len(r.round)-1]
	report := state.LastHandoff(last.Step)
	if report.ID < last.ID || report.ID == r.report {
		return
	}
	r.report = report.ID
	if report.Result == "" && !slices.ContainsFunc(state.Evidence().Checks, func(check record.CheckResult) bool { return !check.Result.OK() }) {
		r.status = engine.StatusDone
	}
}

// latest is the run that the title speaks of.
func (r *Runs) latest() *record.Run { return cmp.Or(r.Server(), r.Running, r.last) }

// Used reports whether anything has run.
func (r *Runs) Used() bool { return r.latest() != nil }

// Scroll moves through the terminal's history, or through the finished runs.
func (r *Runs) Scroll(lines int) {
	overflows := r.Terminal != nil && r.history > 0 && !r.Focused && !r.view.Scrolled()
	if !r.showsOneTerminal() && !overflows {
		r.view.Scroll(lines)
		return
	}
	r.up = max(min(r.up-max(lines, -r.history), r.history), 0)
}

// Label is the pane's tab.
func (r *Runs) Label() string {
	mark, ink := Mark(r.look, r.status)
	if r.Running != nil {
		mark, ink = Mark(r.look, engine.StatusWorking)
	} else if len(r.Servers) > 0 && r.status != engine.StatusFailed {
		mark, ink = serving, r.look.Success
	}
	return label(r.look, "0", paint.Bold, locale.T("Run"), mark, ink)
}

// Draw shows the terminal or the history, under a title that says how far the command is confined.
func (r *Runs) Draw(width, height int) paint.Box {
	run, name := r.latest(), strings.TrimSpace(r.Label())
	if run == nil {
		return paint.Box{Title: name, Lines: r.look.Muted.Wrap(locale.T("The team's commands run here, each in a copy of your files. Start your own with !command."), width)}
	}
	var box paint.Box
	above, isFolded := r.serverLines(width), height == 0
	if height = max(height-len(above), 0); r.showsOneTerminal() {
		box = r.drawTerminal(run, width, height)
	} else {
		r.wall.rows = height - linesBelowPlot
		box = r.drawAll(width, height)
	}
	if box.Lines = append(above, box.Lines...); box.Cursor != nil {
		box.Cursor.Y += len(above)
	}
	box.Title, box.Keys = name+" "+r.confinement(run), r.exceptions(run) // the title has no room left in a narrow pane
	isProofOver := isProof(run) && run.Outcome != nil                    // the title's mark is then that of the checks, on today's files
	if where := copyOf(run); where != "" && !isProofOver && r.look.Width(box.Title+where)+3 <= width {
		box.Title += r.look.Muted.Of(" · " + where)
	}
	if r.live != nil && r.live.run == run.ID {
		box.Status = r.look.Accent.Of(r.live.status())
	} else if isFolded && len(r.Servers) > 0 {
		box.Status = r.look.Success.Of(tabOf(r.Servers[0]))
	} else if others := len(r.Live) - 1; others > 0 && r.Server() == nil && r.showsOneTerminal() {
		box.Status = r.look.Muted.Of(locale.F("%d more running", others))
	} else if run.Outcome == nil && (IsAttended(run) || run.Serving) {
		box.Status = r.look.Muted.Of(r.look.Cut("$ "+visible.Line(run.Display()), width-r.look.Width(box.Title)-3))
	}
	return box
}
