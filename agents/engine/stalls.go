package engine

import (
	"strings"

	"teamtui/agents/brief"
	"teamtui/agents/leak"
	"teamtui/agents/notice"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
)

// A role is asked to go on at most this often in a row.
const maxStalls = 2

var (
	stalledEmpty     = notice.Define("stalled_empty", "The reply was empty.")
	stalledAnnounced = notice.Define("stalled_announced", "The reply announced work and stopped.")
	stalledLeaked    = notice.Define("stalled_leaked", "The reply has a tool call in its text, which could not be made.")
	askedToGoOn      = notice.Define("asked_to_go_on", "Asked to go on.")
)

// stall is how a reply without tool calls stops short of ending its turn. The zero one is none.
type stall struct {
	notice notice.Notice
	prompt string
	// mayBeDone: some models end with silence once their tools have done the work.
	mayBeDone bool
}

func (s *State) stallOf(step team.Step, draft record.Handoff, text string) stall {
	switch {
	case strings.TrimSpace(text) == "":
		return stall{stalledEmpty.With(), brief.ReplyWasEmpty, draft.Acts()}
	case leak.IsIn(text, s.toolsOf(step), s.Roles[step.Role].Messages):
		return stall{notice: stalledLeaked.With(), prompt: brief.CallWasText}
	}
	intent := reply.Announced(text)
	if intent == reply.BreaksOff || intent == reply.Promises && !s.mayTellPlans(step, text) {
		return stall{notice: stalledAnnounced.With(), prompt: brief.WorkOnlyAnnounced}
	}
	return stall{}
}

// mayTellPlans reports whether a text is itself what the step makes, so that "I will" in it speaks of a later step.
func (s *State) mayTellPlans(step team.Step, text string) bool {
	hasOnlyWords := len(step.Headings) == 0 && !step.Stages() && len(s.toolsOf(step)) == 0
	return step.Talks || hasOnlyWords || len(s.Team.Sections(step, text)) > 0
}

func (s *State) mayGoOn(step team.Step, why stall) bool {
	stalls := s.Steps[step.Name].Stalls
	return why.prompt != "" && stalls < maxStalls && (stalls == 0 || !why.mayBeDone)
}

// goOn asks a role that has stalled for the rest of its turn.
func (st *Stepper) goOn(step team.Step, draft record.Handoff, why stall) {
	draft.Prose = st.Steps[step.Name].Draft.Prose // like the words beside a tool call, these are not for the next role
	st.SetDraft(step, draft, "")
	st.Notify(step, notice.Join(" ", why.notice, askedToGoOn.With()))
	st.PromptAgain(step, why.prompt, forStalling)
}

// warning is for the gate of a turn that ended with this stall.
func (why stall) warning() notice.Notice {
	if why.mayBeDone {
		return notice.Notice{}
	}
	return why.notice
}
