package brief

import (
	"fmt"
	"strings"
)

// Survey is what a role is told of the workspace when a job starts.
type Survey struct {
	Surroundings Surroundings
	FileMap      string
	Suites       []string // the scripts that run the repository's own tests
	Instructions string
}

const suitesShown = 8

// Text is the whole overview.
func (s Survey) Text() string {
	text := s.Surroundings.text() + " The files are:\n" + s.FileMap
	if len(s.Suites) == 1 {
		text += "\nIts tests run with: " + s.Suites[0]
	} else if len(s.Suites) > 1 {
		lines := []string{fmt.Sprintf("\nIt has %d test suites, and those that a change touches will be run:", len(s.Suites))}
		for _, suite := range s.Suites[:min(len(s.Suites), suitesShown)] {
			lines = append(lines, strings.ReplaceAll(suite, "\n", "; "))
		}
		text += strings.Join(lines, "\n")
	}
	return strings.TrimSpace(text + "\n\n" + s.Instructions)
}

// FilesToRead is the overview for a role that can read files, and can run nothing.
func FilesToRead(fileMap string) string {
	if fileMap == "" {
		return ""
	}
	return "The developer's files are:\n" + fileMap
}

// EmptyWorkspace is the overview where there is nothing to show.
func EmptyWorkspace(around Surroundings) string {
	return around.text() + " The folder was empty when this job began."
}

// WithDataProfile adds the profile of the data files to the instructions, which may be empty.
func WithDataProfile(instructions, profile string) string {
	return strings.TrimSpace(instructions + "\n\nThe data:\n" + profile)
}
