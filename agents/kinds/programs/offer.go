package programs

import (
	"slices"

	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/agents/team"
	"teamtui/agents/tool"
	"teamtui/exec/launch"
	"teamtui/exec/patch"
	"teamtui/exec/steps"
	"teamtui/internal/lazy"
)

// Any change to a role's tools makes its prompt cache miss. So a session keeps the tool once it has
// had it, and a role that is at work before there is any code gets it only for a good reason.
type state struct {
	IsNeeded bool // a request speaks of such a program, or one has crashed
	IsBuilt  bool // the work on one has been handed on
	InJob    int  // the last that had to do with one
}

// maxFiles of a handoff are looked at, since that is done again whenever a session opens.
const maxFiles = 64

var speaksOfProgram = lazy.Regexp(`(?i)\b(?:games?|n?curses|tui|gui|repl|interactive|pygame|tkinter|desktop app|snake|tetris)\b|游戏|贪吃蛇|俄罗斯方块|交互式|图形界面|终端界面|桌面应用`)

func observe(s *engine.State, event engine.Event) {
	switch e := event.(type) {
	case engine.JobStarted:
		own := engine.Part[state](s)
		own.IsNeeded = own.IsNeeded || speaksOfProgram().MatchString(e.Request)
	case engine.HandedOn:
		own, changes := engine.Part[state](s), s.Steps[e.Step].Draft.Changes
		if s.Team.Step(e.Step).Kind == team.Checks {
			changes = engine.View[record.UnderReview](s)
		}
		isInteractive := func(change patch.Change) bool { return launch.IsInteractive(change.Path, change.After) }
		// In an existing project, the code that reads keys may lie in a file that has not changed.
		mayHide := s.Job.Overview != nil && s.Job.Overview.Files > 0 && !s.Job.Overview.Pages
		isStarted := (own.IsNeeded || mayHide) && launch.IsProgram(e.Program)
		if own.InJob != s.Job.ID && (isStarted || slices.ContainsFunc(changes[:min(len(changes), maxFiles)], isInteractive)) {
			own.IsBuilt, own.InJob = true, s.Job.ID
		}
	case engine.RunEnded:
		if e.Outcome.Use.Crashed() && steps.StartsProgram(s.Run(e.Run).Command.Script) {
			engine.Part[state](s).IsNeeded = true
		}
	}
}

// isOffered leaves out a small model.
func isOffered(s *engine.State, step team.Step) bool {
	own := engine.Part[state](s)
	return (own.IsNeeded || own.IsBuilt && !step.Stages()) && !slices.Contains(s.Job.Overview.Terse, team.BaseOf(step.Role))
}

func offerTool(s *engine.State, step team.Step, call *engine.CallModel) {
	if !isOffered(s, step) {
		call.Tools = slices.DeleteFunc(call.Tools, func(name string) bool { return name == tool.UseProgram })
	}
}

func askToTry(st *engine.Stepper, _ engine.History, opening *brief.Opening) {
	step := opening.Step
	if st.Team.Judges(step) && engine.Part[state](st.State).InJob == st.Job.ID && isOffered(st.State, step) && slices.Contains(opening.Role.Tools, tool.UseProgram) {
		opening.Reasons = append(opening.Reasons, brief.TryTheProgram)
	}
}
