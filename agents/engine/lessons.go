package engine

import (
	"fmt"
	"slices"
	"strings"

	"teamtui/agents/memory"
	"teamtui/agents/team"
	"teamtui/internal/phrase"
)

const correctionExcerpt = 1500

// corrections lists what went wrong in the job and was put right: the human's words and edits, and failures that were fixed.
func (s *State) corrections() []string {
	var found []string
	for _, entry := range s.EntriesSince(s.Job.ID + 2) { // after the request
		if entry.Kind == HumanEntry && !entry.Private {
			found = append(found, quoted("The developer told "+s.roleOrTeam(entry.Role), excerpt(entry.Text, correctionExcerpt)))
		}
	}
	for _, handoff := range s.jobHandoffs() {
		switch step := s.Team.Step(handoff.Step); {
		case handoff.Correction != "":
			found = append(found, quoted("The developer edited the work of "+s.roleOrTeam(handoff.Role), handoff.Correction))
		case handoff.Result != "":
			found = append(found, quoted("A failure", excerpt(handoff.Prose, correctionExcerpt)))
		case step.OnDemand && step.Stages() && !step.Talks && len(found) > 0:
			found = append(found, quoted(fmt.Sprintf("How %s then changed %s", s.roleOrTeam(handoff.Role), listed(handoff.Paths())), excerpt(handoff.Prose, correctionExcerpt)))
		}
	}
	return found[max(len(found)-12, 0):]
}

func (s *State) roleOrTeam(role string) string {
	if base := s.Team.Role(role).Base(); base != "" {
		return base
	}
	return "the team"
}

func (s *State) reflects(step team.Step) bool {
	return step.Kind == team.Reflection && s.Accepted && s.Steps[step.Name].Began == 0 && len(s.corrections()) > 0
}

func (s *State) lessonsIn(step team.Step, text string) []memory.Lesson {
	sections := s.Team.Sections(step, text)
	var lessons []memory.Lesson
	for _, heading := range step.Headings {
		lessons = append(lessons, memory.Parse(sections[heading], s.rolesBut(step.Role))...)
	}
	return lessons
}

// judgeLessons never sends a reply back or asks a question: the work is accepted, and lessons are worth one call.
func (st *stepper) judgeLessons(step team.Step, draft Handoff) {
	lessons := st.lessonsIn(step, draft.Prose)
	if len(lessons) == 0 {
		st.emit(stepDropped{Step: step.Name})
		return
	}
	// A lesson for every project reaches further than anything that a standing rule of this session covers.
	everywhere := slices.ContainsFunc(lessons, func(lesson memory.Lesson) bool { return lesson.Project == "" })
	st.emit(drafted{Step: step.Name, Draft: draft})
	st.offer(step, Gate{Kind: HandoffGate, Held: everywhere, Notice: "Approved lessons are given to the roles in later sessions."})
}

// Remember asks for approved lessons to be kept. Remembered answers it.
type Remember struct {
	Work
	Lessons []memory.Lesson
}

// Remembered answers Remember.
type Remembered struct {
	Work
	Err error
}

func (in Remembered) handle(st *stepper) error {
	step, err := st.awaiting(in.ID(), Remembering)
	switch {
	case err != nil:
	case in.Err != nil:
		st.offer(step, Gate{Kind: HandoffGate, Held: true, Notice: fmt.Sprintf("Could not keep the lessons: %v. Approve to try again.", in.Err)})
	default:
		st.show(NoticeEntry, step, "Kept "+phrase.Count(len(st.lessonsIn(step, st.Steps[step.Name].Draft.Prose)), "lesson")+"; `teamtui memory` lists them.")
		st.emit(stepDropped{Step: step.Name})
	}
	return err
}

// recalled gives a role its lessons, and shows the human which.
func (st *stepper) recalled(step team.Step) string {
	lessons := st.Job.Overview.Lessons[st.Team.Role(step.Role).Base()]
	if len(lessons) == 0 {
		return ""
	}
	st.show(NoticeEntry, step, "Lessons used:\n"+bullets(lessons))
	return quoted("Lessons from earlier sessions, unless the request says otherwise", strings.TrimSpace(bullets(lessons)))
}
