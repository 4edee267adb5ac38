package brief

import (
	"fmt"
	"strings"

	"teamtui/agents/record"
	"teamtui/internal/phrase"
)

// OutputPage is how much of its own command's output a role gets at once, in bytes.
const OutputPage = 12_000

// OutputName is the path under which a role reads the rest of a command's output.
func OutputName(run *record.Run) string { return fmt.Sprintf("output:%d", run.ID) }

func firstPage(run *record.Run, canRead bool) string {
	output := strings.TrimSpace(run.Outcome.Text)
	page := phrase.Excerpt(output, OutputPage)
	if len(output) <= OutputPage || !canRead {
		return page
	}
	return fmt.Sprintf("%s\n[For what is left out, call read_file with path=%q and start_line=%d. There are %d lines.]",
		page, OutputName(run), strings.Count(output[:OutputPage/4], "\n")+1, strings.Count(output, "\n")+1)
}

// opening is the first page of a text that is read from its top, such as a document.
func opening(run *record.Run, canRead bool) string {
	text := run.Outcome.Text
	if len(text) <= OutputPage {
		return text
	}
	page := strings.ToValidUTF8(text[:OutputPage], "")
	if end := strings.LastIndex(page, "\n"); end > OutputPage/2 {
		page = page[:end+1]
	}
	if !canRead {
		return page + "\n[The rest is left out.]"
	}
	return fmt.Sprintf("%s\n[To go on, call read_file with path=%q and start_line=%d. There are %d lines.]",
		page, OutputName(run), strings.Count(page, "\n")+1, strings.Count(text, "\n")+1)
}
