package record

import (
	"fmt"
	"slices"
	"strings"

	"teamtui/agents/reply"
	"teamtui/exec/patch"
	"teamtui/internal/phrase"
)

// Work is what the evidence is about.
type Work struct {
	Changes []patch.Change
	Undoing []patch.Change // the layer that gives the files as they were before
}

// PageRuns are what a round of checks ends with, if the work may have changed a page.
type PageRuns []Run

// Pages is what came of opening the changed pages in a browser. Its sentences are stored in English.
type Pages struct {
	Opened []Page   `json:"opened,omitempty"`
	Notes  []string `json:"notes,omitempty"` // sentences, such as why a page was not opened
	// NeedsNetwork says that one of the job's faults is a blocked script.
	NeedsNetwork bool `json:"needs_network,omitempty"`
	IsStale      bool `json:"-"`
}

// Page is one that was opened.
type Page struct {
	Address   string   `json:"address"`
	Faults    []string `json:"faults,omitempty"`  // the job's own
	Remarks   []string `json:"remarks,omitempty"` // faults that it had before, and what it can do without
	WasFaulty bool     `json:"was_faulty,omitempty"`
}

// Result is FailedBefore where an old fault could hide a new one.
func (p Page) Result() Result {
	if len(p.Faults) > 0 {
		return Failed
	} else if p.WasFaulty {
		return FailedBefore
	}
	return Passed
}

// Failing counts the pages that the job has left with a fault.
func (p *Pages) Failing() (count int) {
	if p != nil {
		for _, page := range p.Opened {
			count += min(len(page.Faults), 1)
		}
	}
	return count
}

// IsSound reports whether pages were opened on today's files, and all passed.
func (p *Pages) IsSound() bool {
	return len(p.Opened) > 0 && !p.IsStale && !slices.ContainsFunc(p.Opened, func(page Page) bool { return page.Result() != Passed })
}

// HoldsUp reports whether the work cannot pass: a page has a new fault, or was opened on other files.
func (p *Pages) HoldsUp() bool {
	return p != nil && (p.Failing() > 0 || p.IsStale && len(p.Opened) > 0)
}

// Summary is the result in a line.
func (p *Pages) Summary() string {
	opened := phrase.Count(len(p.Opened), "page")
	switch {
	case len(p.Opened) == 0:
		return "No page was opened."
	case p.IsStale:
		return fmt.Sprintf("Opened %s in a browser, but files have changed since.", opened)
	case p.Failing() > 0:
		return fmt.Sprintf("Opened %s in a browser, and %d failed.", opened, p.Failing())
	case !p.IsSound():
		return fmt.Sprintf("Opened %s in a browser. No fault is new, but old ones remain.", opened)
	}
	return fmt.Sprintf("Opened %s in a browser, with no fault.", opened)
}

// Lines are the details. Those about a page follow it as a list.
func (p *Pages) Lines() (lines []string) {
	for _, page := range p.Opened {
		lines = append(lines, page.Result().Mark()+" "+page.Address)
		for _, line := range slices.Concat(page.Faults, page.Remarks) {
			lines = append(lines, "- "+line)
		}
	}
	return append(lines, p.Notes...)
}

func (p *Pages) markdown() string {
	if p == nil {
		return ""
	}
	return p.Summary() + "\n" + reply.Fence("text", strings.Join(p.Lines(), "\n"))
}
