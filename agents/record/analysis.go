package record

import (
	"slices"
	"strconv"
	"strings"

	"teamtui/agents/notice"
	"teamtui/exec/display"
)

var (
	figuresUnprinted = notice.Define("figures_unprinted", "No cell printed these figures of the answer: %s")
	figuresAsked     = notice.Define("figures_asked", "These figures come from the request, and from no cell: %s")
	rowsLeftOut      = notice.Define("rows_left_out", "%d of %d rows left out by %s")
	rowsUngrouped    = notice.Define("rows_ungrouped", "%d of %d rows left out by %s, having no %s")
	valuesLost       = notice.Define("values_lost", "%d of %d values made missing by %s, such as %s")
	valuesOfLost     = notice.Define("values_of_lost", "%d of %d values of %s made missing by %s, such as %s")
	lossAddedUp      = notice.Define("loss_added_up", "%v (adding up %d runs of the statement)")
)

// Results is what an analysis came to, and where that is saved.
type Results struct {
	Answer   Answer  `json:"answer"`
	Notebook string  `json:"notebook,omitempty"` // "" if the notebook lacks the answer
	Report   string  `json:"report,omitempty"`
	Offers   []Offer `json:"offers,omitempty"`
}

// Answer is the reply to the request of an analysis, with what speaks against it.
type Answer struct {
	Text      string          `json:"text"`
	Doubts    []notice.Notice `json:"doubts,omitempty"`
	Unprinted []string        `json:"unprinted,omitempty"` // its figures that no cell printed
	Asked     []string        `json:"asked,omitempty"`     // but for these, which the human wrote
}

// Objections is empty only for a verified answer.
func (a Answer) Objections() []notice.Notice {
	return append(slices.Clone(a.Doubts), listing(figuresUnprinted, a.Unprinted)...)
}

// Cautions are what a reader should know even of a verified answer.
func (a Answer) Cautions() []notice.Notice { return listing(figuresAsked, a.Asked) }

// Warnings are both, less the summary of the checks, which acceptance has anyway.
func (a Answer) Warnings() []notice.Notice {
	return slices.DeleteFunc(append(a.Objections(), a.Cautions()...), func(n notice.Notice) bool { return n.Code == "" })
}

func listing(code notice.Code, figures []string) []notice.Notice {
	if len(figures) == 0 {
		return nil
	}
	return []notice.Notice{code.With(strings.Join(firstOf(figures), "; "))}
}

// Offer is a step's functions and classes that could go into the toolbox.
type Offer struct {
	Step  string   `json:"step"`
	Names []string `json:"names"`
}

// Setbacks tells, by handoff, of the cells and answers that proved wrong.
type Setbacks map[int]string

// Dropped is data that a step's cell lost.
type Dropped struct {
	Step string
	display.Loss
}

// DroppedBy names a loss once, though a later step may repeat it to check the work.
func DroppedBy(cells []Cell) (all []Dropped) {
	for _, cell := range cells {
		for _, loss := range cell.Run.Outcome.Losses {
			isRepeat := slices.ContainsFunc(all, func(earlier Dropped) bool {
				return earlier.Step != cell.Step && earlier.By == loss.By && earlier.Column == loss.Column && earlier.Count == loss.Count && earlier.Of == loss.Of
			})
			if !isRepeat {
				all = append(all, Dropped{cell.Step, loss})
			}
		}
	}
	return all
}

// TaskOf is the short name of a step: T1 for analyse.T1.
func TaskOf(step string) string { return step[strings.LastIndex(step, ".")+1:] }

// DescribeLoss leaves out the statement. One that ran several times may have met the same rows again, so it says that.
func DescribeLoss(loss display.Loss) notice.Notice {
	if loss.Runs > 1 {
		return lossAddedUp.With(describeCount(loss), loss.Runs)
	}
	return describeCount(loss)
}

func describeCount(loss display.Loss) notice.Notice {
	examples := make([]string, len(loss.Examples))
	for i, example := range loss.Examples {
		examples[i] = strconv.Quote(example)
	}
	switch {
	case loss.Kind == display.Rows && loss.Column == "":
		return rowsLeftOut.With(loss.Count, loss.Of, loss.By)
	case loss.Kind == display.Rows:
		return rowsUngrouped.With(loss.Count, loss.Of, loss.By, loss.Column)
	case loss.Column == "":
		return valuesLost.With(loss.Count, loss.Of, loss.By, strings.Join(examples, ", "))
	}
	return valuesOfLost.With(loss.Count, loss.Of, loss.Column, loss.By, strings.Join(examples, ", "))
}

func (e Evidence) droppedMarkdown() (lines []string) {
	for _, dropped := range e.Dropped {
		lines = append(lines, TaskOf(dropped.Step)+": "+DescribeLoss(dropped.Loss).String()+": "+Code(dropped.Code))
	}
	return firstOf(lines)
}

// Offered is what may go into the toolbox, which takes only code whose checks have passed.
func (e Evidence) Offered() []Offer {
	if !e.Passed {
		return nil
	}
	return e.Results.Offers
}

func (e Evidence) offersMarkdown() (lines []string) {
	for _, offer := range e.Offered() {
		lines = append(lines, offer.Step+": "+strings.Join(offer.Names, ", "))
	}
	return lines
}
