package checkpoint

import (
	"bytes"
	"fmt"
	"strings"

	"teamtui/exec/patch"

	"go.etcd.io/bbolt"
)

// skips notes where a span left a path as it found it, so that its reverse does
// too. Otherwise going back and forth would bring back a change that the human
// had undone, and that would stand in the way of the later ones.
type skips struct {
	bucket  *bbolt.Bucket
	changed bool
}

func keyOf(s patch.Span) string { return fmt.Sprint(s) }

func skipKey(span patch.Span, path string, found item) string {
	return keyOf(span) + patch.Hash(fmt.Sprint(path, found))
}

func (s *skips) has(key string) bool { return s.bucket.Get([]byte(key)) != nil }

func (s *skips) set(key string, skip bool) error {
	if s.has(key) == skip {
		return nil
	}
	s.changed = true
	if skip {
		return s.bucket.Put([]byte(key), []byte{1})
	}
	return s.bucket.Delete([]byte(key))
}

// keepOnly drops the notes on spans that have lost an end.
func (s *skips) keepOnly(kept map[string]bool) error {
	var stale []string
	_ = s.bucket.ForEach(func(key, _ []byte) error {
		span, _, _ := strings.Cut(string(key), "}")
		if from, to, _ := strings.Cut(strings.TrimPrefix(span, "{"), " "); !kept[from] || !kept[to] {
			stale = append(stale, string(key))
		}
		return nil
	})
	for _, key := range stale {
		if err := s.set(key, false); err != nil {
			return err
		}
	}
	return nil
}

// forget is for an action that has just happened. An earlier one with the same span says nothing about undoing it.
func (s *skips) forget(action patch.Span) error {
	prefix := []byte(keyOf(action.Reversed()))
	for {
		key, _ := s.bucket.Cursor().Seek(prefix)
		if !bytes.HasPrefix(key, prefix) {
			return nil
		}
		if err := s.set(string(key), false); err != nil {
			return err
		}
	}
}
