package patch

import (
	"cmp"
	"slices"
)

// Compose makes one change for each path of changes that follow each other, without what the human did between them.
func Compose(lists ...[]Change) []Change {
	var changes []Change
	index := map[string]int{}
	for _, list := range lists {
		origins := map[string]string{} // of the files that this list renames again
		for _, next := range list {
			if i, seen := index[next.From]; seen && changes[i].Created {
				origins[next.Path] = changes[i].From
			}
		}
		for _, next := range list {
			if origin, again := origins[next.Path]; again {
				next.From = origin
			}
			if i, seen := index[next.Path]; seen {
				changes[i] = followedBy(changes[i], next)
			} else {
				index[next.Path], changes = len(changes), append(changes, next)
			}
		}
	}
	return slices.DeleteFunc(changes, changesNothing)
}

func followedBy(first, next Change) Change {
	old, last := first.Old(), next.New()
	if first.IsText() && next.IsText() && next.Before != first.After && !next.Deleted {
		if merged, ok := Merge(next.Before, first.After, next.After); ok {
			last.Text = merged
		}
	}
	if old.Exists && first.AfterMode == 0 {
		old.Mode = cmp.Or(old.Mode, next.BeforeMode)
	}
	if last.Exists && !first.New().IsLink() {
		last.Mode = cmp.Or(last.Mode, first.AfterMode)
	}
	both := Between(first.Path, old, last)
	if both.Ignored = first.Ignored && next.Ignored; both.Created {
		both.From = cmp.Or(first.From, next.From)
	}
	return both
}

func changesNothing(c Change) bool {
	sameMode := c.AfterMode == 0 || c.AfterMode == c.BeforeMode
	return c.Created == c.Deleted && sameMode && c.Old().Hash() == c.New().Hash()
}

// Stacked is one layer over another. Where both have a path, the upper one decides.
func Stacked(lower, upper []Change) []Change {
	covered := ByPath(upper)
	return append(slices.DeleteFunc(slices.Clone(lower), func(change Change) bool {
		_, isCovered := covered[change.Path]
		return isCovered
	}), upper...)
}

// ByPath indexes changes.
func ByPath(changes []Change) map[string]Change {
	found := make(map[string]Change, len(changes))
	for _, change := range changes {
		found[change.Path] = change
	}
	return found
}

// Paths lists the paths of changes.
func Paths(changes []Change) []string {
	paths := make([]string, len(changes))
	for i, change := range changes {
		paths[i] = change.Path
	}
	return paths
}

// Split parts the changes that match from the others.
func Split(changes []Change, matches func(Change) bool) (matching, others []Change) {
	for _, change := range changes {
		if matches(change) {
			matching = append(matching, change)
		} else {
			others = append(others, change)
		}
	}
	return matching, others
}

// IsIgnored is for Split.
func IsIgnored(change Change) bool { return change.Ignored }
