package sandbox

import (
	"bytes"
	"crypto/rand"
	"encoding/gob"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// foldersWorthSharing is the fewest that repay a thread, or a file.
	foldersWorthSharing = 32
	// listingsName is a file in the cache, beside the part that commands can write.
	listingsName = "listings-1"
	ownerLists   = unix.S_IRUSR | unix.S_IXUSR
)

// listing is the entries of a folder that a survey looks at.
type listing struct {
	Entries []entry
	Stamp   stamp // zero if the listing must not be used again
	Locked  bool  // it cannot be searched, but a command could change its mode
}

type entry struct {
	Name string
	Kind fs.FileMode
}

// stamp changes whenever a folder's entries do, and a command cannot set it.
type stamp struct{ Device, Inode, Changed uint64 }

func stampOf(stat unix.Stat_t) stamp {
	return stamp{uint64(stat.Dev), stat.Ino, uint64(stat.Ctim.Nano())} //nolint:unconvert // macOS has a narrower Dev
}

// listAll shares out the folders among the processors.
func listAll(folders []string, earlier map[string]listing) []listing {
	listings := make([]listing, len(folders))
	workers := min(runtime.GOMAXPROCS(0), 1+len(folders)/foldersWorthSharing)
	var group sync.WaitGroup
	work := func(first int) {
		for i := first; i < len(folders); i += workers {
			listings[i] = list(folders[i], earlier[folders[i]])
		}
	}
	for first := 1; first < workers; first++ {
		group.Go(func() { work(first) })
	}
	work(0)
	group.Wait()
	return listings
}

// list reads a folder, unless it is unchanged since an earlier listing.
func list(path string, earlier listing) (now listing) {
	var stat unix.Stat_t
	if unix.Lstat(path, &stat) == nil && stat.Mode&ownerLists == ownerLists && stampOf(stat) == earlier.Stamp {
		return earlier
	}
	// The dot fails where the entries can be named but not reached.
	folder, err := os.Open(path + "/.")
	if err != nil {
		return listing{Locked: errors.Is(err, fs.ErrPermission) && int(stat.Uid) == os.Getuid()}
	}
	defer folder.Close()
	stamp := trustedStamp(int(folder.Fd()))
	entries, err := folder.ReadDir(-1) // what could be read is searched
	if err == nil {
		now.Stamp = stamp
	}
	for _, e := range entries {
		if !e.Type().IsRegular() || e.Name()[0] == '.' {
			now.Entries = append(now.Entries, entry{e.Name(), e.Type()})
		}
	}
	slices.SortFunc(now.Entries, func(a, b entry) int { return strings.Compare(a.Name, b.Name) })
	return now
}

// trustedStamp is zero where the next change could leave the folder's time as it is, since a
// stale listing would hide a .env. It takes the open folder, as its path may lead elsewhere by now.
func trustedStamp(folder int) stamp {
	var stat unix.Stat_t
	if unix.Fstat(folder, &stat) != nil || time.Since(time.Unix(stat.Ctim.Unix())) <= coarsestClock || !keepsExactTimes(folder) {
		return stamp{}
	}
	return stampOf(stat)
}

// saveListings spares the next command the reading of unchanged folders.
func saveListings(cache string, listings, saved map[string]listing) {
	if len(listings) < foldersWorthSharing {
		return
	}
	kept := maps.Clone(listings)
	maps.DeleteFunc(kept, func(_ string, listed listing) bool { return listed.Stamp == stamp{} })
	var encoded strings.Builder
	if !maps.EqualFunc(kept, saved, func(a, b listing) bool { return a.Stamp == b.Stamp }) && gob.NewEncoder(&encoded).Encode(kept) == nil {
		_ = replaceFile(cache, listingsName, encoded.String(), rand.Text()) // without it the next survey is slower
	}
}

// loadListings returns nothing from a file that is missing or cut short.
func loadListings(cache string) (listings map[string]listing) {
	data, err := os.ReadFile(filepath.Join(cache, listingsName))
	if err != nil || gob.NewDecoder(bytes.NewReader(data)).Decode(&listings) != nil {
		return nil
	}
	return listings
}
