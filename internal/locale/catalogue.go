package locale

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"
)

//go:embed zh
var files embed.FS

const (
	shownFiles  = "zh/*.json"
	storedFiles = "zh/stored/*.json"
	namesFile   = "zh/names/names.json"
)

// shortestPattern is how many bytes of its own a format outside zh/stored needs for Stored to know it by them.
const shortestPattern = 16

type catalogue struct{ texts, names map[string]string }

var chinese = sync.OnceValue(func() *catalogue {
	c := &catalogue{texts: map[string]string{}, names: read(namesFile)[namesFile]}
	for _, glob := range []string{shownFiles, storedFiles} {
		for _, texts := range read(glob) {
			maps.Copy(c.texts, texts)
		}
	}
	return c
})

// patterns has the most exact first.
var patterns = sync.OnceValue(func() (all []pattern) {
	isStored := map[string]bool{}
	for _, texts := range read(storedFiles) {
		for format := range texts {
			isStored[format] = true
		}
	}
	for format, translation := range chinese().texts {
		p := newPattern(format, translation)
		if len(p.verbs) > 0 && (isStored[format] || p.fixed >= shortestPattern && !strings.ContainsAny(format, "\n[")) {
			all = append(all, p)
		}
	}
	slices.SortFunc(all, func(a, b pattern) int {
		return cmp.Or(b.fixed-a.fixed, strings.Compare(a.translation, b.translation))
	})
	return all
})

// read returns the translations in each file that matches.
func read(glob string) map[string]map[string]string {
	names, _ := fs.Glob(files, glob)
	all := map[string]map[string]string{}
	for _, name := range names {
		var texts map[string]string
		data, _ := files.ReadFile(name)
		if err := json.Unmarshal(data, &texts); err != nil {
			panic(fmt.Errorf("embedded %s: %w", name, err))
		}
		all[name] = texts
	}
	return all
}
