// Package lessons is the kind of step that, after acceptance, draws lessons from what had to be
// corrected. Approved lessons are kept, and given to the roles of later sessions.
package lessons

import (
	"slices"

	"teamtui/agents"
	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/memory"
	"teamtui/agents/notice"
	"teamtui/agents/record"
	"teamtui/agents/team"
)

const maxCorrections = 12

// remembering is the phase in which approved lessons are kept.
const remembering engine.Phase = "remembering"

var (
	lessonsUsed     = notice.Define("lessons_used", "Lessons used:")
	lessonsOffered  = notice.Define("lessons_offered", "Approved lessons are given to the roles in later sessions.")
	lessonsKept     = notice.Define("lessons_kept", "Kept %v; `teamtui memory` lists them.")
	lessonsRejected = notice.Define("lessons_rejected", "No lessons were kept.")
	lessonsNotDrawn = notice.Define("lessons_not_drawn", "No lessons were drawn. %v")
	lessonsNotKept  = notice.Define("lessons_not_kept", "Could not keep the lessons: %v. Approve to try again.")
	lessonsNotRead  = notice.Define("lessons_not_read", "The team works without its lessons: %v")
)

func init() {
	engine.Register(engine.Kind{Steps: []engine.Hooks{
		{Brief: recall},
		{
			For:        isReflection,
			IsUnwanted: func(*engine.State, team.Step) bool { return true }, IsDueAfterAcceptance: isDue,
			Sight: seeAll, Brief: giveCorrections, Stop: giveUp, Judge: offerLessons, Gate: neverRoutine, Pass: keep, Reject: discard, Effect: remember,
		},
	}})
	agents.Extend(newExtension)
}

func isReflection(step team.Step) bool { return step.Kind == team.Reflection }

// recall gives a role its lessons with a new job, and shows the human which.
func recall(st *engine.Stepper, _ engine.History, opening *brief.Opening) {
	lessons := st.Job.Overview.Lessons[opening.Role.Base()]
	if opening.IsNewJob && len(lessons) > 0 && !isReflection(opening.Step) {
		opening.Lessons = lessons
		st.Notify(opening.Step, notice.Join("\n", lessonsUsed.With(), notice.List(lessons)))
	}
}

func isDue(s *engine.State, step team.Step) bool {
	return s.Steps[step.Name].Began == 0 && len(corrections(s, s.History(step))) > 0
}

func seeAll(s *engine.State, _ team.Step, sight *engine.Sight) {
	sight.Overhears = true
	for _, step := range s.Team.Steps {
		sight.Allowed = append(sight.Allowed, step.Name)
	}
}

func giveCorrections(st *engine.Stepper, history engine.History, opening *brief.Opening) {
	opening.Overview, opening.Orders = "", brief.InFull
	opening.Reasons = slices.Concat(opening.Reasons, corrections(st.State, history), []string{brief.Roles(st.RolesBut(opening.Role.Name))})
}

// corrections lists what went wrong in the job and was put right: the human's words and edits, and failures that were fixed.
func corrections(s *engine.State, history engine.History) []string {
	var found []string
	for _, entry := range history.Said() {
		if !entry.Private {
			found = append(found, brief.Told(s.Team.Role(entry.Role).Base(), entry.Text))
		}
	}
	setbacks := engine.View[record.Setbacks](s)
	for _, handoff := range history.Handoffs(s.Job.ID) {
		step, role := s.Team.Step(handoff.Step), s.Team.Role(handoff.Role).Base()
		switch {
		case handoff.Correction != "":
			found = append(found, brief.Edited(role, handoff.Correction))
		case setbacks[handoff.ID] != "":
			found = append(found, setbacks[handoff.ID])
		case handoff.Result != "":
			found = append(found, brief.Failure(handoff.Prose))
		case engine.IsFix(step) && len(found) > 0:
			found = append(found, brief.Fix(role, handoff))
		}
	}
	return found[max(len(found)-maxCorrections, 0):]
}

// giveUp ends the turn in place of halting it, since accepted work has nothing to go on with.
func giveUp(st *engine.Stepper, step team.Step, reason notice.Notice) bool {
	if st.Accepted {
		st.Drop(step)
		st.Notify(step, lessonsNotDrawn.With(reason))
	}
	return st.Accepted
}

func lessonsIn(s *engine.State, step team.Step, text string) []memory.Lesson {
	sections := s.Team.Sections(step, text)
	if len(sections) == 0 { // it is never sent back for its heading
		return memory.Parse(text, s.RolesBut(step.Role))
	}
	var lessons []memory.Lesson
	for _, heading := range step.Headings {
		lessons = append(lessons, memory.Parse(sections[heading], s.RolesBut(step.Role))...)
	}
	return lessons
}

// offerLessons never sends a reply back or asks a question: the work is accepted, and lessons are worth one call.
func offerLessons(st *engine.Stepper, step team.Step, draft record.Handoff, _ []string) bool {
	lessons := lessonsIn(st.State, step, draft.Prose)
	if len(lessons) == 0 {
		st.Emit(engine.StepDropped{Step: step.Name})
		return true
	}
	// A lesson for every project reaches further than anything that a standing rule of this session covers.
	everywhere := slices.ContainsFunc(lessons, func(lesson memory.Lesson) bool { return lesson.Project == "" })
	st.Emit(engine.Drafted{Step: step.Name, Draft: draft})
	st.Offer(step, engine.Gate{Kind: engine.HandoffGate, Held: everywhere, Notice: lessonsOffered.With()})
	return true
}

func neverRoutine(_ *engine.State, _ team.Step, gate *engine.Gate) {
	gate.Routine = gate.Routine && gate.Kind != engine.HandoffGate
}

func keep(st *engine.Stepper, step team.Step, _ engine.Gate) bool {
	st.Emit(engine.PhaseEntered{Step: step.Name, Phase: remembering})
	return true
}

func discard(st *engine.Stepper, step team.Step, gate engine.Gate, _ engine.Message) bool {
	if gate.Kind != engine.HandoffGate {
		return false
	}
	st.Emit(engine.StepDropped{Step: step.Name})
	st.Notify(step, lessonsRejected.With())
	return true
}
