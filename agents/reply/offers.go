package reply

import (
	"slices"
	"strings"

	"teamtui/internal/lazy"
)

// Question is one that a role asks the human, with the answers that it offers.
type Question struct {
	Text    string
	Choices []string
	Default int // the first, unless another is marked
}

var (
	numberedQuestion = lazy.Regexp(`(?i)^(?:#+\s*|[-*+]\s+)?(?:(?:q|问题)\s*\d+\s*[.):、）：]|\d+\s*[.)、）])\s*(\S.*)`)
	choiceLetter     = lazy.Regexp(`(?i)^[(（]?[a-z](?:[)、）：]\s*|[.:]\s+)`)
	defaultMark      = lazy.Regexp(`(?i)\s*[(（\[【](?:the )?(?:default|默认)[)）\]】]`)
)

// Questions reads a numbered list of questions, each with a list of answers beneath it. One with fewer than two is left out.
func Questions(section string) []Question {
	var questions []Question
	for line := range strings.Lines(section) {
		line = strings.TrimSpace(strings.ReplaceAll(line, "**", ""))
		if match := numberedQuestion().FindStringSubmatch(line); match != nil {
			questions = append(questions, Question{Text: match[1]})
			continue
		}
		choice := strings.TrimSpace(strings.TrimPrefix(strings.TrimPrefix(line, "- "), "* "))
		if choice = choiceLetter().ReplaceAllString(choice, ""); choice == line || len(questions) == 0 {
			continue
		}
		question := &questions[len(questions)-1]
		if defaultMark().MatchString(choice) {
			question.Default = len(question.Choices)
		}
		question.Choices = append(question.Choices, strings.TrimSpace(defaultMark().ReplaceAllString(choice, "")))
	}
	return slices.DeleteFunc(questions, func(question Question) bool { return len(question.Choices) < 2 })
}
