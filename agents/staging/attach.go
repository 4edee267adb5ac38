package staging

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"teamtui/agents/orders"
	"teamtui/agents/reply"
	"teamtui/exec/picture"
	"teamtui/exec/workspace"
	"teamtui/internal/locale"
)

// Reader gives the files that can be read, for callers to whom the reason for the rest does not matter.
func Reader(w *workspace.Workspace) func(path string) (string, bool) {
	return func(path string) (string, bool) {
		content, err := w.Read(path)
		return content, err == nil
	}
}

// Attachments reads the text files that a message names as @path, or as @"a path".
// An @word that is no file of the workspace is just a word, such as a role or a decorator.
func Attachments(w *workspace.Workspace, message string) ([]reply.File, error) {
	var files []reply.File
	size := 0
	for _, written := range mentions(message) {
		if info, err := os.Stat(filepath.Join(w.Dir(), written)); !filepath.IsLocal(written) || err != nil || info.IsDir() {
			continue
		}
		if picture.IsFile(written) {
			continue
		}
		path, err := w.Resolve(written)
		content, readErr := w.Read(written)
		if errors.Is(readErr, fs.ErrNotExist) || slices.ContainsFunc(files, func(file reply.File) bool { return file.Path == path }) {
			continue
		} else if err != nil || readErr != nil {
			return nil, locale.Errorf("cannot attach it: %w", readErr)
		}
		if size += len(content); size > orders.MaxMessageSize {
			return nil, locale.Errorf("with %s the attached files are over %d MB; name it without the @, and the team reads what it needs", path, orders.MaxMessageSize>>20)
		}
		files = append(files, reply.File{Path: path, Content: content})
	}
	return files, nil
}

// mentions gives each @word, and the same without the punctuation or Chinese that may follow it with no space.
func mentions(message string) []string {
	var words []string
	for start := range mentionStarts(message) {
		part, _, _ := strings.Cut(message[start:], "@")
		if quoted, isQuoted := strings.CutPrefix(part, `"`); isQuoted {
			word, _, _ := strings.Cut(quoted, `"`)
			words = append(words, word)
			continue
		}
		for _, ends := range []func(rune) bool{
			func(r rune) bool { return unicode.IsSpace(r) || r > unicode.MaxASCII && unicode.IsPunct(r) },
			func(r rune) bool { return unicode.IsSpace(r) || r > unicode.MaxASCII },
		} {
			word := part
			if end := strings.IndexFunc(part, ends); end >= 0 {
				word = part[:end]
			}
			words = append(words, strings.TrimRight(word, ".,;:!?)"))
		}
	}
	return words
}

// mentionStarts gives the index after each @ that is no part of a mail address.
func mentionStarts(message string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range len(message) {
			if message[i] != '@' {
				continue
			}
			beginsWord := i == 0 || message[i-1] >= unicode.MaxASCII || strings.ContainsAny(message[i-1:i], " \t\n(,")
			if beginsWord && !yield(i+1) {
				return
			}
		}
	}
}
