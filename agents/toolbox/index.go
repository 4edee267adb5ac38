package toolbox

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"syscall"
	"time"

	"teamtui/internal/atomicfile"
	"teamtui/internal/locale"
)

const (
	indexFile     = ".index.json"
	formatVersion = 1
	lockPatience  = 30 * time.Second
)

// index is a stored format.
type index struct {
	Version int               `json:"version"`
	Files   map[string]*entry `json:"files"`
}

func (ix *index) names() []string { return slices.Sorted(maps.Keys(ix.Files)) }

// stamp changes when a file is edited.
type stamp [2]int64

func stampOf(info fs.FileInfo) stamp { return stamp{info.Size(), info.ModTime().UnixNano()} }

// current returns the index, true to the files as they are now. It is empty after an error.
func (b *Box) current() (index, error) {
	ix, err := b.load()
	if err != nil || len(b.edited(&ix)) == 0 {
		return ix, err
	}
	var fresh index
	err = b.update(func(ix *index) error {
		fresh = *ix
		return nil
	})
	if fresh.Files != nil {
		return fresh, nil // a folder that cannot be written still serves
	}
	return index{}, err
}

func (b *Box) load() (index, error) {
	var ix index
	path := b.Path(indexFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return index{formatVersion, map[string]*entry{}}, nil
	} else if err != nil {
		return ix, locale.Errorf("cannot read the toolbox: %v", err)
	}
	err = json.Unmarshal(data, &ix)
	if ix.Version > formatVersion {
		return index{}, locale.Errorf("%s has format %d and this teamtui reads up to %d; upgrade teamtui", path, ix.Version, formatVersion)
	} else if err != nil || ix.Files == nil || slices.Contains(slices.Collect(maps.Values(ix.Files)), nil) {
		return index{}, locale.Errorf("%s is damaged; delete it, and register the files beside it again with `teamtui tools add`", path)
	}
	return ix, nil
}

// edited drops the files that are gone from the index, and returns the new stamps of those that changed.
func (b *Box) edited(ix *index) map[string]stamp {
	stamps := map[string]stamp{}
	for file, e := range ix.Files {
		if info, err := os.Stat(b.Path(file)); err != nil {
			delete(ix.Files, file)
		} else if stampOf(info) != e.Stamp {
			stamps[file] = stampOf(info)
		}
	}
	return stamps
}

func (b *Box) refresh(ix *index) error {
	sources := map[string]string{}
	for file, now := range b.edited(ix) {
		e := ix.Files[file]
		e.Stamp = now
		if source, err := ReadSource(b.Path(file)); err != nil {
			e.Tools, e.Fault = nil, err.Error()
		} else {
			sources[file] = source
		}
	}
	outlines, err := outlineAll(sources)
	for file, o := range outlines {
		ix.Files[file].fill(file, o)
	}
	return err
}

// update changes the current index while no other process can.
func (b *Box) update(change func(*index) error) error {
	dir, err := os.Open(b.dir)
	if err != nil {
		return err
	}
	defer dir.Close()
	for deadline := time.Now().Add(lockPatience); ; time.Sleep(10 * time.Millisecond) {
		if err := syscall.Flock(int(dir.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err == nil {
			break
		} else if !errors.Is(err, syscall.EWOULDBLOCK) || time.Now().After(deadline) {
			return locale.Errorf("cannot lock %s: %w; close any other teamtui and try again", b.dir, err)
		}
	}
	ix, err := b.load()
	if err != nil {
		return err
	} else if err := b.refresh(&ix); err != nil {
		return err
	} else if err := change(&ix); err != nil {
		return err
	} else if len(ix.Files) == 0 {
		return os.RemoveAll(b.Path(indexFile))
	}
	data, err := json.Marshal(ix)
	if err == nil {
		_, err = b.write(indexFile, data)
	}
	return err
}

// write replaces a file in one step, since readers take no lock.
func (b *Box) write(name string, data []byte) (fs.FileInfo, error) {
	if err := atomicfile.Write(b.Path(name), data, atomicfile.Options{Mode: 0o666, Sync: true}); err != nil {
		return nil, locale.Errorf("cannot write to the toolbox: %w", err)
	}
	return os.Stat(b.Path(name))
}
