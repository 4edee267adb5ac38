package agents

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/model"
	"teamtui/agents/orders"
	"teamtui/agents/record"
	"teamtui/exec/git"
	"teamtui/exec/grant"
	"teamtui/exec/patch"
	"teamtui/internal/locale"
	"teamtui/internal/phrase"
	"teamtui/internal/visible"
)

const (
	commitName      = "commit" // of the call for a message, in place of a role and a step, and of the hooks' copy
	messagePatience = 45 * time.Second
	longestSubject  = 120 // letters; a longer first line is talk
)

// HooksError says that the repository's hooks refused a commit.
type HooksError struct {
	error
	Output string
}

func (e HooksError) Unwrap() error { return e.error }

// CanCommit reports whether there is accepted work, in a git repository, that is not committed yet.
func (r *Runner) CanCommit() bool {
	delivery := r.State().Delivery
	return delivery.To != 0 && delivery.Commit == "" && git.IsRepository(r.workspace.Dir())
}

// StartBranch puts the repository on a new branch.
func (r *Runner) StartBranch(ctx context.Context, name string) error {
	return git.StartBranch(ctx, r.workspace.Dir(), name)
}

// Commit commits just the team's changes of every accepted job that is not committed yet. With no message it uses CommitMessage.
func (r *Runner) Commit(ctx context.Context, message string, skipHooks bool) error {
	state := r.State()
	switch {
	case state.Delivery.To == 0:
		return errors.New("no accepted work has changed a file yet; only accepted work is committed")
	case state.Delivery.Commit != "":
		return fmt.Errorf("this work is committed already, as %s", state.Delivery.Commit)
	}
	if message == "" {
		message = r.CommitMessage(ctx)
	}
	hooks := r.runHooks
	if skipHooks {
		hooks = nil
	}
	made, err := git.Commit(ctx, r.workspace, message, state.Delivered(), hooks)
	if refused, ok := errors.AsType[HooksError](err); ok {
		return cmp.Or(r.Send(orders.HooksRefused{Output: refused.Output}), err)
	} else if err != nil {
		return err
	}
	return r.Send(orders.Committed(made))
}

// CommitMessage has a model describe the accepted work in the repository's style. Where none
// answers in time, or a cap allows no call, it is the requests' first lines.
func (r *Runner) CommitMessage(ctx context.Context) string {
	state := r.State()
	plain := r.secrets.Mask(state.Delivery.Subject)
	if !r.CanCommit() || state.AtCap() || r.settings.Ready() != nil {
		return plain
	}
	ctx, cancel := context.WithTimeout(ctx, messagePatience)
	defer cancel()
	role := state.Team.Role(state.Actions[len(state.Actions)-1].Role)
	author := cmp.Or(state.Team.Role(role.Like).Name, role.Name, state.Team.Roles[0].Name)
	request := model.Request{Role: commitName, Step: commitName, Model: r.ModelOf(state, author), Messages: []model.Message{
		{Role: model.System, Content: brief.CommitSystem}, {Role: model.User, Content: r.describeDelivery(ctx, state).Text()},
	}}
	reply, err := r.ask(ctx, request, func(model.Progress) {})
	if err != nil || r.Send(orders.Spent{Role: author, Usage: reply.Usage}) != nil || reply.Cut {
		return plain
	}
	return cmp.Or(r.secrets.Mask(messageIn(reply.Message.Content)), plain)
}

func (r *Runner) describeDelivery(ctx context.Context, state *engine.State) brief.Commit {
	r.learnSecrets()
	commit := brief.Commit{Requests: state.Delivery.Subject, Earlier: git.Messages(ctx, r.workspace.Dir())}
	if state.Job.ID < state.Delivery.To && state.Job.Request != commit.Requests {
		commit.Requests = phrase.Paragraphs(commit.Requests, r.secrets.Mask(state.Job.Request))
	}
	if state.Job.Overview != nil {
		commit.Instructions = state.Job.Overview.Instructions
	}
	for _, change := range slices.DeleteFunc(patch.Compose(state.Delivered()...), patch.IsIgnored) {
		change.Before, change.After = r.secrets.Mask(change.Before), r.secrets.Mask(change.After) // before a diff can cut one in two
		commit.Changes = append(commit.Changes, change)
	}
	return commit
}

// messageIn takes a commit's message out of the fence or quotes that a model may put it in. It is "" if the reply is none.
func messageIn(reply string) string {
	reply = strings.TrimSpace(strings.ReplaceAll(reply, "\r\n", "\n"))
	if before, rest, isFenced := strings.Cut("\n"+reply, "\n```"); isFenced && (before == "" || strings.HasSuffix(strings.TrimSpace(before), ":")) {
		_, rest, _ = strings.Cut(rest, "\n")
		reply, _, _ = strings.Cut(rest, "\n```")
	}
	for _, quote := range []string{`"`, "`"} {
		if strings.Count(reply, quote) == 2 && strings.HasPrefix(reply, quote) && strings.HasSuffix(reply, quote) {
			reply = strings.Trim(reply, quote)
		}
	}
	subject, body, _ := strings.Cut(strings.TrimSpace(reply), "\n")
	if subject == "" || utf8.RuneCountInString(subject) > longestSubject || strings.HasPrefix(subject, "##") || strings.Contains(reply, "```") {
		return ""
	}
	return visible.Text(phrase.Paragraphs(subject, body))
}

// runHooks confines them as a check, since the team may have written to one.
func (r *Runner) runHooks(ctx context.Context, hooks git.Hooks) error {
	rules := r.State().Rules
	run := record.Run{Kind: record.TrialRun, Copy: commitName, Grants: rules.Grants}
	run.Command.Script = hooks.Script
	spec, err := r.specOf(run)
	if err != nil {
		return err
	}
	if spec.Exchange = []string{hooks.Writes}; hooks.Reads != "" {
		spec.Grants = append(spec.Grants, grant.Grant{Kind: grant.Folder, Value: hooks.Reads})
	}
	if exposed := r.sandbox.Exposed(spec); len(exposed) > 0 && !rules.AllowExposed && !r.settings.AllowExposed {
		return locale.Errorf("the sandbox cannot confine the git hooks here; start with --allow-exposed, or commit with --no-verify: %s", strings.Join(exposed, " "))
	}
	visit, err := r.enter(ctx, engine.Execute{Run: run}, &spec)
	if err != nil {
		return err
	}
	defer r.copies.Forget(commitName)
	defer visit.Close()
	outcome, err := r.runUnwatched(ctx, run, spec, r.settings.CommandTimeout)
	if err = cmp.Or(ctx.Err(), err); err != nil || outcome.Succeeded() {
		return err
	}
	return HooksError{
		locale.Errorf("the repository's git hooks refused the commit (%s); ask the team to fix that, grant what they lack, or commit with --no-verify", outcome.Summary()),
		r.secrets.Mask(outcome.Text),
	}
}
