// Package probes finds which changed lines the tests ran, whatever runs them, by putting a probe before each changed
// statement of Python, Go, JavaScript and TypeScript. It runs nothing.
//
// A probe makes an empty file when it is first reached, so a process that is killed loses nothing. If it cannot, it
// raises an error. So trust Unrun only if the tests pass with the probes in.
package probes

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"teamtui/exec/patch"
	"teamtui/exec/source"
)

// Probes are the files to run the tests on.
type Probes struct {
	Files map[string]string // by path; line numbers stay the same

	folder string
	lines  map[string][]line
}

// line is a changed one, which ran if any of its marks was made.
type line struct {
	number int
	marks  []string
}

// writer adds the probes of one language to a file.
type writer interface {
	// probe gives the edits for a statement, or none where no probe can go.
	probe(statement int) []source.Edit
	// support gives the edits that the probes need elsewhere.
	support() []source.Edit
}

// target is a file to be probed.
type target struct {
	*source.File
	id     string // differs between files, so that their helpers can share a package
	prefix string // with a statement's number, the path of its mark
}

// Insert probes the changed statements. The folder, an absolute path, must exist when the tests run, and be theirs to write.
func Insert(changes []patch.Change, folder string) Probes {
	p := Probes{Files: map[string]string{}, folder: folder, lines: map[string][]line{}}
	for _, change := range changes {
		newWriter := writerFor(source.LanguageOf(change.Path, change.After))
		if newWriter == nil {
			continue
		}
		changed := source.ReadChange(change)
		if changed.Doubtful {
			continue
		}
		id := patch.Hash(change.Path + "\x00" + change.After)[:10]
		w := newWriter(target{changed.File, id, filepath.Join(folder, id+"-")})
		if lines, edits := probeLines(changed, w, id); len(lines) > 0 {
			p.Files[change.Path], p.lines[change.Path] = source.Apply(change.After, append(w.support(), edits...)), lines
		}
	}
	return p
}

func writerFor(language source.Language) func(target) writer {
	switch {
	case language.Name == source.Python:
		return newPython
	case language.Name == source.Go:
		return func(t target) writer { return golang{t} }
	case language.IsScript():
		return func(t target) writer { return script{t} }
	}
	return nil
}

func probeLines(changed source.Changed, w writer, id string) (lines []line, edits []source.Edit) {
	wanted := map[int]bool{}
	for _, number := range changed.Lines {
		wanted[number] = true
	}
	probed := map[int]bool{}
	for i, token := range changed.Tokens {
		if !wanted[token.Line] || token.Statement < 0 || token.Class == source.Close || changed.Is(i, "; , { else") {
			continue
		}
		if _, tried := probed[token.Statement]; !tried {
			more := w.probe(token.Statement)
			probed[token.Statement], edits = len(more) > 0, append(edits, more...)
		}
		if !probed[token.Statement] {
			continue
		}
		if len(lines) == 0 || lines[len(lines)-1].number != token.Line {
			lines = append(lines, line{number: token.Line})
		}
		last, mark := &lines[len(lines)-1], id+"-"+strconv.Itoa(token.Statement)
		if len(last.marks) == 0 || last.marks[len(last.marks)-1] != mark {
			last.marks = append(last.marks, mark)
		}
	}
	return lines, edits
}

// Unrun gives, by path, the changed lines on which no statement was reached. A file that has no probes is absent.
func (p Probes) Unrun() map[string][]int {
	unrun := map[string][]int{}
	entries, err := os.ReadDir(p.folder)
	if err != nil {
		return unrun
	}
	made := map[string]bool{}
	for _, entry := range entries {
		made[entry.Name()] = true
	}
	for path, lines := range p.lines {
		unrun[path] = nil
		for _, l := range lines {
			if !slices.ContainsFunc(l.marks, func(mark string) bool { return made[mark] }) {
				unrun[path] = append(unrun[path], l.number)
			}
		}
	}
	return unrun
}
