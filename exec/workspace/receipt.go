package workspace

import (
	"bytes"
	"encoding/gob"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"teamtui/exec/patch"
	"teamtui/internal/atomicfile"
)

// receiptLife is how long a write can wait for its session to be resumed.
const receiptLife = 30 * 24 * time.Hour

// receipt is what an Apply did. The files cannot tell that after a kill, since the human may have edited them by then.
type receipt struct {
	ID       string
	Finished bool
	Written  map[int]modes          // by the index of the change
	Folders  map[string]fs.FileMode // of the folders at and above the paths, as they were; 0 for none
	Kept     []string
}

type modes struct{ Before, After fs.FileMode }

// KeepReceiptsIn names the folder in which Apply notes its progress. Without one, a resumed Apply goes by the files alone.
func (w *Workspace) KeepReceiptsIn(dir string) { w.receiptFolder = dir }

func (w *Workspace) loadReceipt(key string) (r *receipt) {
	if w.receiptFolder == "" {
		return nil
	}
	data, err := os.ReadFile(filepath.Join(w.receiptFolder, key))
	if err != nil || gob.NewDecoder(bytes.NewReader(data)).Decode(&r) != nil {
		return nil
	}
	return r
}

// saveReceipt does not fail, since a store that cannot be written must not stop the work.
func (w *Workspace) saveReceipt(key string, r *receipt) {
	if w.receiptFolder == "" {
		return
	}
	path := filepath.Join(w.receiptFolder, key)
	var data bytes.Buffer
	if gob.NewEncoder(&data).Encode(r) != nil || atomicfile.Write(path, data.Bytes(), atomicfile.Options{Sync: true}) != nil {
		_ = os.Remove(path) // it would tell of an earlier state
	}
	w.expiring.Do(func() {
		names, _ := os.ReadDir(w.receiptFolder)
		for _, name := range names {
			if info, err := name.Info(); err == nil && time.Since(info.ModTime()) > receiptLife {
				_ = os.Remove(filepath.Join(w.receiptFolder, name.Name()))
			}
		}
	})
}

// Written is what this process's last Apply of the changes came to: those that it wrote, with their
// true modes, and the modes that the folders at and above them had before, with 0 for none.
func (w *Workspace) Written(changes []patch.Change) (written []patch.Change, folders map[string]fs.FileMode, err error) {
	w.writing.Lock()
	defer w.writing.Unlock()
	r := w.receipts[keyOf(changes)]
	if r == nil {
		return nil, nil, errors.New("these changes were not applied")
	}
	for i, change := range changes {
		if modes, ok := r.Written[i]; ok {
			change.BeforeMode, change.AfterMode = modes.Before, modes.After
			written = append(written, change)
		}
	}
	return written, r.Folders, nil
}
