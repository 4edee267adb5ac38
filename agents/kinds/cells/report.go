package cells

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/toolbox"
	"teamtui/exec/notebook"
	"teamtui/exec/sandbox"
)

func (s *session) perform(ctx context.Context, effect engine.Effect) engine.Input {
	work, isOwn := effect.(Report)
	if !isOwn {
		return nil
	}
	if s.host.Fingerprint() != work.Fingerprint { // the human saved a file while the answer was written
		work.Answer.Doubts = append(work.Answer.Doubts, workChanged.With())
	}
	work.Answer.Unprinted, work.Answer.Asked = work.Unprinted()
	done := Reported{Work: work.Work, Results: record.Results{Answer: work.Answer, Offers: offersOf(work.Cells)}}
	done.Err = s.saveReport(context.WithoutCancel(ctx), work, &done) // it is short, and a session that closes keeps its result
	return done
}

// saveReport writes into the kernel's copy, so that the files reach the workspace as a cell's do.
func (s *session) saveReport(ctx context.Context, work Report, done *Reported) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	asCell := engine.Execute{Run: record.Run{Kind: record.CellRun, Command: reply.Command{Cell: true}, Copy: kernelCopy}, Lasting: true}
	visit := s.kernel.visit
	if visit == nil {
		var err error
		if visit, err = s.host.Enter(ctx, asCell, &sandbox.Spec{}); err != nil {
			return err
		}
		defer visit.Close()
	} else if err := visit.Follow(); err != nil {
		return err
	}
	analysis := work.Masked(s.host.Secrets)
	cells := work.Cells.All()
	if len(cells) > 0 {
		cells[len(cells)-1].Answer = &analysis.Answer
	}
	book, bookErr := notebook.Save(visit.Dir(), s.host.Session, notebookOf(cells))
	page, pageErr := notebook.SaveReport(visit.Dir(), reportOwner(s.host.Session, work.Job), analysis.Page(time.Now()))
	var collected engine.Executed
	s.host.Collect(visit, asCell, &collected)
	done.Changes = collected.Changes
	if refusal := collected.Outcome.Text; refusal != "" {
		return errors.Join(bookErr, pageErr, errors.New(refusal))
	}
	done.Results.Notebook, done.Results.Report = book, page
	return errors.Join(bookErr, pageErr)
}

// reportOwner gives each request a report of its own.
func reportOwner(session string, job int) string { return fmt.Sprint(session, "/", job) }

// offersOf finds the functions that the job's cells both define and use, and that would work outside the kernel.
func offersOf(cells record.Cells) (offers []record.Offer) {
	var code []string
	for _, cell := range cells.OfJob {
		code = append(code, cell.Run.Command.Script)
	}
	for _, cell := range cells.OfJob {
		isOffered := slices.ContainsFunc(offers, func(offer record.Offer) bool { return offer.Step == cell.Step })
		if names := toolbox.Proven(cells.CodeThrough(cell.Step), code); len(names) > 0 && !isOffered {
			offers = append(offers, record.Offer{Step: cell.Step, Names: names})
		}
	}
	return offers
}
