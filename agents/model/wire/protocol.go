// Package wire is what the client and the wire protocols share. A protocol writes a request and reads
// the stream that answers it. Retries, time limits, prices and putting a reply together are the client's.
package wire

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"teamtui/agents/model"
)

// A Protocol is one API, in the form that a server takes for one model. It is an immutable value.
type Protocol interface {
	// Wanted reports whether the model needs this API, by its preset or by the words with which
	// the server refused another API. Those are "" before the first request.
	Wanted(refusal string) bool
	// Open sends a request.
	Open(context.Context, Server, Request) (Stream, error)
	// Adapt returns the protocol without the part of the request that the words refuse, and whether that is a change.
	Adapt(refusal string, r Request) (Protocol, bool)
}

// A Stream is one reply as it arrives.
type Stream interface {
	// Next returns io.EOF at the end of the stream, and a *Refusal for an error that the server sent.
	Next() (Piece, error)
	// Finish returns what the pieces did not hold, or an error if the server ended the reply as failed.
	Finish() (Ending, error)
	Close() error
}

// A Piece extends a reply.
type Piece struct {
	Text, Reasoning string
	Calls           []CallPiece
	// Kept counts the bytes that the stream put aside for its Ending, since they add to the reply's size.
	Kept int
	// Finished says that the reply has come to its end. Usage may still follow.
	Finished bool
}

// A CallPiece is a fragment of a tool call. With no Index it belongs to the last call.
type CallPiece struct {
	Index *int
	model.ToolCall
}

// An Ending is what is known of a reply once it is over.
type Ending struct {
	// Message has only what the protocol wants back with the reply, such as signed reasoning.
	Message model.Message
	// Cut says that a limit ended the reply early.
	Cut bool
	// Usage is nil if the server gave none.
	Usage *Usage
}

// Usage is a server's count of tokens. Input includes Cached and Written, which went into the cache.
type Usage struct {
	Input, Cached, Written, Output int
	// Cost is a number of dollars at gateways, and has other shapes elsewhere.
	Cost any
}

// A Request is a conversation, with the settings that every protocol sends.
type Request struct {
	model.Request
	// Origin names the server, as in model.Message.
	Origin string
	// Limit bounds the output. Neither it nor the Effort is sent unless it is set.
	Limit int
	// NoTools and NoImages say that the model takes none.
	NoTools, NoImages bool
	// ImagesInResults says that the API takes images in the result of a call. Otherwise they follow the results, as the user's.
	ImagesInResults bool
	// Withheld holds the Fingerprint of each tool result to leave out, beside those that earlier replies name.
	Withheld []string
	// Unsigned leaves out all signed reasoning.
	Unsigned bool
}

// AllWithheld returns the Fingerprint of every tool result that this server must not get.
func (r Request) AllWithheld() []string {
	all := slices.Clone(r.Withheld)
	for _, m := range r.Messages {
		if m.Origin == r.Origin {
			all = append(all, m.Withheld...)
		}
	}
	return all
}

// Offered returns the tools to send. Each has a schema, since servers refuse a null one.
func (r Request) Offered() []model.Tool {
	if r.NoTools {
		return nil
	}
	var tools []model.Tool
	for _, tool := range r.Tools {
		if len(tool.Parameters) == 0 {
			tool.Parameters = json.RawMessage(`{"type":"object","properties":{}}`)
		}
		tools = append(tools, tool)
	}
	return tools
}

// Matches reports whether a pattern in lower case occurs in a text of any case. An empty pattern matches nothing.
func Matches(pattern, text string) bool {
	return pattern != "" && regexp.MustCompile("(?s)"+pattern).MatchString(strings.ToLower(text))
}
