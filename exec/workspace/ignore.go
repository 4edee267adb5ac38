package workspace

import (
	"bytes"
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"teamtui/exec/patch"
	"teamtui/internal/typed"

	"github.com/go-git/go-git/v5/plumbing/format/config"
)

const ignoreFile = ".gitignore"

// rule is one line of an ignore file. It speaks of an entry itself, never of
// the folders above it: the walk has judged those already.
type rule struct {
	base        string   // the ignore file's folder, with a final slash unless it is the top
	above       string   // for a file above the workspace, the way down from it, with a final slash
	globs       []string // one for each part of the path
	anyDepth    bool     // the one glob is for the name alone
	foldersOnly bool
	includes    bool
}

func parseRules(base string, data []byte) []rule {
	var rules []rule
	for line := range strings.Lines(strings.TrimPrefix(string(data), patch.ByteOrderMark)) {
		if line = strings.TrimRight(line, "\r\n"); !strings.HasSuffix(line, `\ `) {
			line = strings.TrimRight(line, " ")
		}
		if line == "" || line[0] == '#' {
			continue
		}
		r := rule{base: base}
		line, r.includes = strings.CutPrefix(line, "!")
		line, r.foldersOnly = strings.CutSuffix(line, "/")
		r.anyDepth = !strings.Contains(line, "/")
		r.globs = strings.Split(strings.ReplaceAll(strings.TrimPrefix(line, "/"), "[!", "[^"), "/")
		rules = append(rules, r)
	}
	return rules
}

func isIgnored(rules []rule, path, name string, isFolder bool) bool {
	for i := len(rules) - 1; i >= 0; i-- {
		r := &rules[i]
		switch {
		case r.foldersOnly && !isFolder:
		case r.anyDepth && nameMatches(r.globs[0], name), !r.anyDepth && pathMatches(r.globs, r.above+path[len(r.base):]):
			return !r.includes
		}
	}
	return false
}

func pathMatches(globs []string, path string) bool {
	if len(globs) == 0 || path == "" {
		return len(globs) == 0 && path == ""
	}
	name, below, _ := strings.Cut(path, "/")
	if globs[0] == "**" {
		return len(globs) == 1 || pathMatches(globs[1:], path) || pathMatches(globs, below)
	}
	return nameMatches(globs[0], name) && pathMatches(globs[1:], below)
}

func nameMatches(glob, name string) bool {
	// Most globs end in a plain letter, which rules out most names at once.
	if glob == "" || glob[len(glob)-1] != name[len(name)-1] && strings.IndexByte("*?]", glob[len(glob)-1]) < 0 {
		return false
	}
	matches, _ := path.Match(glob, name)
	return matches
}

func (r rule) equals(other rule) bool {
	return r.base == other.base && r.above == other.above && slices.Equal(r.globs, other.globs) &&
		r.anyDepth == other.anyDepth && r.foldersOnly == other.foldersOnly && r.includes == other.includes
}

// outerRules are those from outside the workspace, which any .gitignore in it overrides.
func (w *Workspace) outerRules(top string, gitDirs []string) []rule {
	if top == "" {
		return parseRules("", readSmall(excludesFile(w.dir)))
	}
	common := gitDirs[len(gitDirs)-1]
	excludes := excludesFile(top, filepath.Join(common, "config"), filepath.Join(gitDirs[0], "config.worktree"))
	rules := slices.Concat(parseRules("", readSmall(excludes)), parseRules("", readSmall(RealPath(filepath.Join(common, "info", "exclude")))))
	for folder := top; folder != w.dir; {
		rules = append(rules, parseRules("", readSmall(filepath.Join(folder, ignoreFile)))...)
		name, _, _ := strings.Cut(strings.TrimPrefix(w.dir[len(folder):], "/"), "/")
		if isIgnored(rules, name, name, true) {
			return w.outerRules("", nil) // the workspace is no part of that repository
		}
		for i := range rules {
			rules[i].above += name + "/"
		}
		folder = filepath.Join(folder, name)
	}
	return rules
}

// excludesFile is core.excludesFile, by the user's settings and then by these.
func excludesFile(top string, configs ...string) string {
	home, _ := os.UserHomeDir()
	settings := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git")
	excludes := filepath.Join(settings, "ignore")
	for _, file := range append([]string{filepath.Join(settings, "config"), filepath.Join(home, ".gitconfig")}, configs...) {
		parsed := config.New()
		_ = config.NewDecoder(bytes.NewReader(readSmall(RealPath(file)))).Decode(parsed)
		excludes = cmp.Or(parsed.Section("core").Option("excludesFile"), excludes)
	}
	excludes, _ = typed.AtHome(excludes) // without a home there is no such file
	return pathFrom(top, excludes)
}

// verdict is what the ignore rules make of a folder.
type verdict struct {
	rules    []rule // for what it holds
	excluded bool   // and so is all in it that git does not track
}

func (v verdict) excludes(path string, isFolder bool) bool {
	return v.excluded || isIgnored(v.rules, path, path[strings.LastIndexByte(path, '/')+1:], isFolder)
}

// within is the verdict on a folder directly in v's, which has this .gitignore.
func (v verdict) within(folder string, ignoreFile []byte) verdict {
	if folder != "" && v.excludes(folder, true) {
		return verdict{excluded: true}
	}
	if len(ignoreFile) > 0 {
		v.rules = slices.Concat(v.rules, parseRules(prefixOf(folder), ignoreFile))
	}
	return v
}

// Ignorer reports whether git ignores a path, existing or not, by a rule for it or for a folder above it.
// It reads each of the workspace's .gitignore files once, through read, or from the disk if that is nil.
func (w *Workspace) Ignorer(read func(path string) ([]byte, bool)) func(path string, isFolder bool) bool {
	if read == nil {
		read = func(path string) ([]byte, bool) { return readSmall(filepath.Join(w.dir, path)), true }
	}
	top, gitDirs := Repository(w.dir)
	outer, tracked := verdict{rules: w.outerRules(top, gitDirs)}, w.trackedNow(gitDirs)
	verdicts := map[string]verdict{}
	var on func(folder string) verdict
	on = func(folder string) verdict {
		if known, ok := verdicts[folder]; ok {
			return known
		}
		above := outer
		if folder != "" {
			above = on(ParentOf(folder))
		}
		data, exists := read(prefixOf(folder) + ignoreFile)
		if !exists {
			data = nil
		}
		verdicts[folder] = above.within(folder, data)
		return verdicts[folder]
	}
	var judging sync.Mutex
	return func(path string, isFolder bool) bool {
		judging.Lock()
		defer judging.Unlock()
		return path != "" && path != "." && on(ParentOf(path)).excludes(path, isFolder) && !tracked.has(path, isFolder)
	}
}
