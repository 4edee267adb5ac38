// Package model holds a conversation with a model as plain data, and estimates its size in tokens.
// It does no I/O: package client sends the requests.
package model

import (
	"cmp"
	"encoding/json"
)

// The roles of a Message.
const (
	System     = "system"
	User       = "user"
	Assistant  = "assistant"
	ToolResult = "tool"
)

// Message is one entry of a conversation. Sessions store it as JSON.
type Message struct {
	Role       string     `json:"role,omitempty"`
	Content    string     `json:"content,omitempty"`
	Reasoning  string     `json:"reasoning,omitempty"`
	ToolCalls  []ToolCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
	// Images are PNG or JPEG files, on a user message or a result. A model that is not known to accept them is told that they are there.
	Images [][]byte `json:"images,omitempty"`

	// Origin is the host that wrote the message. Reasoning and signatures go back to it alone.
	Origin string `json:"origin,omitempty"`
	// Model wrote the message. Signed or sealed reasoning means nothing to another.
	Model string `json:"model,omitempty"`
	// ReasoningField is the field that Reasoning came in, or "" for <think> tags.
	ReasoningField string `json:"reasoning_field,omitempty"`
	// ReasoningDetails are the signed reasoning blocks that gateways want back.
	ReasoningDetails []json.RawMessage `json:"reasoning_details,omitempty"`
	// ReasoningItems, which are encrypted, and Phase are what the Responses API wants back.
	ReasoningItems []json.RawMessage `json:"reasoning_items,omitempty"`
	Phase          string            `json:"phase,omitempty"`
	// Thoughts are the blocks of thinking that the Messages API wants back.
	Thoughts []Thought `json:"thoughts,omitempty"`
	// Unsigned says that the origin refused the signed reasoning of earlier messages, and wrote this one without it.
	Unsigned bool `json:"unsigned,omitempty"`
	// Withheld names earlier tool results that the origin's content filter refused. It does not get them again.
	Withheld []string `json:"withheld,omitempty"`
}

// Thought is a signed block of thinking, or else a Redacted one.
type Thought struct {
	Text      string `json:"text,omitempty"`
	Signature string `json:"signature,omitempty"`
	Redacted  string `json:"redacted,omitempty"`
	// AfterText and AfterCalls count the bytes of Content and the calls that came before it.
	AfterText  int `json:"after_text,omitempty"`
	AfterCalls int `json:"after_calls,omitempty"`
}

// ToolCall is a model's request to use a tool.
type ToolCall struct {
	ID   string `json:"id,omitempty"`
	Name string `json:"name,omitempty"`
	// Arguments is what the model wrote, which may not be valid JSON.
	Arguments string `json:"arguments,omitempty"`
	// ExtraContent holds the call's signature, where the provider gives one.
	ExtraContent json.RawMessage `json:"extra_content,omitempty"`
}

// Tool describes a function that the model may call. Parameters is a JSON schema.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters,omitempty"`
}

// Usage counts the tokens of one reply. Input includes Cached.
type Usage struct {
	Input  int `json:"input,omitempty"`
	Cached int `json:"cached,omitempty"`
	Output int `json:"output,omitempty"`
	// Cost is in US dollars, and means nothing unless Priced is set.
	Cost   float64 `json:"cost,omitempty"`
	Priced bool    `json:"priced,omitempty"`
}

// Request asks for the next message of a conversation.
type Request struct {
	// Role and Step become the X-Teamtui-Role and X-Teamtui-Step headers.
	Role, Step string
	// Seat, in a world, becomes X-Teamtui-Seat.
	Seat string `json:",omitempty"`
	// Task, if the step's work is shared out, becomes X-Teamtui-Task.
	Task string
	// Model is "" for the session's, a plain name at the session's server, or "provider:name".
	Model string
	// Effort bounds the reasoning. "" is the user's setting for every model, or else the server's.
	Effort   string `json:",omitempty"`
	Messages []Message
	Tools    []Tool
}

// Reply is a finished answer.
type Reply struct {
	Message Message `json:"message,omitzero"`
	// Cut says that a limit ended the reply early. It then has no tool calls.
	Cut   bool  `json:"cut,omitempty"`
	Usage Usage `json:"usage,omitzero"`
}

// Progress reports a reply as it streams.
type Progress struct {
	// Text and Reasoning extend what was reported before.
	Text, Reasoning string
	// Restart says to forget what was reported before, ahead of adding this report.
	Restart bool
	// Waiting says why nothing arrives. It is "" once data flows.
	Waiting string
	// PushedBack says that the wait is for a rate limit or an overloaded server.
	PushedBack bool
	// Warning is a doubt about the finished reply, which should stay in view.
	Warning string
	// Unseeing names the model, if the request has new images and it gets none.
	Unseeing string
}

// Plus keeps the price unknown if it is unknown for either part.
func (u Usage) Plus(other Usage) Usage {
	if u == (Usage{}) || other == (Usage{}) {
		return cmp.Or(u, other)
	}
	return Usage{Input: u.Input + other.Input, Cached: u.Cached + other.Cached, Output: u.Output + other.Output, Cost: u.Cost + other.Cost, Priced: u.Priced && other.Priced}
}
