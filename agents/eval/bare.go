package eval

import (
	"context"
	"errors"
	"regexp"
	"slices"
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
	for _, file := range delivered(answer.Message.Content, task.Solution) {
		if path, err := s.workspace.Resolve(file.Path); err == nil {
			files = append(files, File{path, []byte(file.Content), 0o755})
		}
	}
	return Result{Usage: answer.UsageOrEstimate(request)}, s.place(files)
}

func (s *site) barePrompt(task Task) string {
	if task.Solution != "" {
		return task.Request + "\n\nReply with the whole file in one code block."
	}
	var shown []reply.File
	room := maxShownBytes
	for _, path := range s.workspace.Files() {
		if content, isText := staging.Reader(s.workspace)(path); isText && len(content) <= room {
			shown, room = append(shown, reply.File{Path: path, Content: content}), room-len(content)
		}
	}
	return strings.TrimSpace(reply.Format("", shown, nil) + "\n" + task.Request + "\n\nGive each new or changed file whole: a line `File: ` with its path, then its code block.")
}

// delivered reads a reply generously where one file is asked for, so that the baseline does not lose by its form.
func delivered(text, solution string) []reply.File {
	files := reply.Read(text).Files
	if solution == "" || slices.ContainsFunc(files, func(file reply.File) bool { return file.Path == solution }) {
		return files
	}
	for _, block := range regexp.MustCompile("(?ms)^```+[^\n]*\n(.*?)(?:^```|\\z)").FindAllStringSubmatch(text, -1) {
		if strings.Contains(block[1], "def ") {
			return []reply.File{{Path: solution, Content: block[1]}}
		}
	}
	return []reply.File{{Path: solution, Content: text}}
}
