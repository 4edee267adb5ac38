package eval

import (
	"context"
	"errors"
	"strings"

	"teamtui/agents/model"
	"teamtui/agents/model/client"
	"teamtui/agents/reply"
	"teamtui/agents/staging"
)

// Bare names the baseline: one call, with no tool and no test run.
const Bare = "bare"

const maxShownBytes = 128 << 10

func (s *site) callOnce(ctx context.Context, task Task) (Result, error) {
	request := model.Request{Role: Bare, Step: Bare, Messages: []model.Message{
		{Role: model.System, Content: "You are a programmer."}, {Role: model.User, Content: s.barePrompt(task)},
	}}
	answer, err := client.New(s.settings).Complete(ctx, request, nil)
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return Result{Cap: timeCap}, nil
	} else if err != nil {
		return Result{}, err
	}
	var files []File
	for _, file := range delivered(answer.Message.Content, task) {
		if path, err := s.workspace.Resolve(file.Path); err == nil {
			files = append(files, File{path, []byte(file.Content), 0o755})
		}
	}
	return Result{Usage: answer.UsageOrEstimate(request)}, s.place(files)
}

func (s *site) barePrompt(task Task) string {
	form := "Give each new or changed file whole: a line `File: ` with its path, then its code block."
	if task.Solution != "" {
		form = "Reply with the whole file in one code block."
	}
	var shown []reply.File
	room := maxShownBytes
	for _, path := range s.workspace.Files() {
		if content, isText := staging.Reader(s.workspace)(path); isText && len(content) <= room {
			shown, room = append(shown, reply.File{Path: path, Content: content}), room-len(content)
		}
	}
	return strings.TrimSpace(reply.Format("", shown, nil) + "\n" + task.Request + "\n\n" + form)
}
