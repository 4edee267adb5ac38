package worlds

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/notice"
	"teamtui/agents/record"
	"teamtui/agents/team"
	"teamtui/agents/world"
	"teamtui/agents/world/builtin"
	"teamtui/internal/phrase"
)

// Frame asks a world for its next one. Framed answers it.
type Frame struct {
	engine.Work
	Program team.Program // as the team has it
	Script  string       // as the human has allowed it
	Request world.Request
	HasSeed bool // otherwise the host draws one
}

func begin(st *engine.Stepper, step team.Step, isRerun bool) bool {
	endGame(st, nil)
	text := st.Job.Request
	for _, need := range step.Needs {
		text = phrase.Paragraphs(text, st.LastHandoff(need).Prose)
	}
	for _, entry := range st.EntriesSince(st.Job.ID + 1) {
		if isRerun && entry.Kind == engine.HumanEntry && entry.Step == step.Name && entry.World == nil && entry.Text != st.Job.Request {
			text = phrase.Paragraphs(text, entry.Text) // why the last result was sent back
		}
	}
	st.Emit(began{Step: step.Name, Text: text})
	enter(st, step, playing)
	return true
}

func enter(st *engine.Stepper, step team.Step, phase engine.Phase) {
	st.Emit(engine.PhaseEntered{Step: step.Name, Phase: phase})
}

func nextFrame(s *engine.State, step team.Step) engine.Effect {
	if s.Steps[step.Name].Phase != framing {
		return nil
	}
	g := gameOf(s)
	work := Frame{Work: engine.Work(s.Steps[step.Name].Work), Program: step.World, Script: g.Script, HasSeed: g.Frames > 0 || s.Rules.Seed != nil}
	request := world.Request{
		State: g.State, Seed: g.Seed, Seats: g.names(), Options: step.Options.JSON(), Actions: map[string]json.RawMessage{},
		Human: g.Human, Language: g.Language, Text: g.Text, Whispers: g.Whispers,
	}
	if g.Frames == 0 {
		seats := step.Seats.Names()
		request.Seats, request.Human = append(request.Seats, seats...), cmp.Or(world.SeatNamed(seats, s.Rules.Seat), s.Rules.Seat)
		if s.Rules.Seed != nil { // a second game must not be the first again
			request.Seed = *s.Rules.Seed + int64(engine.Part[state](s).Begun-1)
		}
	}
	for _, t := range g.Turns {
		request.Actions[t.Seat] = t.Move
	}
	files := s.Job.Attached
	if all := engine.Part[state](s); all.FilesOf == s.Job.ID {
		files = all.Files
	}
	for _, file := range files {
		request.Files = append(request.Files, world.File{Path: file.Path, Text: file.Content})
	}
	work.Request = request
	return work
}

// Framed answers Frame: with a frame that has been checked, or with what must be installed first, or with why there is none.
type Framed struct {
	engine.Work
	Request world.Request // as the world got it
	Frame   world.Frame
	Advice  map[string][]string // by seat
	Window  int                 // the smallest among the seats' models, or 0
	Install builtin.Install
	Err     error
}

func (in Framed) Handle(st *engine.Stepper) error {
	step, err := st.Awaiting(in.ID(), framing)
	switch {
	case err != nil:
		return err
	case in.Err != nil:
		failure := worldFailed
		if gameOf(st.State).Frames == 0 && step.World.Name != "" {
			failure = worldRefused
		}
		st.Halt(step, failure.With(notice.Plain(in.Err.Error())))
		return nil
	case in.Install.Script != "":
		offerInstall(st, step, in.Install)
		return nil
	case gameOf(st.State).Frames == 0 && !takeSeats(st, step, in):
		return nil
	}
	result := in.Frame.Result
	in.Frame.Lessons, in.Frame.Result = nil, nil // the pool and the end have them
	st.Emit(framed{Frame: in.Frame, Heard: len(in.Request.Whispers), Advice: in.Advice, Budget: budgetFor(in.Window)})
	if result != nil {
		finish(st, step, result)
		return nil
	}
	enter(st, step, playing)
	if idle := gameOf(st.State).IdleFrames; idle > 0 && idle%world.MaxIdleFrames == 0 {
		st.Halt(step, worldIdles.With(idle))
	}
	return nil
}

func takeSeats(st *engine.Stepper, step team.Step, in Framed) bool {
	names := in.Frame.SeatsAfter(in.Request)
	event := seated{Setting: setting{in.Request.Seed, in.Request.Language, world.SeatNamed(names, in.Request.Human)}}
	if in.Request.Human != "" && event.Setting.Human == "" {
		st.Halt(step, noSuchSeat.With(in.Request.Human, strings.Join(names, ", ")))
		return false
	}
	for i, name := range names {
		event.Seats = append(event.Seats, record.Seat{Name: name, Role: step.Seats.RoleAt(i)})
	}
	st.Emit(event)
	if human := event.Setting.Human; human != "" {
		st.Notify(step, seatTaken.With(human)) // the seed would give the deal away
	} else {
		st.Notify(step, seedUsed.With(in.Request.Seed))
	}
	return true
}

func finish(st *engine.Stepper, step team.Step, result *world.Result) {
	g := gameOf(st.State)
	if g.Human != "" {
		st.Notify(step, seedUsed.With(g.Seed))
	}
	endGame(st, result)
	var scores []string
	for _, name := range g.names() {
		if score, isScored := result.Scores[name]; isScored {
			scores = append(scores, fmt.Sprint(name, " ", strconv.FormatFloat(score, 'g', -1, 64)))
		}
	}
	handoff := record.Handoff{Prose: result.Text}
	if len(result.Parts) == 0 { // a world that deals parts says in its own words who has won
		handoff.Prose = phrase.Paragraphs(result.Text, strings.Join(scores, " · "))
	}
	st.Emit(engine.Drafted{Step: step.Name, Draft: handoff})
	st.Emit(engine.HandedOn{Step: step.Name})
	st.Finish(step)
}

func endGame(st *engine.Stepper, result *world.Result) {
	if gameOf(st.State).isGoingOn() || len(unseenOf(st.State)) > 0 {
		st.Emit(ended{result})
	}
}

// endIfDropped is for a game that the human has left, by accepting the work as it stands.
func endIfDropped(st *engine.Stepper) {
	if g := gameOf(st.State); g.isGoingOn() && (st.Accepted || st.Steps[g.Step].Began == 0) {
		endGame(st, nil)
	}
}

func endInstall(st *engine.Stepper, step team.Step) bool {
	enter(st, step, framing)
	if run := st.LastRunOf(step); run.Outcome == nil || !run.Outcome.Succeeded() {
		st.Halt(step, installFailed.With())
	}
	return true
}

func lendFolder(s *engine.State, work *engine.Execute) {
	if g := gameOf(s); g.Folder != "" && work.Run.Step == g.Step {
		work.Exchange = append(slices.Clip(work.Exchange), g.Folder)
	}
}
