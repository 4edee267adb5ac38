package tool

import (
	"fmt"
	"strings"
)

// FileMap lists files as deep as fits the size, and below that depth gives each folder's count.
func FileMap(files []string, size int) string {
	best := ""
	for depth := 1; ; depth++ {
		listing, complete := listToDepth(files, depth)
		if len(listing) > size {
			if strings.Count(best, "\n") > 0 {
				return best
			}
			return listing[:strings.LastIndex(listing[:size], "\n")+1] + "[and more]"
		}
		if best = listing; complete {
			return best
		}
	}
}

func listToDepth(files []string, depth int) (listing string, complete bool) {
	var names []string
	counts := map[string]int{}
	for _, file := range files {
		if parts := strings.SplitAfterN(file, "/", depth+1); len(parts) > depth {
			file = file[:len(file)-len(parts[depth])]
			if counts[file]++; counts[file] > 1 {
				continue
			}
		}
		names = append(names, file)
	}
	for i, name := range names {
		if n := counts[name]; n > 0 {
			names[i] = fmt.Sprintf("%s (%d files)", name, n)
		}
	}
	return strings.Join(names, "\n"), len(counts) == 0
}
