package agents

import (
	"context"

	"teamtui/agents/brief"
	"teamtui/agents/orders"
	"teamtui/agents/record"
	"teamtui/exec/git"
	"teamtui/exec/patch"
	"teamtui/internal/locale"
	"teamtui/internal/phrase"
)

// NothingToReviewError says that no file has changed that a review could take.
type NothingToReviewError struct{ error }

func (e NothingToReviewError) Unwrap() error { return e.error }

// Review starts a job that checks and reviews the workspace's changes, whoever wrote them.
func (r *Runner) Review(ctx context.Context, subject record.Subject) error {
	r.learnSecrets() // before the changes are stored
	diff, err := git.Since(ctx, r.workspace, subject.Ref)
	switch {
	case err != nil:
		return err
	case len(diff.Changes) > 0:
		return r.Send(orders.Review{Subject: subject, Request: brief.ReviewRequest(subject), Changes: diff.Changes, LeftOut: diff.LeftOut})
	case len(diff.LeftOut) > 0:
		err = locale.Errorf("Nothing to review. What changed is secret, too large, filtered by git or in another repository: %s.", phrase.Listed(diff.LeftOut))
	case subject.Ref != "":
		err = locale.Errorf("Nothing to review: no file has changed since %s.", subject.Ref)
	default:
		err = locale.Errorf("Nothing to review: there are no uncommitted changes. To review a branch, name its base, such as main.")
	}
	return NothingToReviewError{err}
}

// Diff returns what a review would be about or, outside a git repository, the team's changes in this session.
func (r *Runner) Diff(ctx context.Context, ref string) (changes []patch.Change, leftOut []string, err error) {
	if ref == "" && !git.IsRepository(r.workspace.Dir()) {
		return r.State().ChangesSince(0), nil, nil
	}
	diff, err := git.Since(ctx, r.workspace, ref)
	return diff.Changes, diff.LeftOut, err
}
