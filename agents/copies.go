package agents

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// A folder for a copy of the workspace is locked while it is in use. The system
// unlocks it however teamtui ends, so a later one can clear up after a kill.
const heldPrefix = "teamtui-held-"

func holdFolder() (*os.File, error) {
	dir, err := os.MkdirTemp("", heldPrefix)
	if err != nil {
		return nil, err
	}
	folder, err := os.Open(dir)
	if err == nil {
		err = syscall.Flock(int(folder.Fd()), syscall.LOCK_EX)
	}
	if err != nil {
		return nil, errors.Join(err, folder.Close(), os.Remove(dir))
	}
	return folder, nil
}

// releaseFolder removes a held folder, and any that nobody holds. What it cannot remove is tried again next time.
func releaseFolder(folder *os.File) {
	_ = os.RemoveAll(folder.Name())
	folder.Close()
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		if entry.IsDir() && strings.HasPrefix(entry.Name(), heldPrefix) {
			removeIfAbandoned(filepath.Join(os.TempDir(), entry.Name()))
		}
	}
}

// removeIfAbandoned spares an empty folder, which may be about to be locked.
func removeIfAbandoned(dir string) {
	folder, err := os.Open(dir)
	if err != nil {
		return
	}
	defer folder.Close()
	if names, _ := folder.Readdirnames(1); len(names) > 0 && syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil {
		_ = os.RemoveAll(dir)
	}
}
