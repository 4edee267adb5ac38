package workspace

import (
	"path/filepath"
	"strings"

	"teamtui/exec/patch"
)

// maxHolders keeps the search for renames linear. A line that more files have says nothing about one.
const maxHolders = 20

// Sources gives, by index, the change whose file became that of another change in the list. Besides
// those with From, it finds the renames that a command made: by equal content, or by half the lines.
func Sources(changes []patch.Change, text func(patch.Version) (string, bool)) map[int]int {
	olds, news := make([]string, len(changes)), make([]string, len(changes))
	byHash, deleted := map[string]int{}, map[string]int{}
	namesakes := map[[2]string][]int{} // deleted files, by name and content: a moved folder may hold many alike, or empty ones
	for i, change := range changes {
		olds[i], news[i] = change.Old().Hash(), change.New().Hash()
		if _, known := byHash[olds[i]]; !change.Created && olds[i] != news[i] && olds[i] != patch.Hash("") && (change.Deleted || !known) {
			byHash[olds[i]] = i
		}
		if change.Deleted {
			key := [2]string{filepath.Base(change.Path), olds[i]}
			deleted[change.Path], namesakes[key] = i, append(namesakes[key], i)
		}
	}
	sources, taken := map[int]int{}, map[int]bool{}
	for i, change := range changes {
		source, found := deleted[change.From]
		if key := [2]string{filepath.Base(change.Path), news[i]}; !found && change.Created && len(namesakes[key]) > 0 {
			source, found, namesakes[key] = namesakes[key][0], true, namesakes[key][1:]
		} else if !found && olds[i] != news[i] {
			source, found = byHash[news[i]]
		}
		// An edit may make a file what another was. That is a rename only if the other has gone, or the two changed places.
		if found && (change.Created || changes[source].Deleted || news[source] == olds[i]) {
			sources[i], taken[source] = source, true
		}
	}
	addEdited(sources, changes, taken, text)
	return sources
}

// addEdited finds the other new files' sources among the deleted files that are not taken.
func addEdited(sources map[int]int, changes []patch.Change, taken map[int]bool, text func(patch.Version) (string, bool)) {
	holders, sizes := map[string][]int{}, map[int]int{}
	for i, change := range changes {
		if change.Deleted && !taken[i] {
			for line := range linesOf(text(change.Old())) {
				holders[line] = append(holders[line], i)
				sizes[i]++
			}
		}
	}
	for i, change := range changes {
		if _, known := sources[i]; change.Created && !known && len(holders) > 0 {
			if source := mostAlike(linesOf(text(change.New())), holders, sizes); source >= 0 {
				sources[i] = source
			}
		}
	}
}

// mostAlike is the deleted file of which the most lines, and at least half, are among these, or -1.
func mostAlike(lines map[string]bool, holders map[string][]int, sizes map[int]int) int {
	shared := map[int]int{}
	for line := range lines {
		if len(holders[line]) <= maxHolders {
			for _, holder := range holders[line] {
				shared[holder]++
			}
		}
	}
	best := -1
	for holder, count := range shared {
		if 2*count >= sizes[holder] && (count > shared[best] || count == shared[best] && holder < best) {
			best = holder
		}
	}
	return best
}

func linesOf(text string, isText bool) map[string]bool {
	lines := map[string]bool{}
	if isText {
		for line := range strings.Lines(text) {
			lines[strings.TrimSpace(line)] = true
		}
	}
	delete(lines, "")
	return lines
}
