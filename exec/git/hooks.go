package git

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"teamtui/exec/sandbox"
	"teamtui/exec/script"
	"teamtui/exec/workspace"
	"teamtui/internal/locale"
)

const maxMessage = 1 << 20

// Hooks is a shell script that runs the repository's hooks, to be confined by the caller and started in a copy of the workspace.
type Hooks struct {
	Script string
	Writes string // the one folder outside the copy that it must be able to write
	Reads  string // a folder outside the repository that it must be able to read, or ""
}

// RunHooks returns an error if the script fails.
type RunHooks func(context.Context, Hooks) error

// hookScript checks the commit out, and links to the copy's untracked files, such as node_modules.
// It fails if a hook stages anything, so that the commit which is made is the one that the hooks saw.
const hookScript = `copy=$(git rev-parse --show-toplevel) && cd "$tree" && git checkout-index --all --index || exit
git --git-dir="$tree/.git" --work-tree="$copy" -C "$copy" ls-files --others --directory -z 2>/dev/null |
	xargs -0 sh -c 'for path; do ln -s "$0/${path%/}" "./${path%/}" 2>/dev/null; done' "$copy"
export GIT_INDEX_FILE=.git/index GIT_EDITOR=:
hook() {
	name=$1; shift
	case " $present " in *" $name "*) ;; *) return 0 ;; esac
	[ -x "$hooks/$name" ] || { echo "The sandbox cannot see the $name hook. If it is a link, grant the folder that it leads to."; exit 1; }
	"$hooks/$name" "$@" </dev/null || { status=$?; echo "The $name hook exited with $status."; exit 1; }
}
staged=$(git write-tree) || exit
hook pre-commit
hook prepare-commit-msg .git/COMMIT_EDITMSG message
hook commit-msg .git/COMMIT_EDITMSG
git diff --cached --no-color --no-ext-diff --exit-code "$staged" || { echo "The hooks want these changes, which were not kept."; exit 1; }
`

// runHooks returns the message as the hooks leave it. r has the commit's index.
//
// They get a repository of their own, which borrows the real one's objects, so they can stage and stash
// as lint-staged does. GIT_DIR would not do, since that program unsets it. Git never runs there unconfined after them.
func (r repository) runHooks(ctx context.Context, run RunHooks, head, message string) (string, error) {
	folder, err := r.hookFolder(ctx)
	if err != nil {
		return "", err
	}
	present := slices.DeleteFunc([]string{"pre-commit", "prepare-commit-msg", "commit-msg"}, func(name string) bool {
		info, err := os.Stat(filepath.Join(folder, name))
		return err != nil || info.IsDir() || unix.Access(filepath.Join(folder, name), unix.X_OK) != nil
	})
	if run == nil || len(present) == 0 {
		return message, nil
	}
	own, err := os.MkdirTemp("", "teamtui-hooks-")
	if err != nil {
		return "", err
	}
	defer sandbox.Remove(own)
	hooks := Hooks{Writes: workspace.RealPath(own)}
	if err := r.lend(ctx, filepath.Join(hooks.Writes, ".git"), head, message); err != nil {
		return "", err
	}
	switch inTree, isInTree := strings.CutPrefix(folder, r.top+"/"); {
	case workspace.Within(folder, r.commonDir()):
	case isInTree:
		folder = "./" + inTree
	default:
		hooks.Reads = folder
	}
	hooks.Script = fmt.Sprintf("tree=%s hooks=%s present=%s\n%s", script.Quote(hooks.Writes), script.Quote(folder), script.Quote(strings.Join(present, " ")), hookScript)
	if err := run(ctx, hooks); err != nil {
		return "", err
	}
	return readMessage(hooks.Writes)
}

func (r repository) hookFolder(ctx context.Context) (string, error) {
	paths, err := r.run(ctx, "", "config", "-z", "--type=path", "--get-all", "core.hooksPath")
	all := strings.Split(paths, "\x00")
	if len(all) < 3 { // the last is the one with which run switches hooks off, and then an empty rest
		return workspace.RealPath(filepath.Join(r.commonDir(), "hooks")), err
	}
	folder := cmp.Or(all[len(all)-3], os.DevNull)
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(r.top, folder)
	}
	return workspace.RealPath(folder), err
}

func (r repository) commonDir() string {
	_, gitDirs := workspace.Repository(r.top)
	return gitDirs[len(gitDirs)-1]
}

// lend makes a git folder with the repository's history, branches and settings, and the commit's index and message.
func (r repository) lend(ctx context.Context, dir, head, message string) (err error) {
	git := func(input string, args ...string) (output string) {
		if err == nil {
			output, err = r.line(ctx, input, args...)
		}
		return output
	}
	write := func(name, content string) {
		path := filepath.Join(dir, name)
		err = cmp.Or(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600))
	}
	common, inDir := r.commonDir(), "--git-dir="+dir
	git("", "init", "--quiet", "--bare", "--template=", "--object-format="+git("", "rev-parse", "--show-object-format"), dir)
	write("objects/info/alternates", filepath.Join(common, "objects")+"\n")
	write("COMMIT_EDITMSG", message+"\n")
	for _, name := range []string{"shallow", "info/exclude", "info/attributes"} {
		if content, err := os.ReadFile(filepath.Join(common, name)); err == nil {
			write(name, string(content))
		}
	}
	if refs := git("", "for-each-ref", "--format=create %(refname) %(objectname)", "refs/heads", "refs/remotes", "refs/tags"); refs != "" {
		git(refs+"\n", inDir, "update-ref", "--stdin")
	}
	if branch, _ := r.line(ctx, "", "symbolic-ref", "--quiet", "HEAD"); branch != "" {
		git("", inDir, "symbolic-ref", "HEAD", branch)
	} else {
		git("", inDir, "update-ref", "--no-deref", "HEAD", head)
	}
	// The user's own settings, which say who commits, are out of the sandbox's reach.
	name, rest, _ := strings.Cut(git("", "var", "GIT_COMMITTER_IDENT"), " <")
	email, _, _ := strings.Cut(rest, ">")
	for _, setting := range [][2]string{{"core.bare", "false"}, {"user.name", name}, {"user.email", email}, {"include.path", filepath.Join(common, "config")}} {
		git("", inDir, "config", setting[0], setting[1])
	}
	git("", "-c", "core.splitIndex=false", "read-tree", "--index-output="+filepath.Join(dir, "index"), git("", "write-tree"))
	return err
}

// readMessage follows no link of a hook's out of its folder, and waits on no pipe.
func readMessage(own string) (string, error) {
	root, err := os.OpenRoot(own)
	if err != nil {
		return "", err
	}
	defer root.Close()
	file, err := root.OpenFile(".git/COMMIT_EDITMSG", os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return "", locale.Errorf("cannot read the message that the hooks left: %w", err)
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxMessage))
	message := strings.TrimSpace(string(content))
	if err == nil && message == "" {
		err = locale.Errorf("the commit message is empty; write one")
	}
	return message, err
}
