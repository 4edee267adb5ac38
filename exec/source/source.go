// Package source finds the tokens and statements of a file, and which of its lines a change touched.
// It knows no grammar in full, so it reads any text, however broken.
package source

import (
	"cmp"
	"slices"
	"strings"
)

// File is a text, taken apart.
type File struct {
	Text       string
	Language   Language
	Tokens     []Token     // without comments and docstrings
	Statements []Statement // in the order in which they start
	Doubtful   bool        // a bracket or string is left open, or the like, so the statements may be wrong

	lineStarts []int
}

// Read takes a text apart.
func Read(path, text string) *File {
	f := tokenise(LanguageOf(path, text), text)
	switch {
	case f.Language.Name == Go:
		f.findGoStatements()
	case f.Language.Layout == Braces:
		(&braceReader{f}).block(0, len(f.Tokens), scope{members: f.Language.Compiled})
	case f.Language.Layout != Data:
		f.findLineStatements()
	}
	f.assignTokens()
	return f
}

// Line is the text of a line, counted from 1, with its line end, and where it starts.
func (f *File) Line(number int) (text string, start int) {
	start, end := f.lineStarts[number-1], len(f.Text)
	if number < len(f.lineStarts) {
		end = f.lineStarts[number]
	}
	return f.Text[start:end], start
}

// Edit replaces a stretch of bytes.
type Edit struct {
	Start, End int
	Text       string
}

// Before is the edit that puts text in front of a token.
func (f *File) Before(token int, text string) Edit {
	return Edit{f.Tokens[token].Start, f.Tokens[token].Start, text}
}

// After is the edit that puts text behind a token.
func (f *File) After(token int, text string) Edit {
	return Edit{f.Tokens[token].End(), f.Tokens[token].End(), text}
}

// Replace is the edit that puts text in place of the tokens from first up to end.
func (f *File) Replace(first, end int, text string) Edit {
	return Edit{f.Tokens[first].Start, f.Tokens[end-1].End(), text}
}

// Apply makes edits that do not overlap. Those at one place keep their order.
func Apply(text string, edits []Edit) string {
	var out strings.Builder
	done := 0
	for _, edit := range slices.SortedStableFunc(slices.Values(edits), func(a, b Edit) int { return cmp.Compare(a.Start, b.Start) }) {
		if edit.Start >= done && edit.End <= len(text) {
			out.WriteString(text[done:edit.Start])
			out.WriteString(edit.Text)
			done = edit.End
		}
	}
	return out.String() + text[done:]
}

// Among reports whether word is in a list whose words are set apart by single spaces.
func Among(word, list string) bool {
	for at := 0; word != ""; at++ {
		next := strings.Index(list[at:], word)
		if next < 0 {
			return false
		}
		at += next
		if end := at + len(word); (at == 0 || list[at-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return true
		}
	}
	return false
}
