package tool

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const maxListBytes = 8 << 10

func init() {
	type arguments struct {
		onPath
		Glob string `json:"glob" also:"pattern globpattern filepattern include"`
	}
	define(definition{
		name: "list_files", access: Reads, place: 10,
		description: "List the workspace's files, or those under path that match glob.",
		schema:      `{"type":"object","properties":{"path":{"type":"string"},"glob":{"type":"string"}}}`,
	}, func(files Files, a arguments) (Result, error) {
		paths, err := listed(files, a.Path, a.Glob)
		return Result{Text: cmp.Or(FileMap(paths, maxListBytes), "There are no files.")}, err
	})
}

// listed gives the paths under a folder whose end matches a glob, if there is one.
func listed(files Files, folder, glob string) ([]string, error) {
	paths, err := files.List(folder)
	if err != nil || glob == "" {
		return paths, err
	}
	expression := strings.NewReplacer(`\*\*/`, `(?:.*/)?`, `\*\*`, `.*`, `\*`, `[^/]*`, `\?`, `[^/]`, `\{`, `(?:`, `\}`, `)`, `,`, `|`, `\[!`, `[^`, `\[`, `[`, `\]`, `]`).
		Replace(regexp.QuoteMeta(strings.TrimPrefix(glob, "./")))
	pattern, err := regexp.Compile(`(?i)(?:^|/)(?:` + expression + `)$`)
	if err != nil {
		return nil, fmt.Errorf("%q is no glob; write one like *.py or src/**/*.{ts,tsx}", glob)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !pattern.MatchString(path) }), nil
}
