package brief

import (
	"path"
	"strings"

	"teamtui/agents/reply"
	"teamtui/internal/phrase"
)

// Instructions quotes a file of the project's instructions. Its path is from the workspace, and may lead above it.
func Instructions(file, content string) string {
	title := "The project's instructions, from " + file + ":"
	if folder := path.Dir(file); folder != "." && !strings.HasSuffix("/"+folder, "/..") {
		title = "Instructions for the files under " + folder + "/, from " + file + ". There they come before the project's others:"
	}
	return title + "\n" + reply.Fence("markdown", content)
}

// InstructionsMissed follows a reply that changed files before its role had their instructions.
func InstructionsMissed(instructions []string) string {
	return phrase.Paragraphs(strings.Join(instructions, "\n\n"),
		"You changed files there before you had these instructions. Your changes are kept. Change what goes against them; if nothing does, say only that.")
}
