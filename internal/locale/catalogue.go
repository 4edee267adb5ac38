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
)

type catalogue struct {
	texts    map[string]string
	patterns []pattern // the most exact first
}

var chinese = sync.OnceValue(func() *catalogue {
	c := &catalogue{texts: map[string]string{}}
	for _, texts := range read(shownFiles) {
		maps.Copy(c.texts, texts)
	}
	for _, texts := range read(storedFiles) {
		maps.Copy(c.texts, texts)
		for format, translation := range texts {
			c.patterns = append(c.patterns, newPattern(format, translation))
		}
	}
	slices.SortFunc(c.patterns, func(a, b pattern) int {
		return cmp.Or(b.fixed-a.fixed, strings.Compare(a.translation, b.translation))
	})
	return c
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
