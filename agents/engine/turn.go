package engine

import (
	"slices"
	"strings"
	"time"

	"teamtui/agents/brief"
	"teamtui/agents/model"
	"teamtui/agents/notice"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
)

// Surveyed answers Survey.
type Surveyed struct {
	Work
	Overview Overview
}

func (in Surveyed) Handle(st *Stepper) error {
	if in.ID() != st.Job.ID || st.Job.Overview != nil {
		return ErrStale
	}
	st.Emit(surveyed{in.Overview})
	return nil
}

// Replied answers CallModel. The reply is stored before it is read, so that it is never paid for twice.
type Replied struct {
	Work
	Reply   model.Reply
	Elapsed time.Duration
}

func (in Replied) Handle(st *Stepper) error {
	step, err := st.Awaiting(in.ID(), Calling)
	if err == nil {
		st.Emit(replied{Step: step.Name, Reply: in.Reply, Elapsed: in.Elapsed})
	}
	return err
}

// Equipped answers CallModel with tools that the role should hear of first.
type Equipped struct {
	Work
	Names []string
	Offer string
}

func (in Equipped) Handle(st *Stepper) error {
	step, err := st.Awaiting(in.ID(), Calling)
	if err == nil {
		st.Notify(step, toolsOffered.With(strings.Join(in.Names, ", ")))
		st.Prompt(step, in.Offer)
	}
	return err
}

// CallFailed answers CallModel when the client has given up.
type CallFailed struct {
	Work
	Reason string
}

func (in CallFailed) Handle(st *Stepper) error {
	step, err := st.Awaiting(in.ID(), Calling)
	if err == nil {
		st.stopTurn(step, notice.Plain(in.Reason))
	}
	return err
}

// Staged answers Stage.
type Staged struct {
	Work
	Draft    record.Handoff
	Problems []string // with blocks, addressed to the role
	Unnamed  bool     // the reply has source files that name no path
	Strays   []string // problems with such files that matter beside named ones too
	Answers  []Answer
	Read     map[string]string // contents that the role is being given
	External bool              // staging paused at a call of an MCP tool
	RunCall  string            // the `run` call at which staging paused
	Run      reply.Command     // its command

	Instructions []string // of the folders in which the role has read or changed a file
}

// Handle goes on with the reply's tool calls or, if it has none, judges it.
func (in Staged) Handle(st *Stepper) error {
	step, err := st.Awaiting(in.ID(), Staging)
	if err != nil {
		return err
	}
	for h := range hooksOf(step) {
		if h.Read != nil {
			h.Read(st.State, step, &in)
		}
	}
	message, _ := st.Roles[step.Role].lastReply()
	endsTurn := len(message.ToolCalls) == 0
	var stalled stall
	if endsTurn && len(in.Problems) == 0 {
		stalled = st.stallOf(step, in.Draft, message.Content)
		endsTurn = !st.mayGoOn(step, stalled)
	}
	if endsTurn && !step.Stages() { // what its commands changed ends with its turn
		in.Draft.Changes, in.Draft.Left = nil, nil
	}
	draft, refusals := st.WithoutRefused(step, in.Draft)
	problems := slices.Concat(in.Problems, refusals)
	if len(in.Answers)+len(in.Read) > 0 {
		event := answered{Step: step.Name, Read: in.Read}
		for _, answer := range in.Answers {
			event.Answers = append(event.Answers, st.withPictures(step, answer))
		}
		st.Emit(event)
	}
	if st.instruct(step, in.Instructions, draft, problems, endsTurn) {
		return nil
	}
	if endsTurn {
		if in.Unnamed && len(draft.Changes) == 0 && st.expectsFiles(step) {
			problems = append(problems, brief.NoFileNamed)
		} else if len(draft.Changes) > 0 {
			problems = append(problems, in.Strays...)
		}
		st.judge(step, draft, problems, message.Content, stalled.warning())
		return nil
	}
	st.tellLater(step, problems)
	switch {
	case len(message.ToolCalls) == 0:
		st.goOn(step, draft, stalled)
	case in.RunCall != "":
		st.offerCommand(step, draft, in.RunCall, in.Run)
	case in.External:
		st.SetDraft(step, draft, "")
		st.offerCall(step, Gate{})
	default:
		st.SetDraft(step, draft, "")
		st.Prompt(step, "")
	}
	return nil
}

// expectsFiles is false where code in a reply may be a mere example, and once the role has been told.
func (s *State) expectsFiles(step team.Step) bool {
	p := s.Steps[step.Name]
	return !s.isAnswering(step) && !p.Wrote && p.SentBack == 0
}

func (s *State) isAnswering(step team.Step) bool {
	return s.Steps[step.Name].AnswerOnly || s.Job.Direct != ""
}

// PushedBack says that the provider has told a call to wait.
type PushedBack struct{ Work }

func (in PushedBack) Handle(st *Stepper) error {
	step, err := st.Awaiting(in.ID(), Calling)
	if err != nil {
		return err
	}
	for h := range hooksOf(step) {
		if h.PushedBack != nil {
			h.PushedBack(st, step)
		}
	}
	return nil
}
