package session

import (
	"bytes"
	"cmp"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/goccy/go-json"
	"go.etcd.io/bbolt"
	"golang.org/x/sync/errgroup"

	"teamtui/internal/boltfile"
	"teamtui/internal/locale"
)

// Replay reads the records that lead to tip, or with 0 to the last. It decodes them on all cores, and
// then visits the results in order. A record's Data is valid only while it is decoded.
func Replay[T any](l *Log, tip int, decode func(Record) (T, error), visit func(T)) error {
	return l.store.view(l.db, func(tx *bbolt.Tx) error {
		path, err := pathTo(tx.Bucket(eventsBucket), uint64(tip))
		if err != nil {
			return err
		}
		decoded := make([]T, len(path))
		if err := onAllCores(len(path), func(i int) (err error) {
			decoded[i], err = decode(Record{Type: path[i].Type, Data: l.restored(path[i].header, path[i].data)})
			return err
		}); err != nil {
			return err
		}
		for _, value := range decoded {
			visit(value)
		}
		return nil
	})
}

type storedRecord struct {
	header
	data []byte
}

func pathTo(events *bbolt.Bucket, tip uint64) (path []storedRecord, err error) {
	for seq := cmp.Or(tip, events.Sequence()); seq > 0; {
		line, data, _ := bytes.Cut(events.Get(keyOf(seq)), []byte("\n"))
		var head header
		if err := json.Unmarshal(line, &head); err != nil || head.Parent >= seq {
			return nil, locale.Errorf("record %d is damaged", seq)
		}
		path, seq = append(path, storedRecord{head, data}), head.Parent
	}
	slices.Reverse(path)
	return path, nil
}

// onAllCores does work for each index below n. Each goroutine needs its own guard against a damaged file.
func onAllCores(n int, work func(i int) error) error {
	var workers errgroup.Group
	var taken atomic.Int64
	for range min(runtime.GOMAXPROCS(0), n) {
		workers.Go(func() error {
			return boltfile.Guard(func() (err error) {
				for i := int(taken.Add(1)); i <= n && err == nil; i = int(taken.Add(1)) {
					err = work(i - 1)
				}
				return err
			})
		})
	}
	return workers.Wait()
}
