package brief

import (
	"slices"

	"teamtui/agents/model"
)

// OutputIsMasked stands for a tool's result that a compaction has taken out.
const OutputIsMasked = "[This output is left out to save room. Make the call again if you need it.]"

// OldOutput lists the long results of tools that are older than those which fill a third of a budget of tokens.
// The latest reply's results are never among them, since the role has yet to see those.
func OldOutput(messages []model.Message, budget int) (indexes []int) {
	room, isLatest := budget/3, true
	for i, message := range slices.Backward(messages) {
		isLatest = isLatest && message.Role != model.Assistant
		if message.Role != model.ToolResult {
			continue
		}
		if room -= tokensOf(message); room < 0 && !isLatest && len(message.Content) > 2*len(OutputIsMasked) {
			indexes = append(indexes, i)
		}
	}
	slices.Reverse(indexes)
	return indexes
}
