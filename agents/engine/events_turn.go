package engine

import (
	"maps"
	"slices"
	"time"

	"teamtui/agents/model"
	"teamtui/exec/picture"
)

// SendingBack is why a prompt sends a reply back, if it does.
type SendingBack string

const (
	forFaults    SendingBack = "faults"
	forOmissions SendingBack = "omissions"
	forStalling  SendingBack = "stalling"
	// ForFailure is for work that failed when it ran.
	ForFailure SendingBack = "failure"
)

const maxImagesInPrompt = 4

// prompted adds to a role's conversation and has its model called. It empties the role's inbox.
type prompted struct {
	Step   string      `json:"step"`
	System string      `json:"system,omitempty"`
	Text   string      `json:"text,omitempty"`
	Sent   []int       `json:"sent,omitempty"` // the handoffs that Text gives
	Back   SendingBack `json:"back,omitempty"`

	Pictures []string `json:"pictures,omitempty"` // the IDs of those that go with Text
}

func (e prompted) Apply(s *State) {
	p, c := s.enter(e.Step, Calling), s.conversationOf(e.Step)
	p.Calls, p.Compacted = p.Calls+1, false
	stalls := p.Stalls
	p.Stalls = 0
	switch e.Back {
	case forStalling:
		p.Stalls = stalls + 1
	case forOmissions:
		p.Reminded = true
	case forFaults:
		p.SentBack++
	case ForFailure:
		p.Tries++
	}
	if e.System != "" {
		c.Messages = append(c.Messages, model.Message{Role: model.System, Content: e.System})
	}
	if e.Text != "" {
		c.Messages = append(c.Messages, model.Message{Role: model.User, Content: e.Text, Images: append(s.filesOf(e.Pictures), s.imagesOf(e.Sent)...)})
	}
	if c.Job != s.Job.ID {
		c.Job, c.Briefed = s.Job.ID, nil
	}
	if !slices.Contains(c.Briefed, e.Step) {
		c.Briefed = append(c.Briefed, e.Step)
	}
	c.Inbox, c.Sent = nil, append(c.Sent, e.Sent...)
}

// imagesOf returns the latest images among the results of some of the job's handoffs.
func (s *State) imagesOf(handoffs []int) (images [][]byte) {
	for _, id := range handoffs {
		if id > s.Job.ID {
			_, more := s.resultsOf(s.HandoffsSince(id)[0])
			images = append(images, more...)
		}
	}
	return images[max(len(images)-maxImagesInPrompt, 0):]
}

// compacted replaces the middle of a conversation, between its system prompt and Keep messages at its end.
// Before that, the Masked messages get Mask for their content.
type compacted struct {
	Step   string          `json:"step"`
	Middle []model.Message `json:"middle,omitempty"`
	Keep   int             `json:"keep"`
	Masked []int           `json:"masked,omitempty"`
	Mask   string          `json:"mask,omitempty"`

	Pictures [][]string `json:"pictures,omitempty"` // of Middle, as detachPictures gives them
}

func (e compacted) of(messages []model.Message) []model.Message {
	messages = slices.Clone(messages)
	for _, i := range e.Masked {
		messages[i].Content, messages[i].Images = e.Mask, nil
	}
	return slices.Concat(messages[:1], e.Middle, messages[len(messages)-e.Keep:])
}

func (e compacted) Apply(s *State) {
	c := s.conversationOf(e.Step)
	e.Middle = s.attachPictures(e.Middle, e.Pictures)
	c.Messages = e.of(c.Messages)
	s.enter(e.Step, Calling).Compacted = true
}

type replied struct {
	Step    string        `json:"step"`
	Reply   model.Reply   `json:"reply"`
	Elapsed time.Duration `json:"elapsed,omitempty"`
}

func (e replied) Apply(s *State) {
	s.enter(e.Step, Staging)
	c, message := s.conversationOf(e.Step), e.Reply.Message
	c.Messages, c.Cut = append(c.Messages, message), e.Reply.Cut
	c.Usage, c.Elapsed = c.Usage.Plus(e.Reply.Usage), c.Elapsed+e.Elapsed
	if message.Content != "" || message.Reasoning != "" {
		s.AddEntry(Entry{
			Kind: ReplyEntry, Role: s.Team.Step(e.Step).Role, Step: e.Step, Text: message.Content, Reasoning: message.Reasoning,
		})
	}
}

// Answer is the result of one tool call.
type Answer struct {
	Call  string `json:"call"`
	Text  string `json:"text"`
	Label string `json:"label,omitempty"` // one line for the pane

	Pictures []picture.Picture `json:"pictures,omitempty"`
}

// answered gives a role the results of its tool calls, and notes what it has read.
type answered struct {
	Step    string            `json:"step"`
	Answers []Answer          `json:"answers,omitempty"`
	Read    map[string]string `json:"read,omitempty"`
}

func (e answered) Apply(s *State) {
	c := s.conversationOf(e.Step)
	maps.Copy(c.Read, e.Read)
	for _, answer := range e.Answers {
		result := model.Message{Role: model.ToolResult, ToolCallID: answer.Call, Content: answer.Text}
		for _, p := range answer.Pictures {
			result.Images = append(result.Images, s.fileOf(p.ID))
		}
		c.Messages = append(c.Messages, result)
		if answer.Label != "" {
			s.AddEntry(Entry{Kind: ToolEntry, Role: s.Team.Step(e.Step).Role, Step: e.Step, Text: answer.Label, Pictures: answer.Pictures})
		}
	}
}

func (s *State) conversationOf(step string) *Conversation { return s.Roles[s.Team.Step(step).Role] }

// lastReply returns the role's latest reply, and those of its tool calls that have no result yet.
func (c *Conversation) lastReply() (model.Message, []model.ToolCall) {
	for i, message := range slices.Backward(c.Messages) {
		if message.Role == model.Assistant {
			answers := min(len(c.Messages)-1-i, len(message.ToolCalls))
			return message, message.ToolCalls[answers:]
		}
	}
	return model.Message{}, nil
}
