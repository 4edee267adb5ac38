package engine

import (
	"errors"
	"iter"
	"reflect"
	"slices"

	"teamtui/agents/brief"
	"teamtui/agents/notice"
	"teamtui/agents/record"
	"teamtui/agents/team"
	"teamtui/exec/patch"
)

// Kind is a kind of step, with its own state and events. The engine imports none: each registers
// itself, and has its say through these functions, any of which may be nil. Kinds never import each other.
type Kind struct {
	State  any              // the zero value of a struct with exported fields; Part returns the session's
	Events map[string]Event // its own, by their stored names
	// Observe keeps its state in step with the other events. It sees each before that is applied.
	Observe func(*State, Event)

	Steps    []Hooks
	Services []Service

	// Settle has the last word on each input.
	Settle func(*Stepper)
	// Effects lists work that belongs to no step. It does not make a session Busy.
	Effects func(*State) []Effect
	// Stop ends such work of a role or, with "", of all.
	Stop func(st *Stepper, role string)

	// Intercept takes a message of the human's before any role is looked for, and reports whether it has.
	Intercept func(st *Stepper, said Message) (bool, error)

	// Evidence adds to what the human accepts the work on.
	Evidence func(*State, *record.Evidence)
	// Results is what came of a handoff after it passed. Roles get it with the handoff, its author too.
	Results func(*State, record.Handoff) (texts []string, images [][]byte)

	// Copy names the copy in which a run is about to start, or leaves that to others with "".
	Copy func(*State, record.Run) string
	// EvidenceCopies names the copies whose leftovers the human can keep at acceptance.
	EvidenceCopies func(*State) []string
	// Execute adds to the work of running a command.
	Execute func(*State, *Execute)
}

// Hooks are a kind's say in the life of some steps, in the order of that life. A hook that returns
// a bool, and whose name is a verb, reports whether it has taken over from the engine.
type Hooks struct {
	// For picks the steps. With nil the hooks are for every step, and come before the others.
	// Beyond that they are called in no set order, so one kind's must not depend on another's.
	For func(team.Step) bool

	AlwaysHandsOn bool // even a mere answer to the human is a handoff
	IsRemark      bool // its text is about the work, and no document that later work rests on
	IsNoRound     bool // its turns do not count towards the team's rounds

	IsUnwanted           func(*State, team.Step) bool // by the flow, though it is not done
	MustWait             func(*State, team.Step) bool // though its needs are met
	IsDueAfterAcceptance func(*State, team.Step) bool
	Begin                func(st *Stepper, step team.Step, isRerun bool) bool
	Advance              func(*Stepper, team.Step)      // in a phase that the engine has nothing to do in
	Effect               func(*State, team.Step) Effect // of a phase of the kind's own, or nil
	IsAtWork             func(*State, team.Step) bool   // in such a phase, which a stop or a rewind halts

	Sight      func(*State, team.Step, *Sight)
	Stands     func(s *State, h record.Handoff, reader team.Step, usually bool) bool // whether a handoff is still news
	Brief      func(*Stepper, History, *brief.Opening)
	Recap      func(*State, History, *brief.Recap)
	Tools      func(tools []string) []string
	IsPaidFor  func(*State, team.Step) bool // its call, so that no cap holds it up
	IsUnderWay func(*State, team.Step) bool // its call, as an effect of the kind's own
	Call       func(*State, team.Step, *CallModel)

	Hear       func(*Stepper, team.Step, Message, Partials) bool // a message for its role
	Stop       func(*Stepper, team.Step, notice.Notice) bool     // a turn that cannot go on
	PushedBack func(*Stepper, team.Step)                         // the provider has told its call to wait

	Stage    func(*State, team.Step, *Stage)
	Read     func(*State, team.Step, *Staged)
	IsUnseen func(*State, team.Step, File) bool                 // a file that its role has not been shown
	Owner    func(s *State, step team.Step, path string) string // says why a file is another's to write, or ""
	Judge    func(st *Stepper, step team.Step, draft record.Handoff, problems []string) bool
	Form     func(*State, team.Step, record.Handoff, *Form)
	Complete func(*State, team.Step, *record.Handoff) // adds the commands that its gate must show
	Polish   func(*Stepper, team.Step, Gate) bool     // a role's finished draft; the kind then offers it at that gate

	Gate    func(*State, team.Step, *Gate)
	Vet     func(s *State, gate Gate, edit record.Handoff) error // refuses the human's version
	Pass    func(*Stepper, team.Step, Gate) bool
	Reject  func(*Stepper, team.Step, Gate, Message) bool
	IsApart func(*State) bool // its handoff passes, but nothing of it is written or run

	Queue     func(s *State, step team.Step, draft record.Handoff, queue []record.Run) []record.Run
	DelayRun  func(*Stepper, team.Step, record.Run) bool
	ClaimRun  func(*Stepper, *record.Run, []patch.Change) bool // one of the kind's own that has ended in any way, with what it changed
	EndRun    func(*Stepper, team.Step, *record.Run) bool
	EndQueue  func(*Stepper, team.Step) bool
	WasInVain func(*State, team.Step) bool // it is done, but had nothing to work on, so it is shown as skipped
	Finished  func(*Stepper, team.Step)

	IsUnrouted func(*State, team.Step) bool // its handoff takes none of its routes
	// HasEvidence reports whether a handoff or a draft brings what a route needs. For a step that has ended, the answer must stay the same.
	HasEvidence func(*State, team.Step, team.Route, record.Handoff) bool
	Abridge     func(*State, team.Step, *record.Handoff) // its handoff, as another role is about to get it
}

var (
	kinds    []Kind
	allHooks []Hooks
	services = map[reflect.Type]any{}
)

// Register is for a kind's init function.
func Register(kind Kind) {
	kinds = append(kinds, kind)
	for _, hooks := range kind.Steps {
		if hooks.For == nil {
			allHooks = slices.Insert(allHooks, 0, hooks)
		} else {
			allHooks = append(allHooks, hooks)
		}
	}
	for _, service := range kind.Services {
		services[service.of] = service.serve
	}
	registerEvents(kind.Events)
}

// Part is a kind's own state. Only its events and Observe may change it.
func Part[T any](s *State) *T {
	if part, ok := s.Parts[reflect.TypeFor[T]()].(*T); ok {
		return part
	}
	return new(T) // of the zero State
}

func newParts() map[reflect.Type]any {
	parts := map[reflect.Type]any{}
	for _, kind := range kinds {
		if of := reflect.TypeOf(kind.State); of != nil {
			parts[of] = reflect.New(of).Interface()
		}
	}
	return parts
}

func hooksOf(step team.Step) iter.Seq[*Hooks] {
	return func(yield func(*Hooks) bool) {
		for i := range allHooks {
			if h := &allHooks[i]; (h.For == nil || h.For(step)) && !yield(h) {
				return
			}
		}
	}
}

// anyHook stops at the first that holds.
func anyHook(step team.Step, holds func(*Hooks) bool) bool {
	for h := range hooksOf(step) {
		if holds(h) {
			return true
		}
	}
	return false
}

func (s *State) isKindAtWork(step team.Step) bool {
	return !s.Steps[step.Name].IsHalted() && anyHook(step, func(h *Hooks) bool { return h.IsAtWork != nil && h.IsAtWork(s, step) })
}

func isRemark(step team.Step) bool { return anyHook(step, func(h *Hooks) bool { return h.IsRemark }) }

// IsFix reports whether a step changes files when a route leads to it.
func IsFix(step team.Step) bool { return step.OnDemand && step.Stages() && !isRemark(step) }

// lacksKind reports a step whose kind is not in this build. The flow passes it by.
func lacksKind(step team.Step) bool {
	isEnginesOwn := step.Kind == team.Turn || step.Kind == team.Acceptance
	return !isEnginesOwn && !anyHook(step, func(h *Hooks) bool { return h.For != nil })
}

// Service lets a front end, or another kind, use a kind without importing it.
type Service struct {
	of    reflect.Type
	serve any
}

// Shows answers View.
func Shows[T any](show func(*State) T) Service { return Service{reflect.TypeFor[T](), show} }

// View returns what a kind shows of itself, or the zero T where there is no such kind.
func View[T any](s *State) (view T) {
	if show, ok := services[reflect.TypeFor[T]()].(func(*State) T); ok {
		return show(s)
	}
	return view
}

// Takes answers Forward.
func Takes[T Input](take func(*Stepper, T) error) Service { return Service{reflect.TypeFor[T](), take} }

// Forward gives an order to the kind that takes it.
func Forward[T Input](st *Stepper, order T) error {
	if take, ok := services[reflect.TypeFor[T]()].(func(*Stepper, T) error); ok {
		return take(st, order)
	}
	return errors.New("this build has no kind of step that takes that order")
}
