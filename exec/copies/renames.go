package copies

import (
	"path/filepath"
	"slices"
	"strings"

	"teamtui/exec/workspace"
)

// maxPairs bounds the search for files that were renamed and edited. Beyond it, only those with the same name are compared.
const maxPairs = 40_000

// findRenames sets From on each new file that has the content of a deleted one, or more than half of its lines.
func findRenames(changes []workspace.Change) {
	var created []*workspace.Change
	deleted, byHash := map[string]*workspace.Change{}, map[string][]string{}
	for i := range changes {
		switch c := &changes[i]; {
		case c.Created:
			created = append(created, c)
		case c.Deleted:
			deleted[c.Path] = c
			byHash[contentOf(c.Old())] = append(byHash[contentOf(c.Old())], c.Path)
		}
	}
	if len(deleted) == 0 {
		return
	}
	created = slices.DeleteFunc(created, func(c *workspace.Change) bool {
		content := contentOf(c.New())
		equal := byHash[content]
		at := slices.IndexFunc(equal, func(path string) bool { return filepath.Base(path) == filepath.Base(c.Path) })
		if isEmpty := c.After == "" && c.AfterBlob == ""; len(equal) == 0 || isEmpty && at < 0 {
			return false
		}
		at = max(at, 0)
		c.From, byHash[content] = equal[at], slices.Delete(slices.Clone(equal), at, at+1)
		delete(deleted, c.From)
		return true
	})
	findEdited(created, deleted)
}

func findEdited(created []*workspace.Change, deleted map[string]*workspace.Change) {
	group := func(string) string { return "" }
	if len(created)*len(deleted) > maxPairs {
		group = filepath.Base
	}
	candidates, lines := map[string][]string{}, map[string]map[string]int{}
	for _, path := range sortedPaths(deleted) {
		if deleted[path].IsText() {
			candidates[group(path)], lines[path] = append(candidates[group(path)], path), countLines(deleted[path].Before)
		}
	}
	for _, c := range created {
		best, own := 0.5, countLines(c.After)
		for _, path := range candidates[group(c.Path)] {
			if score := likeness(lines[path], own); score > best && c.IsText() {
				best, c.From = score, path
			}
		}
		delete(lines, c.From)
	}
}

func countLines(text string) map[string]int {
	counts := map[string]int{}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			counts[line]++
		}
	}
	return counts
}

// likeness is the share of all their lines that two texts have in common.
func likeness(a, b map[string]int) float64 {
	shared, all := 0, 1e-9
	for line, count := range a {
		shared, all = shared+min(count, b[line]), all+float64(count)
	}
	for _, count := range b {
		all += float64(count)
	}
	return 2 * float64(shared) / all
}
