package copies

import (
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"teamtui/exec/workspace"
)

const (
	maxRelocated = 1 << 20
	// maxShebang is the longest first line of a script that every kernel reads.
	maxShebang = 127
)

// relocation rewrites the paths of real folders to those of their copies, or back. A virtual
// environment names its own place and that of editable code. The zero relocation changes nothing.
type relocation struct {
	places  map[string]string
	spelled map[string]string // those, and the same as in a file URL
	pattern *regexp.Regexp
}

func relocate(places map[string]string) relocation {
	spelled := map[string]string{}
	for from, to := range places {
		spelled[(&url.URL{Path: from}).EscapedPath()] = (&url.URL{Path: to}).EscapedPath()
		spelled[from] = to
	}
	// One may lie in another, so the longest is tried first.
	folders := slices.SortedFunc(maps.Keys(spelled), func(a, b string) int { return len(b) - len(a) })
	for i, folder := range folders {
		folders[i] = regexp.QuoteMeta(folder)
	}
	// What stands on either side shows that it is no part of another path.
	return relocation{places, spelled, regexp.MustCompile(`([^\w.-]|^)(` + strings.Join(folders, "|") + `)([^\w.-]|$)`)}
}

func (r relocation) reversed() relocation {
	if r.pattern == nil {
		return r
	}
	back := map[string]string{}
	for from, to := range r.places {
		back[to] = from
	}
	return relocate(back)
}

// appliesTo reports a link, or a file in which an installer writes paths.
func (r relocation) appliesTo(path string, it item) bool {
	if r.pattern == nil || it.isLink() {
		return r.pattern != nil
	}
	if it.Kind != dependency || it.Size > maxRelocated {
		return false
	}
	name, folder := filepath.Base(path), filepath.Base(filepath.Dir(path))
	return folder == "bin" || folder == ".bin" || name == "pyvenv.cfg" || name == "direct_url.json" || name == ".modules.yaml" ||
		strings.HasSuffix(name, ".pth") || strings.HasSuffix(name, ".egg-link") || strings.HasPrefix(name, "__editable__")
}

func (r relocation) apply(text string) string {
	if r.pattern == nil || !workspace.IsText(text) {
		return text
	}
	var result strings.Builder
	for {
		match := r.pattern.FindStringSubmatchIndex(text)
		if match == nil {
			return result.String() + text
		}
		start, end := match[4], match[5]
		result.WriteString(text[:start] + r.spelled[text[start:end]])
		text = text[end:]
	}
}

// applyToScript has a shell start a Python whose new path no first line can hold, as pip does.
func (r relocation) applyToScript(text string) string {
	first, rest, _ := strings.Cut(text, "\n")
	moved := r.apply(first)
	python, isScript := strings.CutPrefix(moved, "#!")
	if isScript && moved != first && strings.HasPrefix(filepath.Base(python), "python") &&
		!strings.Contains(filepath.Base(python), " ") && (len(moved) > maxShebang || strings.Contains(python, " ")) {
		return fmt.Sprintf("#!/bin/sh\n'''exec' \"%s\" \"$0\" \"$@\"\n' '''\n%s", python, r.apply(rest))
	}
	return r.apply(text)
}
