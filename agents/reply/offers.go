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
	Default int // -1 if none is marked
}

var (
	numberedQuestion = lazy.Regexp(`(?i)^(?:#+\s*|[-*+]\s+)?(?:(?:q|问题)\s*\d+\s*[.．):、）：]|\d+\s*[.．)、）])\s*(\S.*)`)
	choiceLetter     = lazy.Regexp(`(?i)^[(（]?[a-z](?:[)、）：．]\s*|[.:]\s+)`)
	inlineLetter     = lazy.Regexp(`(?i)(?:^|[\s?？;；,，])[(（]?[a-f][)）]\s*`)
	defaultMark      = lazy.Regexp(`(?i)\s*[(（\[【](?:the )?(?:default|默认)[)）\]】]`)
	// wordyMark says more than the mark, and so stays in the choice.
	wordyMark = lazy.Regexp(`(?i)[(（\[【](?:the |recommended[, ]+|推荐[，、])?(?:default\b|recommended\b|默认|推荐)`)
)

// Questions reads a numbered list of questions, each with its answers beneath it or on its line. One with fewer than two is left out.
func Questions(section string) []Question {
	var questions []Question
	for line := range strings.Lines(section) {
		line = strings.TrimSpace(strings.ReplaceAll(line, "**", ""))
		if match := numberedQuestion().FindStringSubmatch(line); match != nil {
			text, choices := splitChoices(match[1])
			questions = append(questions, Question{Text: text, Choices: choices})
			continue
		}
		item := strings.TrimSpace(strings.TrimPrefix(strings.TrimPrefix(line, "- "), "* "))
		text, choices := splitChoices(item)
		if text != "" {
			choices = []string{choiceLetter().ReplaceAllString(item, "")}
		}
		if len(questions) > 0 && len(choices) > 0 && choices[0] != line {
			last := &questions[len(questions)-1]
			last.Choices = append(last.Choices, choices...)
		}
	}
	for i, question := range questions {
		if questions[i].Default = slices.IndexFunc(question.Choices, defaultMark().MatchString); questions[i].Default < 0 {
			questions[i].Default = slices.IndexFunc(question.Choices, wordyMark().MatchString)
		}
		for n, choice := range question.Choices {
			question.Choices[n] = strings.TrimSpace(defaultMark().ReplaceAllString(choice, ""))
		}
	}
	return slices.DeleteFunc(questions, func(question Question) bool { return len(question.Choices) < 2 })
}

// splitChoices takes two or more lettered choices off the end of a line.
func splitChoices(line string) (text string, choices []string) {
	letters := inlineLetter().FindAllStringIndex(line, -1)
	if len(letters) < 2 {
		return line, nil
	}
	rest := strings.TrimLeft(line[letters[0][0]:], "?？")
	return strings.TrimSpace(strings.TrimSuffix(line, rest)), inlineLetter().Split(rest, -1)[1:]
}
