package checkpoint

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

const (
	dueFile    = "prune"
	prunedFile = packFile + ".pruned"
	idLength   = 2 * sha256.Size
)

// WantPrune notes that the store in dir may hold what nobody needs, until a Prune succeeds.
func WantPrune(dir string) error {
	if err := os.WriteFile(filepath.Join(dir, dueFile), nil, 0o600); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Prune frees, if that is wanted, all that no ID in the JSON of records leads to, and with no records
// the whole store. records is called while no checkpoint can be taken, and must fail if someone
// may have an ID that it cannot show. A prune that fails or is killed loses nothing.
func Prune(dir string, records func(see func(json []byte)) error) error {
	due := filepath.Join(dir, dueFile)
	if _, err := os.Stat(due); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	s, isUsed := &Store{dir: dir}, false
	err := s.locked("free space", func(o *objects) error {
		named := map[string]bool{}
		if err := records(func(json []byte) { isUsed = true; addIDs(named, json) }); err != nil {
			return err
		} else if !isUsed {
			return os.RemoveAll(dir)
		}
		kept, err := o.reachable(named)
		if err != nil {
			return err
		}
		return o.keepOnly(kept, filepath.Join(dir, prunedFile))
	})
	if !isUsed {
		return err
	}
	// Any use of the store puts the pruned content in place, or clears away what a failure left of it.
	if err := errors.Join(err, s.locked("free space", func(*objects) error { return nil })); err != nil {
		return err
	}
	_ = os.Remove(filepath.Join(dir, "hashes")) // a cache that released versions kept
	return os.RemoveAll(due)
}

// addIDs takes every string of an ID's form, so that no kind of record can be overlooked.
func addIDs(ids map[string]bool, json []byte) {
	for text := range bytes.SplitSeq(json, []byte(`"`)) {
		if len(text) == idLength && len(bytes.TrimLeft(text, "0123456789abcdef")) == 0 {
			ids[string(text)] = true
		}
	}
}

// reachable gives the stored objects among those named, and below them. A name may be a file's hash too.
func (o *objects) reachable(named map[string]bool) (map[string]bool, error) {
	kept := map[string]bool{}
	for pending := slices.Collect(maps.Keys(named)); len(pending) > 0; pending = pending[1:] {
		if o.place(pending[0]) == nil {
			continue
		}
		if kept[pending[0]] = true; o.isChunked(pending[0]) { // as no listing is
			continue
		}
		data, err := o.get(pending[0])
		if err != nil {
			return nil, err
		}
		items, _ := decodeListing(data) // a file has none
		for _, it := range items {
			if it.isFolder() && !named[it.hash] {
				named[it.hash], pending = true, append(pending, it.hash)
			} else if it.hasContent() {
				kept[it.hash] = true
			}
		}
	}
	for _, hash := range slices.Collect(maps.Keys(kept)) {
		chunks, err := o.chunksOf(hash)
		if err != nil {
			return nil, err
		}
		for _, chunk := range chunks {
			kept[chunk] = true
		}
	}
	return kept, nil
}

// keepOnly copies the kept objects to a new file, and has the index tell of that one.
func (o *objects) keepOnly(kept map[string]bool, path string) error {
	var staying, going []string
	frees := false
	_ = o.index.ForEach(func(hash, place []byte) error {
		if kept[string(hash)] {
			staying = append(staying, string(hash))
		} else {
			going, frees = append(going, string(hash)), frees || !bytes.HasSuffix(place, make([]byte, placeLength/2))
		}
		return nil
	})
	if !frees { // settlePruned tells the two files apart by their length
		return nil
	}
	if err := o.copyTo(path, staying); err != nil {
		return err
	}
	for _, hash := range going {
		if err := o.index.Delete([]byte(hash)); err != nil {
			return err
		}
	}
	return o.skips.keepOnly(kept)
}

func (o *objects) copyTo(path string, hashes []string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	out, end, places := bufio.NewWriterSize(file, 1<<20), int64(0), make(map[string][]byte, len(hashes))
	for _, hash := range hashes {
		content, err := o.read(hash)
		if err == nil {
			_, err = out.Write(content)
		}
		if err != nil {
			return err
		}
		places[hash] = append(placeOf(end, len(content)), o.place(hash)[placeLength:]...)
		end += int64(len(content))
	}
	o.added, o.end = places, end
	return errors.Join(out.Flush(), file.Sync(), syncFolder(filepath.Dir(path)))
}

// settlePruned completes a prune whose index was saved, which is then as long as that says, and drops any other.
func (s *Store) settlePruned(saved int64) error {
	path := filepath.Join(s.dir, prunedFile)
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case info.Size() == saved:
		err = os.Rename(path, filepath.Join(s.dir, packFile))
	default:
		err = os.Remove(path)
	}
	return errors.Join(err, syncFolder(s.dir))
}

func syncFolder(dir string) error {
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
