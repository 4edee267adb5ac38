package engine

import (
	"slices"

	"teamtui/agents/brief"
	"teamtui/agents/notice"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/internal/phrase"
)

// A reply with faulty blocks goes back this often. One that only lacks something goes back once.
const maxSentBack = 2

// Form is how far a reply is what its step expects.
type Form struct {
	IsWork  bool     // and not just a question or an answer
	Missing []string // for the role
}

// judge sends a finished reply back to its role, or on to a gate. stalled says how it stops short, if it still does.
func (st *Stepper) judge(step team.Step, draft record.Handoff, problems []string, text string, stalled notice.Notice) {
	if anyHook(step, func(h *Hooks) bool { return h.Judge != nil && h.Judge(st, step, draft, problems) }) {
		return
	}
	p, form, isFaulty := st.Steps[step.Name], st.formOf(step, draft), len(problems) > 0
	isMakingHeadway := st.Roles[step.Role].Cut && len(draft.Changes) > len(p.Draft.Changes)
	if form.IsWork {
		draft = st.Completed(step, draft)
	} else if isFaulty || p.Draft.Prose != "" {
		draft.Prose = text
	}
	st.SetDraft(step, draft, "")
	switch {
	case isFaulty && (p.SentBack < maxSentBack || isMakingHeadway):
		st.sendBack(step, problems, forFaults)
	case isFaulty:
		st.offerImperfect(step, slices.Concat(problems, form.Missing), true)
	case stalled.IsZero() && st.answersJob(step, draft, form):
		st.endWithAnswer(step)
	case !form.IsWork && p.AnswerOnly && len(p.Reruns) > 0: // a route led here while it answered
		st.Emit(Drafted{Step: step.Name})
		st.Emit(PhaseEntered{Step: step.Name, Phase: Idle})
	case !form.IsWork && p.AnswerOnly:
		st.Emit(StepDropped{Step: step.Name})
	case !form.IsWork:
		st.Offer(step, Gate{Kind: QuestionGate, Notice: stalled})
	case len(form.Missing) == 0 && !stalled.IsZero():
		st.offerWork(step, Gate{Kind: HandoffGate, Held: true, Notice: stalled})
	case len(form.Missing) == 0:
		mayBeAnAnswer := st.isAnswering(step) && len(step.Headings) == 0
		st.offerWork(step, Gate{Kind: HandoffGate, Held: mayBeAnAnswer && draft.Saves != ""})
	case !p.Reminded:
		st.sendBack(step, form.Missing, forOmissions)
	default: // work without a check may go on, since acceptance shows that it has none
		st.offerImperfect(step, form.Missing, len(step.Headings) > 0)
	}
}

// Completed adds what a draft needs and its author does not give.
func (s *State) Completed(step team.Step, draft record.Handoff) record.Handoff {
	for h := range hooksOf(step) {
		if h.Complete != nil {
			h.Complete(s, step, &draft)
		}
	}
	// An answer to the human must not take the place of a saved document.
	if sections := s.Team.Sections(step, draft.Prose); !s.isAnswering(step) || len(sections) >= len(step.NeededHeadings(s.Job.isBugFix(), sections)) {
		draft.Saves = step.Saves
	}
	return draft
}

func (st *Stepper) sendBack(step team.Step, problems []string, why SendingBack) {
	st.Notify(step, notice.Join("\n", sentBack.With(), notice.Plain(phrase.Bullets(problems))))
	st.PromptAgain(step, brief.SentBack(step, problems, st.Steps[step.Name].Draft.Paths()), why)
}

func (st *Stepper) offerWork(step team.Step, gate Gate) {
	if !anyHook(step, func(h *Hooks) bool { return h.Polish != nil && h.Polish(st, step, gate) }) {
		st.Offer(step, gate)
	}
}

func (st *Stepper) offerImperfect(step team.Step, problems []string, isHeld bool) {
	st.offerWork(step, Gate{Kind: HandoffGate, Held: isHeld, Notice: notice.Join("\n", stillNotRight.With(), notice.Plain(phrase.Bullets(problems)))})
}

func (s *State) formOf(step team.Step, draft record.Handoff) Form {
	isRouted := slices.ContainsFunc(step.Routes, func(route team.Route) bool {
		return route.When != nil && s.Job.Direct == "" && s.fits(route, step, draft)
	})
	isFreeText := len(step.Headings) == 0 && !step.Stages() && draft.Prose != ""
	form := Form{IsWork: draft.Acts() || s.Steps[step.Name].Wrote || isRouted || isFreeText}
	sections := s.Team.Sections(step, draft.Prose)
	for _, heading := range step.NeededHeadings(s.Job.isBugFix(), sections) {
		section, isPresent := sections[heading]
		form.IsWork = form.IsWork || isPresent
		choices := step.Choices[heading]
		if !isPresent {
			form.Missing = append(form.Missing, brief.MissingHeading(heading))
		} else if step.DecidesBy(heading) && len(choices) > 0 && reply.Choice(section, s.Team.Terms(choices)) == "" {
			form.Missing = append(form.Missing, brief.MissingChoice(heading, choices))
		}
	}
	for h := range hooksOf(step) {
		if h.Form != nil {
			h.Form(s, step, draft, &form)
		}
	}
	if s.Job.Direct != "" {
		form.Missing = nil
	}
	return form
}
