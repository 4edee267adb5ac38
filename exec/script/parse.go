// Package script tells what a shell script does and which files are tests. It runs nothing and reads no file.
package script

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// maxScript is the number of bytes of a script that are parsed. The parser
	// recurses, so endless brackets would otherwise overflow the stack.
	maxScript = 64 << 10
	// maxDepth bounds the scripts within scripts that are followed.
	maxDepth = 4
)

// Statements returns those before any syntax error, which is what bash runs, and whether they are the whole script.
func Statements(text string) (stmts []*syntax.Stmt, whole bool) {
	whole = len(text) <= maxScript
	for stmt, err := range syntax.NewParser().StmtsSeq(strings.NewReader(text[:min(len(text), maxScript)])) {
		// The parser stops at an error by itself, and panics if the loop stops first.
		if err == nil {
			stmts = append(stmts, stmt)
		} else {
			whole = false
		}
	}
	return stmts, whole
}

// parseCalls lists the commands of a script, with those that it gives to `sh -c`.
func parseCalls(text string, depth int) (calls []call) {
	stmts, _ := Statements(strings.ReplaceAll(text, "\r\n", "\n"))
	for _, stmt := range stmts {
		for node := range syntax.Preorder(stmt) {
			command, isCall := node.(*syntax.CallExpr)
			if !isCall || len(command.Args) == 0 {
				continue
			}
			words := Words(command)
			calls = append(calls, call{program: words[0], args: words[1:]})
			at := slices.IndexFunc(words, func(word string) bool { return isFlag(word) && strings.HasSuffix(word, "c") })
			if name := path.Base(words[0]); (name == "sh" || name == "bash") && at > 0 && at+1 < len(words) && depth < maxDepth {
				calls = append(calls, parseCalls(words[at+1], depth+1)...)
			}
		}
	}
	return calls
}
