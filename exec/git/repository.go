// Package git commits the team's changes, and nobody else's, and reads those that a review
// is about, through the git program. It never writes a file of the working tree, and runs
// no hook or file system monitor itself, since sandboxed code may have written those: a commit's hooks go to the caller's sandbox.
package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"teamtui/exec/workspace"
	"teamtui/internal/locale"
)

// IsRepository reports whether dir is in a git working tree. It starts no program.
func IsRepository(dir string) bool {
	top, _ := workspace.Repository(dir)
	return top != ""
}

type repository struct {
	top, gitDir string
	index       string // empty for the human's own
}

func (r repository) run(ctx context.Context, input string, args ...string) (string, error) {
	settings := workspace.GitArguments("-c", "core.safecrlf=false", "-c", "user.useConfigOnly=true")
	cmd := osexec.CommandContext(ctx, "git", append(settings, args...)...)
	cmd.Dir, cmd.Stdin = r.top, strings.NewReader(input)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}                     // a passphrase prompt must not take the screen
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) } // so that git removes its locks
	cmd.WaitDelay = 2 * time.Second
	cmd.Env = workspace.GitEnvironment()
	if r.index != "" {
		cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+r.index)
	}
	output, err := cmd.Output()
	if exit, ok := errors.AsType[*osexec.ExitError](err); ok {
		return "", fmt.Errorf("git %s: %s (%w)", args[0], strings.TrimSpace(string(exit.Stderr)), err)
	} else if errors.Is(err, osexec.ErrNotFound) {
		return "", locale.Errorf("git is not installed; install it to commit or to review")
	}
	return string(output), err
}

// line is run for an answer of one line.
func (r repository) line(ctx context.Context, input string, args ...string) (string, error) {
	output, err := r.run(ctx, input, args...)
	return strings.TrimSuffix(output, "\n"), err
}

// unlessNo drops the exit status 1 with which git answers no to a question.
func unlessNo(output string, err error) (string, error) {
	if exit, ok := errors.AsType[*osexec.ExitError](err); ok && exit.ExitCode() == 1 {
		return "", nil
	}
	return output, err
}

func (r repository) setting(ctx context.Context, name, otherwise string) bool {
	value, _ := r.line(ctx, "", "config", "--type=bool", "--default="+otherwise, name)
	return value == "true"
}

func (r repository) checkReady(ctx context.Context) error {
	for _, operation := range [][2]string{
		{"rebase-merge", "rebase"}, {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"}, {"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
	} {
		if _, err := os.Stat(filepath.Join(r.gitDir, operation[0])); err == nil {
			return locale.Errorf("a %s is in progress; finish or abort it first", operation[1])
		}
	}
	for _, who := range []string{"GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"} {
		if _, err := r.run(ctx, "", "var", who); err != nil {
			return cmp.Or(ctx.Err(), locale.Errorf("git does not know who you are; set user.name and user.email with git config"))
		}
	}
	return nil
}

// version is a file in an index. The zero version is none.
type version struct{ mode, blob string }

const (
	plainMode      = "100644"
	executableMode = "100755"
	linkMode       = "120000"
	submoduleMode  = "160000"
)

func (v version) exists() bool { return v.blob != "" }
func (v version) isFile() bool { return v.exists() && v.mode != linkMode && v.mode != submoduleMode }

// versions is an index, or a part of one, by path.
type versions map[string]version

func (r repository) versions(ctx context.Context) (versions, error) {
	output, err := r.run(ctx, "", "ls-files", "--stage", "-z")
	all := versions{}
	for record := range strings.SplitSeq(output, "\x00") {
		facts, path, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(facts); len(fields) == 3 && fields[2] != "0" {
			return nil, locale.Errorf("%s has an unresolved conflict; resolve it first", path)
		} else if len(fields) == 3 {
			all[path] = version{fields[0], fields[1]}
		}
	}
	return all, err
}

// setVersions gives each of the paths what from has for it.
func (r repository) setVersions(ctx context.Context, paths, from versions) error {
	none, err := r.line(ctx, "", "hash-object", "--stdin") // a removal must name some object, of this repository's length
	if err != nil {
		return err
	}
	var removals, additions strings.Builder
	for path := range paths {
		if v := from[path]; v.exists() {
			fmt.Fprintf(&additions, "%s %s\t%s\x00", v.mode, v.blob, path)
		} else {
			fmt.Fprintf(&removals, "0 %s\t%s\x00", none, path)
		}
	}
	_, err = r.run(ctx, removals.String()+additions.String(), "update-index", "-z", "--index-info")
	return err
}
