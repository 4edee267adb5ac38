package model

// OverflowError means that a request does not fit the model's window. The caller shortens it and asks again.
type OverflowError struct {
	// Window is the size in tokens that the provider named or showed, or 0.
	Window int
	// Text says what happened and what to do.
	Text string
}

func (e *OverflowError) Error() string { return e.Text }

// messageOverhead is the tokens that frame a message, a call or a tool.
const messageOverhead = 8

// EstimateTokens returns a request's size, somewhat above what common tokenizers count.
func EstimateTokens(r Request) int {
	total := 0
	for _, m := range r.Messages {
		total += messageOverhead + tokensIn(m.Content) + tokensIn(m.Reasoning)
		for _, call := range m.ToolCalls {
			total += messageOverhead + tokensIn(call.Name) + tokensIn(call.Arguments)
		}
	}
	for _, tool := range r.Tools {
		total += messageOverhead + tokensIn(tool.Name) + tokensIn(tool.Description) + tokensIn(string(tool.Parameters))
	}
	return total
}

// tokensIn counts three bytes to a token, which is one token for a Chinese character.
func tokensIn(text string) int { return (len(text) + 2) / 3 }
