package copies

import (
	"context"
	"os"
	"slices"
	"sync"
	"time"

	"teamtui/exec/workspace"
)

// sync brings whole copies in step with the real folders.
func (a *area) sync(ctx context.Context, o Options) error {
	last, trees := a.slot.lastSync(), a.trees()
	held := make([][]found, len(trees))
	var scanning sync.WaitGroup
	defer scanning.Wait()
	for i, t := range trees {
		scanning.Go(func() { held[i] = t.scan(true) })
	}
	if err := a.listSources(); err != nil {
		return err
	}
	scanning.Wait()
	a.lendLargeData(o)
	folders := map[string]folderPairs{}
	for i, t := range trees {
		pairs, err := t.sync(ctx, held[i], last)
		if err != nil {
			return err
		}
		folders[t.actual.Name()] = pairs
	}
	return a.slot.noteSync(syncNote{a.began, time.Now().UnixNano(), folders})
}

// listSources finds what whole copies must hold: all but secrets, loans and build caches.
func (a *area) listSources() error {
	entries, err := a.store.config.Workspace.Entries()
	if err != nil {
		return err
	}
	var dependencies []string
	for _, entry := range entries {
		if entry.Dependency && !a.isOutOfReach(entry.Path) {
			dependencies = append(dependencies, entry.Path)
		}
	}
	source := a.files.listPackages(len(entries), dependencies...)
	skipped := "/" // no path lies in it
	for _, entry := range entries {
		if a.loans[entry.Path] || slices.Contains(a.hidden, entry.Path) {
			skipped = entry.Path
		}
		if kindOfEntry(entry) == plain && !entry.Secret && !workspace.Within(entry.Path, skipped) {
			source[entry.Path] = item{Stamp: entry.Stamp, Mode: entry.Mode}
		}
	}
	for _, path := range a.secrets {
		delete(source, path)
	}
	a.files.source = source
	for _, t := range a.environments {
		t.source = t.listPackages(0, "")
	}
	return nil
}

// listPackages lists real dependency folders, with room for more.
func (t *tree) listPackages(more int, folders ...string) listing {
	all := (&scanner{top: t.actual.Name(), packages: true}).scan(dependency, folders...)
	packages := make(listing, len(all)+more)
	for _, one := range all {
		if one.Kind == dependency && (one.isFile() || one.isFolder()) {
			packages[one.path] = one.item
		}
	}
	return packages
}

// sync makes a whole copy, in which all was found, hold its source and nothing else, and copies only what may differ.
func (t *tree) sync(ctx context.Context, all []found, last syncNote) (folderPairs, error) {
	pairs := t.topPair(t.root)
	for _, have := range all {
		if have.isFolder() {
			pairs.add(have.path, t.source[have.path], have.item)
		}
	}
	kept := pairs.keptSince(last.Folders[t.actual.Name()])
	t.seen = make(listing, len(t.source))
	var stale []string
	for _, have := range all {
		if want := t.source[have.path]; t.isCurrent(have, want, last) && (have.isFolder() || kept[workspace.ParentOf(have.path)]) {
			have.Kind = want.Kind
			t.seen[have.path] = have.item
		} else {
			stale = append(stale, have.path)
		}
	}
	for _, path := range stale {
		if parent := workspace.ParentOf(path); parent == "" || t.seen[parent].exists() {
			if err := removeBelow(t.root, path); err != nil {
				return nil, err
			}
		}
	}
	missing := listing{}
	for path, want := range t.source {
		if _, ok := t.seen[path]; !ok {
			missing[path] = want
		}
	}
	err := t.bring(ctx, missing)
	for path, want := range missing {
		if want.isFolder() {
			pairs.add(path, want, t.seen[path])
		}
	}
	return pairs, err
}

// topPair starts the pairs of the real folder and one that stands for it.
func (t *tree) topPair(own *os.Root) folderPairs {
	pairs := folderPairs{}
	pairs.add("", itemOf(t.actual.Name(), ""), itemOf(own.Name(), ""))
	return pairs
}

// isCurrent needs no record of each file: neither side may have been touched since the last sync.
func (t *tree) isCurrent(have found, want item, last syncNote) bool {
	if have.isFolder() {
		return want.isFolder() && have.Kind != protected
	}
	return want.isFile() && have.Mode == want.Mode && have.Modified == want.Modified &&
		(have.Size == want.Size || t.inward.appliesTo(have.path, want)) &&
		have.Touched <= last.Finished && want.Touched < last.Started-int64(clockTick)
}
