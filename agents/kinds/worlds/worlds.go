// Package worlds is the kind of step in which a program keeps the rules, and roles or the human take its seats.
//
//	state.go    what is known of a game, and events.go, how that changes
//	frames.go   the world's turn
//	turns.go    the seats' turn, and prompts.go, what each is told
//	gates.go    where the human decides, and talk.go, what they say meanwhile
//	host.go     the work outside the engine
//
// What a seated human may not know stays in this package's state, and reaches no entry, gate or count of usage until the end.
package worlds

import (
	"teamtui/agents"
	"teamtui/agents/engine"
	"teamtui/agents/notice"
	"teamtui/agents/team"
)

// The step's own phases.
const (
	framing engine.Phase = "framing" // the world is making its next frame
	playing engine.Phase = "playing" // the seats are acting on the last
)

var (
	worldRuns      = notice.Define("world_runs", "This command keeps the world's rules. It runs in the sandbox, on a copy of the workspace.")
	worldInstalls  = notice.Define("world_installs", "This world needs an install, once. It runs in the sandbox, and writes only to teamtui's cache.")
	installFailed  = notice.Define("world_install_failed", "The world's install failed. Mend the cause that its output gives, and go on.")
	worldFailed    = notice.Define("world_failed", "The world stopped: %v\nGoing on tries again from its last good frame.")
	worldRefused   = notice.Define("world_refused", "The world could not begin: %v\nMend the cause and go on. A message adds to the request, and can name a mended @file again.")
	worldIdles     = notice.Define("world_idles", "Paused: the world has sent %d frames in a row that ask nobody. It must ask a seat, or give a result.")
	worldHeld      = notice.Define("world_held", "You stopped the world here.")
	noSuchSeat     = notice.Define("no_such_seat", "There is no seat %s; the seats are %s. Resume with another --seat.")
	seedUsed       = notice.Define("seed_used", "The seed is %d; --seed gives this world again.")
	seatTaken      = notice.Define("seat_taken", "You are %s. What the others are told, and what their models cost, shows at the end.")
	secretsFollow  = notice.Define("secrets_follow", "What was hidden from you:")
	answerRefused  = notice.Define("answer_refused", "%s is asked once more: %v")
	defaultPlayed  = notice.Define("default_played", "%s gave no legal move, so the default is played: %v")
	moveRefused    = notice.Define("move_refused", "That cannot be played: %v")
	noInterview    = notice.Define("no_interview", "%s could not be asked: %v")
	poolNotReached = notice.Define("pool_not_reached", "The game goes on without its pool of experience: %v")
)

func init() {
	engine.Register(engine.Kind{
		State: state{}, Observe: observe,
		Events: map[string]engine.Event{
			"world_began": began{}, "world_allowed": allowed{}, "world_seated": seated{}, "world_framed": framed{}, "world_unpaused": unpaused{}, "world_ended": ended{},
			"seat_prompted": prompted{}, "seat_replied": replied{}, "seat_moved": moved{}, "seat_whispered": whispered{},
			"seat_questioned": questioned{}, "seat_answered": answered{}, "world_amended": amended{},
		},
		Steps: []engine.Hooks{{
			For:   func(step team.Step) bool { return step.Kind == team.World },
			Begin: begin, Advance: advance, Effect: nextFrame, IsAtWork: isAtWork, EndQueue: endInstall, Vet: vet, Pass: pass, Reject: reject,
		}},
		Services: []engine.Service{engine.Shows(tableOf), engine.Shows(unseenOf), engine.Takes(playTyped)},
		Effects:  calls, Intercept: hear, Execute: lendFolder, Settle: endIfDropped, Stop: dropQuestions,
	})
	agents.Extend(newExtension)
}

// isAtWork also holds at a move's gate, beside which other seats are asked. A seated human must not learn whether any is.
func isAtWork(s *engine.State, step team.Step) bool {
	g, phase := gameOf(s), s.Steps[step.Name].Phase
	if gate, _ := s.GateOf(step.Name); gate.Seat != "" {
		return g.isHidden() || g.turnWhere(func(t turn) bool { return t.Move == nil && t.Proposed == nil }) != nil
	}
	return phase == framing || phase == playing
}
