package workspace

import (
	"bytes"
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/config"
)

// rule is one line of an ignore file. It speaks of an entry itself, never of
// the folders above it: the walk has judged those already.
type rule struct {
	base        string   // the ignore file's folder, with a final slash unless it is the top
	globs       []string // one for each part of the path
	anyDepth    bool     // the one glob is for the name alone
	foldersOnly bool
	includes    bool
}

func parseRules(base string, data []byte) []rule {
	var rules []rule
	for line := range strings.Lines(strings.TrimPrefix(string(data), ByteOrderMark)) {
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
		case r.anyDepth && nameMatches(r.globs[0], name), !r.anyDepth && pathMatches(r.globs, path[len(r.base):]):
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

// outerRules are the user's and the repository's, which any .gitignore overrides.
func (w *Workspace) outerRules() []rule {
	home, _ := os.UserHomeDir()
	settings := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git")
	global := filepath.Join(settings, "ignore")
	for _, file := range []string{filepath.Join(settings, "config"), filepath.Join(home, ".gitconfig")} {
		parsed := config.New()
		_ = config.NewDecoder(bytes.NewReader(readSmall(RealPath(file)))).Decode(parsed)
		global = cmp.Or(parsed.Section("core").Option("excludesFile"), global)
	}
	if rest, ok := strings.CutPrefix(global, "~/"); ok {
		global = filepath.Join(home, rest)
	}
	return slices.Concat(parseRules("", readSmall(RealPath(global))), parseRules("", readSmall(w.dir+"/.git/info/exclude")))
}
