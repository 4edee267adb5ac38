package brief

import (
	"fmt"

	"teamtui/internal/phrase"
)

// What a reviewer is told where there is something to try.
const (
	TryTheProgram = "Try the program with use_program: its main path, then wrong input and the edges. Take a screenshot of a window."
	TryThePage    = "Try the page with browse: its main path, then wrong input, a reload and a narrow size."
)

// HowToReport follows the answer to steps that ended in a crash.
func HowToReport(number int) string {
	return fmt.Sprintf("To report this crash, write [crash %d] in a finding of its own, in place of a command. Its steps are then replayed on a fresh copy.", number)
}

// CannotUse is the answer where the steps could not begin.
func CannotUse(cause error) string { return "Error: " + cause.Error() }

// WithoutDisplay is the answer where there is no virtual display.
func WithoutDisplay(cause error) string {
	return cause.Error() + "\nSo no window can be tried here. Say so in your reply; `teamtui doctor` tells the developer what to do."
}

// Used is what a role learns of a program that it used.
type Used struct {
	Unfinished, Crash, Trace string
	HasEnded                 bool
	ExitCode                 int
	Window, Screen           string
	Earlier                  []EarlierScreen
}

// EarlierScreen is the terminal at a screenshot.
type EarlierScreen struct {
	Number int
	Text   string
}

// Text puts a crash's trace last, where a pane shows it.
func (u Used) Text() string {
	var parts []string
	switch {
	case u.Crash != "":
		parts = append(parts, fmt.Sprintf("It crashed: %s", u.Crash))
	case u.HasEnded:
		parts = append(parts, fmt.Sprintf("It ended with status %d, which is no crash.", u.ExitCode))
	default:
		parts = append(parts, "It was still running, with no crash, and was stopped.")
	}
	if u.Unfinished != "" && u.Crash == "" {
		parts = append(parts, u.Unfinished)
	}
	if u.Window != "" {
		parts = append(parts, fmt.Sprintf("Its window: %s", u.Window))
	}
	for _, screen := range u.Earlier {
		parts = append(parts, terminalText(fmt.Sprintf("The terminal at screenshot %d:", screen.Number), screen.Text))
	}
	parts = append(parts, terminalText("The terminal at the end:", u.Screen))
	if u.Trace != "" {
		parts = append(parts, terminalText("The trace:", u.Trace))
	}
	return phrase.Paragraphs(parts...)
}

func terminalText(heading, text string) string {
	if text == "" {
		return ""
	}
	return heading + "\n" + phrase.LeadingSpace(text) + phrase.Excerpt(text, OutputPage/2)
}
