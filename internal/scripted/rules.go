package scripted

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Rule is a demand that some provider makes of chat requests, beyond DeepSeek's.
type Rule int

// The rules, each with a provider that has it.
const (
	// Signatures signs the first call of each reply and wants the signature back (Gemini).
	Signatures Rule = iota
	// KnownFields refuses fields outside plain chat completions (Gemini).
	KnownFields
	// NoTemperature refuses any temperature (Anthropic, Moonshot).
	NoTemperature
	// NoMaxTokens wants max_completion_tokens (OpenAI).
	NoMaxTokens
	// NoReasoningWithTools takes tools only with the effort "none" (OpenAI).
	NoReasoningWithTools
	// Alternation refuses two user messages in a row (chat templates).
	Alternation
	// ChatOnly has no other API (most gateways).
	ChatOnly
)

const (
	signaturePrefix = "signed-"
	skipSignature   = "skip_thought_signature_validator"
)

var knownFields = strings.Fields("model messages tools tool_choice stream stream_options max_tokens max_completion_tokens reasoning_effort temperature")

// Enforce adds rules for the requests that follow.
func (s *Server) Enforce(rules ...Rule) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rules = append(s.rules, rules...)
}

func (s *Server) enforces(rule Rule) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Contains(s.rules, rule)
}

func (s *Server) checkRules(r chatRequest, body []byte) error {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(body, &fields); err != nil {
		return err
	}
	for name := range fields {
		switch {
		case s.enforces(KnownFields) && !slices.Contains(knownFields, name):
			return fmt.Errorf("unknown name %q: cannot find field", name)
		case s.enforces(NoTemperature) && name == "temperature":
			return errors.New("`temperature` is fixed for this model")
		case s.enforces(NoMaxTokens) && name == "max_tokens":
			return errors.New("'max_tokens' is not supported with this model: use 'max_completion_tokens'")
		case s.enforces(NoReasoningWithTools) && name == "tools" && r.ReasoningEffort != "none":
			return errors.New("refused: Function tools with reasoning_effort need /v1/responses, or the effort 'none'")
		}
	}
	for i, m := range r.Messages {
		switch {
		case s.enforces(Alternation) && i > 0 && m.Role == "user" && r.Messages[i-1].Role == "user":
			return errors.New("conversation roles must alternate")
		case s.enforces(Signatures) && len(m.ToolCalls) > 0 && !m.ToolCalls[0].signed():
			return fmt.Errorf("messages[%d]: the function call is missing a thought_signature", i)
		}
	}
	return nil
}

func (c chatCall) signed() bool {
	signature := c.Extra.Google.Signature
	return signature == skipSignature || signature == signaturePrefix+c.ID
}
