package wire

import (
	"errors"
	"fmt"
	"strings"
)

// ErrFiltered means that the server's content filter stopped the reply.
var ErrFiltered = errors.New("content filter")

// Finish reads the reason that a server gave for ending a reply. A reason that is not known to be
// a good one is a failure, since servers keep adding names for those. "" is a reply that we ended.
func Finish(reason string) (cut bool, err error) {
	kind, _, _ := strings.Cut(strings.ToLower(reason), ":") // Gemini adds its own name after a colon.
	switch strings.TrimSpace(kind) {
	case "", "stop", "stop_sequence", "end", "end_turn", "eos", "eos_token", "normal", "complete", "completed",
		"tool_calls", "tool_call", "tool_use", "function_call":
		return false, nil
	case "length", "model_length", "max_tokens", "model_context_window_exceeded":
		return true, nil
	case "content_filter", "refusal", "sensitive", "safety", "recitation", "prohibited_content", "blocklist", "spii":
		return false, ErrFiltered
	}
	return false, fmt.Errorf("it ended with the finish reason %s", reason)
}
