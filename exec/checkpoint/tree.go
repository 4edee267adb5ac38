package checkpoint

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"teamtui/exec/patch"
	"teamtui/exec/workspace"
)

// item is what a path holds. The zero item is nothing, and an irregular one is
// something whose content is not held.
type item struct {
	mode fs.FileMode
	hash string // of a file's content or a link's target; in a stored listing, also of a folder's listing
}

var usualFolder = item{mode: fs.ModeDir | 0o755}

func (i item) exists() bool   { return i != item{} }
func (i item) isFolder() bool { return i.mode.IsDir() }
func (i item) isFile() bool   { return i.exists() && i.mode.IsRegular() }
func (i item) isUnheld() bool { return i.mode&fs.ModeIrregular != 0 }

// hasContent is true of files and links.
func (i item) hasContent() bool { return i.exists() && !i.isFolder() && !i.isUnheld() }

// tree is a state of some paths, with the folders above them. It is stored as one listing for each folder, so states share their equal folders.
type tree map[string]item

// version is nothing for a folder.
func (i item) version() patch.Version {
	if !i.hasContent() {
		return patch.Version{}
	}
	return patch.Version{Exists: true, Blob: i.hash, Mode: i.mode}
}

// saveTree stores the listings. The content of the files is stored already.
func (o *objects) saveTree(t tree) (patch.Checkpoint, error) {
	children := map[string][]string{}
	for path := range t {
		children[workspace.ParentOf(path)] = append(children[workspace.ParentOf(path)], path)
	}
	var save func(folder string) (string, error)
	save = func(folder string) (_ string, err error) {
		paths := children[folder]
		slices.Sort(paths)
		items := make([]item, len(paths))
		for i, path := range paths {
			if items[i] = t[path]; items[i].isFolder() {
				if items[i].hash, err = save(path); err != nil {
					return "", err
				}
			}
		}
		return o.put(encodeListing(paths, items))
	}
	hash, err := save("")
	return patch.Checkpoint(hash), err
}

func encodeListing(paths []string, items []item) []byte {
	data := make([]byte, 0, 100*len(paths))
	for i, item := range items {
		data = append(strconv.AppendUint(data, uint64(item.mode), 8), ' ')
		data = append(append(data, item.hash...), ' ')
		data = append(append(data, path.Base(paths[i])...), 0)
	}
	return data
}

// listing returns a stored folder's items by name. No hash gives an empty one.
func (o *objects) listing(hash string) (map[string]item, error) {
	if hash == "" {
		return map[string]item{}, nil
	}
	data, err := o.get(hash)
	if err != nil {
		return nil, err
	}
	return decodeListing(data)
}

func decodeListing(data []byte) (map[string]item, error) {
	items := map[string]item{}
	for line := range strings.FieldsFuncSeq(string(data), func(r rune) bool { return r == 0 }) {
		fields := strings.SplitN(line, " ", 3)
		mode, err := strconv.ParseUint(fields[0], 8, 32)
		if err != nil || len(fields) != 3 {
			return nil, errDamaged
		}
		items[fields[2]] = item{fs.FileMode(mode), fields[1]}
	}
	return items, nil
}

// step is what a span does to one path.
type step struct {
	path     string
	from, to item
}

// clears is true if what was there must go first, after everything below it.
func (s step) clears() bool {
	return s.from.exists() && (!s.to.exists() || s.from.isFolder() != s.to.isFolder())
}

func (s step) isUnheld() bool { return s.from.isUnheld() || s.to.isUnheld() }

// changesOf is what the steps do to files and links.
func changesOf(steps []step) (changes []patch.Change) {
	for _, s := range steps {
		if !s.isUnheld() && (s.from.hasContent() || s.to.hasContent()) {
			changes = append(changes, patch.Between(s.path, s.from.version(), s.to.version()))
		}
	}
	return changes
}

// steps lists a folder before what it holds. A span that lacks an end is an action that was never recorded, and has none.
func (o *objects) steps(span patch.Span) ([]step, error) {
	if span.From == "" || span.To == "" {
		return nil, nil
	}
	return o.compare(nil, "", string(span.From), string(span.To))
}

func (o *objects) compare(steps []step, folder, fromHash, toHash string) ([]step, error) {
	if fromHash == toHash {
		return steps, nil
	}
	from, err := o.listing(fromHash)
	if err != nil {
		return nil, err
	}
	to, err := o.listing(toHash)
	if err != nil {
		return nil, err
	}
	both := maps.Clone(from)
	maps.Copy(both, to)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		s := step{path: path.Join(folder, name), from: from[name], to: to[name]}
		fromBelow, toBelow := s.from.takeListing(), s.to.takeListing()
		if s.from != s.to {
			steps = append(steps, s)
		}
		if s.isUnheld() {
			continue // what lies below is unknown, which is not the same as gone
		}
		if steps, err = o.compare(steps, s.path, fromBelow, toBelow); err != nil {
			return nil, err
		}
	}
	return steps, nil
}

// takeListing leaves a folder's item with its mode alone.
func (i *item) takeListing() (hash string) {
	if i.isFolder() {
		hash, i.hash = i.hash, ""
	}
	return hash
}
