// Package experience is a world's pool of lessons from earlier games. It lies apart from the lessons of work.
package experience

import (
	"path/filepath"
	"strings"

	"teamtui/agents/memory"
	"teamtui/agents/team"
	"teamtui/agents/world"
	"teamtui/exec/patch"
	"teamtui/internal/phrase"
	"teamtui/internal/settings"
)

const (
	lessonsInPrompt = 3
	tokensInPrompt  = 400
)

// Pool is safe for concurrent use.
type Pool struct{ *memory.Store }

// Of does no I/O. The pool of a command belongs to that command in that workspace.
func Of(dirs settings.Dirs, workspace string, program team.Program) Pool {
	name := program.Name
	if name == "" {
		name = patch.Hash(workspace + "\n" + program.Run)[:16]
	}
	dirs.Data = filepath.Join(dirs.Data, "worlds", name)
	return Pool{memory.Open(dirs)}
}

// Keep adds a game's lessons. One that is there already is not added again.
func (p Pool) Keep(lessons []world.Lesson, mask func(string) string) error {
	var kept []memory.Lesson
	for _, lesson := range lessons {
		if strings.TrimSpace(lesson.Advice) != "" {
			kept = append(kept, memory.Lesson{Text: phrase.Clip(phrase.OneLine(mask(lesson.Advice)), memory.MaxText), Role: lesson.Part, Topic: mask(lesson.Text)})
		}
	}
	return p.Add(kept)
}

// Advice gives that of the lessons which fit a situation best.
func (p Pool) Advice(situation world.Situation) (advice []string, err error) {
	byPart, err := p.Recall("", situation.Text, []string{situation.Part}, tokensInPrompt)
	lessons := byPart[situation.Part]
	for _, lesson := range lessons[:min(len(lessons), lessonsInPrompt)] {
		advice = append(advice, lesson.Text)
	}
	return advice, err
}
