package checkpoint

import (
	"os"

	"teamtui/exec/workspace"
)

// Changes returns what a span did to the wanted text files, up to size bytes in all.
func (s *Store) Changes(span Span, wanted func(path string) bool, size int) ([]workspace.Change, error) {
	var changes []workspace.Change
	err := s.use("read what changed", func(o *objects, _ *os.Root) error {
		steps, err := o.steps(span)
		for _, step := range steps {
			if err != nil || size <= 0 {
				break
			}
			if !wanted(step.path) || step.from.hash == step.to.hash || step.from.exists() != step.from.isFile() || step.to.exists() != step.to.isFile() {
				continue
			}
			change := workspace.Change{Path: step.path, Created: !step.from.exists(), Deleted: !step.to.exists()}
			if change.Before, err = o.text(step.from); err == nil {
				change.After, err = o.text(step.to)
			}
			if length := len(change.Before) + len(change.After); length <= size && workspace.IsText(change.Before) && workspace.IsText(change.After) {
				changes, size = append(changes, change), size-length
			}
		}
		return err
	})
	return changes, err
}

func (o *objects) text(it item) (string, error) {
	if !it.exists() {
		return "", nil
	}
	content, err := o.get(it.hash)
	return string(content), err
}

// Removals returns the span that holds only what has gone from the workspace since a checkpoint.
func (s *Store) Removals(since ID) (Span, error) {
	var span Span
	err := s.use("find the removed files", func(o *objects, root *os.Root) error {
		id, now, _, err := s.take(o, root)
		if err != nil {
			return err
		}
		steps, err := o.steps(Span{From: since, To: id})
		if err != nil {
			return err
		}
		for _, step := range steps {
			if parent := parentOf(step.path); !step.to.exists() && (parent == "" || now[parent].isFolder()) {
				now[step.path] = step.from
			}
		}
		span.To = id
		span.From, err = o.saveTree(now, nil)
		return err
	})
	return span, err
}
