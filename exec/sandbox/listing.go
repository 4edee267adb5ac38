package sandbox

import (
	"bytes"
	"crypto/rand"
	"encoding/gob"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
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
)

// listing is the entries of a folder that a survey looks at.
type listing struct {
	Entries []entry
	Stamp   stamp // zero if the listing must not be used again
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
func list(folder string, earlier listing) (now listing) {
	var stat unix.Stat_t
	// A change that follows another closely may leave the time as it is.
	if unix.Lstat(folder, &stat) == nil && time.Since(time.Unix(stat.Ctim.Unix())) > coarsestClock {
		if now.Stamp = stampOf(stat); now.Stamp == earlier.Stamp {
			return earlier
		}
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		now.Stamp = stamp{} // what could be read is searched
	}
	for _, e := range entries {
		if !e.Type().IsRegular() || e.Name()[0] == '.' {
			now.Entries = append(now.Entries, entry{e.Name(), e.Type()})
		}
	}
	return now
}

// saveListings spares the next command the reading of unchanged folders. A stale listing
// would hide a .env, so it keeps only those of a file system whose times are known to be exact.
func saveListings(cache, top string, listings, saved map[string]listing) {
	var stat unix.Stat_t
	if len(listings) < foldersWorthSharing || !keepsExactTimes(top) || unix.Lstat(top, &stat) != nil {
		return
	}
	kept := maps.Clone(listings)
	maps.DeleteFunc(kept, func(_ string, listed listing) bool { return listed.Stamp.Device != stampOf(stat).Device })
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
