package harness

import (
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"teamtui/exec/script"
	"teamtui/exec/verdict"
	"teamtui/internal/phrase"
)

const maxScriptName = 80

// scriptTest is the check's script as one passed test. A digest sets it apart where its name does not say all.
func (l *log) scriptTest() verdict.Test {
	text := strings.TrimSpace(l.Script)
	test := verdict.Test{Status: verdict.Passed, Script: true, File: l.testFileOf(text)}
	test.Name = phrase.FirstLine(l.Mask(text), maxScriptName)
	saysAll := test.Name == text
	if test.File != "" {
		words := strings.Fields(text)
		test.Name, saysAll = test.File, len(words) <= 2 && path.Clean(words[len(words)-1]) == test.File
	}
	if digest := sha256.Sum256([]byte(text)); !saysAll {
		test.Name = fmt.Sprintf("%s (%x)", test.Name, digest[:3])
	}
	return test
}

// testFileOf returns the first test file that a script starts by itself, without a runner.
func (l *log) testFileOf(text string) string {
	if len(l.reports) > 0 {
		return ""
	}
	stmts, _ := script.Statements(text)
	folder := "."
	for _, stmt := range stmts {
		for words := range commands(stmt) {
			if words[0] == "cd" {
				folder = path.Join(folder, words[len(words)-1])
			}
			for i, word := range words {
				if i > 0 && words[i-1] == "-m" {
					word = strings.ReplaceAll(word, ".", "/") + ".py"
				}
				file := path.Join(folder, word)
				if !l.isTest(file) || i > 0 && !slices.Contains(programs, path.Ext(file)) {
					continue
				}
				if _, exists := l.Read(file); exists {
					return file
				}
			}
		}
	}
	return ""
}

// programs are the extensions of files that are no test's data.
var programs = strings.Fields(".py .js .cjs .mjs .ts .sh .bash .rb .pl .t .php .lua .c .cc .cpp .go .rs .java .exs .R .jl")
