package workspace

import (
	"bytes"
	"regexp"
	"slices"
	"sync/atomic"

	"teamtui/exec/patch"
)

// Match is a line that a pattern matches, without its line end.
type Match struct {
	Path string
	Line int
	Text string
}

// Search returns the first limit matching lines, in the order of paths, of the files that ReadDecoded would return.
func (w *Workspace) Search(pattern *regexp.Regexp, paths []string, limit int) []Match {
	finder := newFinder(pattern)
	found := make([][]Match, len(paths))
	var count atomic.Int64
	InParallel(len(paths), func() func(int) bool {
		var data []byte
		return func(i int) bool {
			// The quick look only rules files out. What is returned comes through ReadDecoded and its checks.
			data = readInto(data, w.dir+"/"+paths[i])
			if text, _ := decode(data); len(finder.matches("", text, 1)) > 0 {
				content, _, _ := w.ReadDecoded(paths[i])
				found[i] = finder.matches(paths[i], []byte(content), limit)
				count.Add(int64(len(found[i])))
			}
			return count.Load() < int64(limit)
		}
	})
	matches := slices.Concat(found...)
	return matches[:min(len(matches), max(limit, 0))]
}

// MatchesIn is Search for text in memory.
func MatchesIn(pattern *regexp.Regexp, path, content string, limit int) []Match {
	return newFinder(pattern).matches(path, []byte(content), limit)
}

// finder runs the slow regular expression only on lines that hold one of its needles.
type finder struct {
	pattern *regexp.Regexp
	needles []needle
}

func newFinder(pattern *regexp.Regexp) finder { return finder{pattern, needlesOf(pattern)} }

func (f finder) matches(path string, text []byte, limit int) []Match {
	text = bytes.TrimPrefix(text, []byte(patch.ByteOrderMark))
	next := make([]int, len(f.needles)) // where each needle was last found
	for i, needle := range f.needles {
		next[i] = needle.find(text, 0)
	}
	var matches []Match
	number, counted := 1, 0
	for start := 0; start < len(text) && len(matches) < limit; {
		if len(next) > 0 {
			for i, at := range next {
				if at < start {
					next[i] = f.needles[i].find(text, start)
				}
			}
			at := slices.Min(next)
			if at == len(text) {
				break
			}
			start += bytes.LastIndexByte(text[start:at], '\n') + 1
		}
		line, _, _ := bytes.Cut(text[start:], []byte("\n"))
		if bare := bytes.TrimRight(line, "\r"); f.pattern.Match(bare) {
			number, counted = number+bytes.Count(text[counted:start], []byte("\n")), start
			matches = append(matches, Match{Path: path, Line: number, Text: string(bare)})
		}
		start += len(line) + 1
	}
	return matches
}
