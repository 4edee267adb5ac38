package report

import (
	"slices"

	"teamtui/agents/record"
	"teamtui/exec/secret"
)

// Masked is the analysis without its secrets, since a report is for passing on.
func (a Analysis) Masked(vault *secret.Vault) Analysis {
	a.Answer.Doubts, a.Answer.Unprinted = slices.Clone(a.Answer.Doubts), slices.Clone(a.Answer.Unprinted)
	a.Cells = record.Cells{Earlier: slices.Clone(a.Cells.Earlier), OfJob: slices.Clone(a.Cells.OfJob)}
	texts := slices.Concat([]*string{&a.Request, &a.Answer.Text}, each(a.Answer.Unprinted))
	for i := range a.Answer.Doubts {
		args := slices.Clone(a.Answer.Doubts[i].Args)
		a.Answer.Doubts[i].Args = args
		for j := range args {
			texts = append(texts, &args[j].Text)
		}
	}
	for _, cells := range [][]record.Cell{a.Cells.Earlier, a.Cells.OfJob} {
		for i := range cells {
			texts = append(texts, textsOf(&cells[i])...)
		}
	}
	vault.MaskAll(texts...)
	for _, text := range texts {
		*text = secret.WithoutMasks(*text)
	}
	return a
}

// textsOf gives a cell a copy of its run, and returns the texts of it that a report shows.
func textsOf(cell *record.Cell) []*string {
	run, o := *cell.Run, *cell.Run.Outcome
	cell.Run, run.Outcome = &run, &o
	o.Outputs, o.ChangedVariables, o.Losses = slices.Clone(o.Outputs), slices.Clone(o.ChangedVariables), slices.Clone(o.Losses)
	texts := []*string{&cell.Title, &run.Command.Script}
	for i := range o.Outputs {
		texts = append(texts, &o.Outputs[i].Text)
	}
	for i := range o.ChangedVariables {
		texts = append(texts, &o.ChangedVariables[i].Detail)
	}
	for i := range o.Losses {
		loss := &o.Losses[i]
		loss.Examples = slices.Clone(loss.Examples)
		texts = append(append(texts, &loss.Code), each(loss.Examples)...)
	}
	return texts
}

func each(texts []string) (pointers []*string) {
	for i := range texts {
		pointers = append(pointers, &texts[i])
	}
	return pointers
}
