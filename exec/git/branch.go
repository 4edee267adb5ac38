package git

import (
	"context"
	"strings"

	"teamtui/exec/workspace"
	"teamtui/internal/locale"
)

func around(dir string) (repository, error) {
	top, gitDirs := workspace.Repository(dir)
	if top == "" {
		return repository{}, locale.Errorf("%s is not in a git repository; run git init first", dir)
	}
	return repository{top: top, gitDir: gitDirs[0]}, nil
}

// StartBranch makes a branch at HEAD and goes onto it, unless HEAD is there already. No file changes, nor the index.
func StartBranch(ctx context.Context, dir, name string) error {
	r, err := around(dir)
	if err != nil {
		return err
	}
	ref := "refs/heads/" + name
	if _, err := r.run(ctx, "", "check-ref-format", ref); err != nil || strings.HasPrefix(name, "-") || name == "HEAD" || name == "@" {
		return locale.Errorf("git does not take %q as the name of a branch; use one such as fix/padding, with no spaces", name)
	}
	if current, _ := r.line(ctx, "", "symbolic-ref", "--quiet", "HEAD"); current == ref {
		return nil
	}
	if _, err := r.run(ctx, "", "show-ref", "--verify", "--quiet", ref); err == nil {
		return locale.Errorf("the branch %s exists already; choose another name, or go to it with git switch", name)
	}
	_, err = r.run(ctx, "", "switch", "--quiet", "--no-track", "--create", name)
	return err
}

// Branch is the one that dir is on, or "" if it is on none.
func Branch(ctx context.Context, dir string) string {
	name, _ := repository{top: dir}.line(ctx, "", "symbolic-ref", "--quiet", "--short", "HEAD")
	return name
}

// Messages are those of the latest commits but for merges, the newest first.
func Messages(ctx context.Context, dir string) []string {
	output, _ := repository{top: dir}.run(ctx, "", "log", "-z", "--max-count=10", "--no-merges", "--no-show-signature", "--format=%B")
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 }) // none before the first commit
}
