package eval

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
)

// Shuffle orders tasks by a hash of the seed and their IDs. Unlike a random generator's,
// that order is the same in every version, and whatever order the tasks came in.
func Shuffle(tasks []Task, seed int) {
	ranks := map[string][]byte{}
	for _, task := range tasks {
		sum := sha256.Sum256(fmt.Appendf(nil, "%d %s", seed, task.ID))
		ranks[task.ID] = sum[:]
	}
	slices.SortFunc(tasks, func(a, b Task) int { return bytes.Compare(ranks[a.ID], ranks[b.ID]) })
}
