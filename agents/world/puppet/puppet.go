// Package puppet has a scripted player answer for every seat, as a model would: over HTTP, from its prompts alone.
// It proves plumbing and costs, and nothing about play.
package puppet

import (
	"encoding/json"
	"strings"

	"teamtui/agents/brief"
	"teamtui/agents/model"
	"teamtui/agents/world"
	"teamtui/agents/world/builtin"
	"teamtui/internal/locale"
	"teamtui/internal/scripted"
)

// Serve starts the server. With tokensPerSecond 0, replies come at once.
func Serve(player func(builtin.Turn) map[string]any, tokensPerSecond int) (*scripted.Server, error) {
	return scripted.StartAnswering(func(request scripted.Request) scripted.Reply {
		var prompts []string
		for _, message := range request.Messages {
			if message.Role == model.User {
				prompts = append(prompts, message.Content)
			}
		}
		turn := TurnOf(request.Seat, prompts)
		if turn.Action == nil {
			return scripted.Reply{Text: locale.T("I am only a script, so I cannot be interviewed. A real model answers from what its seat knows.")}
		}
		return scripted.Reply{Text: string(world.JSON(player(turn)))}
	}, tokensPerSecond)
}

// TurnOf reads a seat's prompts. Its Action is nil if none asks for a move.
func TurnOf(seat string, prompts []string) builtin.Turn {
	turn := builtin.Turn{Seat: seat, Told: strings.Join(prompts, "\n\n")}
	for _, prompt := range prompts {
		if at := strings.LastIndex("\n"+prompt, "\n"+brief.SchemaLabel); at >= 0 {
			schema, _, _ := strings.Cut(prompt[at+len(brief.SchemaLabel):], "\n")
			turn.Prompt, turn.Action = strings.TrimSpace(prompt[:at]), json.RawMessage(schema)
		}
	}
	return turn
}
