package brief

import "teamtui/internal/phrase"

// FromDeveloper is a message in mid-work.
func FromDeveloper(text string) string { return quoted("From the developer", text) }

// ReplyReferredTo goes with a message that speaks of what a role has said.
func ReplyReferredTo(role, text string) string {
	const most = 32 << 10
	return quoted("What the "+role+" said earlier, which this may refer to", phrase.Truncate(text, most))
}

// QuestionsAnswered follows a message to a role whose document asked the human to choose.
const QuestionsAnswered = "Give the whole document again, changed to fit this. Leave out the questions that are now settled, and state what was chosen."

// NoReason stands for the reason of a rejection that has none.
const NoReason = "(no reason given)"

// HandoffRejected asks for the work again.
func HandoffRejected(reason string) string {
	return phrase.Paragraphs("The developer rejected your work:", reason, "None of it was kept. Give all of it again, changed accordingly.")
}

// WorkSentBack follows the rejection of a report, or of acceptance.
func WorkSentBack(reason string) string { return quoted("The developer sends the work back", reason) }

// CallRefused answers a call of an MCP tool.
func CallRefused(reason string) string { return "The developer refused this call: " + reason }

// CommandRefused answers a `run` call.
func CommandRefused(reason string) string { return "The developer refused this command: " + reason }

// CommandEdited goes with the result of the human's version.
func CommandEdited(script string) string {
	return quoted("The developer changed your command to", script)
}

// CommandsWorkRejected is about what a command changed for the real project.
func CommandsWorkRejected(reason string) string {
	return quoted("The developer kept none of what your command changed", reason)
}

// FilesNotApproved names what the human took out of a handoff.
func FilesNotApproved(paths []string) string {
	return "The developer did not approve your change to " + phrase.Listed(paths) + "."
}

// DocumentEdited is the request of a job that an edit starts.
func DocumentEdited(step string) string {
	return "Bring the work in line with the edited " + step + "."
}
