package record

import (
	"fmt"
	"slices"
	"strings"

	"teamtui/agents/reply"
	"teamtui/exec/script"
	"teamtui/internal/phrase"
)

// Review is what the roles after the checks have found, in any job.
type Review struct {
	Findings       []Finding
	AsksForChanges bool

	Subject *Subject // nil unless the job reviews work that the team did not write
	// IsUntouched means that the team has handed on no work of its own since such a job began.
	IsUntouched bool
}

// Subject is what the human asked to have reviewed.
type Subject struct {
	Ref    string `json:"ref,omitempty"`    // "" for the uncommitted changes
	Intent string `json:"intent,omitempty"` // what the changes are meant to do
}

// Finding is one fault that a review names.
type Finding struct {
	ID      string // such as F1
	Path    string // "" if it names no file
	Line    int    // from 1, or 0
	Text    string
	Command string   // which is to fail because of it, or ""
	Outcome *Outcome // nil unless teamtui ran the command
	Crash   *Use     // that it reports. Its command is then the steps

	QuotesLine bool // that is in the files
	IsAdvice   bool // nothing shows it, so it is left to the human
	IsUnmended bool // it started a fix, and its command still fails
}

// IsShown reports whether there is evidence of the fault.
func (f Finding) IsShown() bool { return f.QuotesLine || f.Trial() == CommandFails }

// HasAdvice reports whether a finding is left to the human.
func (r Review) HasAdvice() bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.IsAdvice })
}

// HasUnmended reports whether a finding has outlived its fix.
func (r Review) HasUnmended() bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.IsUnmended })
}

// IsListed reports whether acceptance shows the findings one by one.
func (r Review) IsListed() bool {
	return r.Subject != nil || r.HasAdvice() || r.HasUnmended() || slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Crash != nil })
}

// Trial is what became of a finding's command.
type Trial string

// The trials.
const (
	NoCommand     Trial = "no command"
	CommandNotRun Trial = "its command was not run"
	CommandBroken Trial = "its command could not run"
	CommandFails  Trial = "its command fails"
	CommandPasses Trial = "its command does not fail"
)

// Verdict is the Trial in words that suit the finding.
func (f Finding) Verdict() string {
	if f.Crash == nil {
		return string(f.Trial())
	}
	switch f.Trial() {
	case CommandFails:
		return "a replay crashes too"
	case CommandNotRun:
		return "its steps were not replayed"
	}
	return "a replay does not show this crash"
}

// missesItsFile reports whether the command failed for want of a file that the finding names, which may be the very fault.
func (f Finding) missesItsFile() bool {
	files := reply.Finding{Path: f.Path, Text: f.Text}.Files()
	for line := range strings.Lines(f.Outcome.Text) {
		isMissing := strings.Contains(line, "o such file") || strings.Contains(line, "cannot open")
		if isMissing && slices.ContainsFunc(files, func(file string) bool { return reply.Names(line, file) }) {
			return true
		}
	}
	return false
}

// Trial says whether the finding's command bears it out.
func (f Finding) Trial() Trial {
	switch o := f.Outcome; {
	case f.Command == "":
		return NoCommand
	case o == nil || o.Ending != "" && o.Ending != TimedOut:
		return CommandNotRun
	case f.Crash != nil && o.Use.CrashedLike(f.Crash):
		return CommandFails
	case f.Crash != nil && !o.Succeeded():
		return CommandBroken
	case o.Succeeded():
		return CommandPasses
	case script.FailedByItself(f.Command, o.ExitCode, o.Text) && !f.missesItsFile():
		return CommandBroken
	}
	return CommandFails
}

// Place is the finding's file and line.
func (f Finding) Place() string {
	if f.Line == 0 {
		return f.Path
	}
	return fmt.Sprintf("%s:%d", f.Path, f.Line)
}

// Place is the gap's file and line, by which the human names it.
func (g Gap) Place() string { return fmt.Sprintf("%s:%d", g.Path, g.Line) }

// Markdown gives the finding with its command and, if that failed, about so many bytes of its output.
func (f Finding) Markdown(bytes int) string {
	title := strings.TrimSpace("### " + f.ID + " " + f.Place())
	if f.IsAdvice {
		title += " (advice)"
	}
	if f.Command == "" {
		return title + "\n" + f.Text
	}
	shown, trial := "$ "+f.Command, f.Verdict()
	if f.Outcome != nil && !f.Outcome.Succeeded() {
		shown, trial = shown+"\n"+phrase.Excerpt(f.Outcome.Text, bytes), trial+" ("+f.Outcome.Summary()+")"
	}
	return fmt.Sprintf("%s: %s\n%s\n%s", title, trial, f.Text, reply.Fence("text", strings.TrimSpace(shown)))
}
