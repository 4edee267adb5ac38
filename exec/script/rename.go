package script

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// WithPrograms returns the script with the word that starts each command replaced. One that is quoted or computed stays.
func WithPrograms(text string, replace func(program string) string) string {
	stmts, _ := Statements(text)
	var result strings.Builder
	done := 0
	for _, stmt := range stmts {
		for node := range syntax.Preorder(stmt) {
			command, isCall := node.(*syntax.CallExpr)
			if !isCall || len(command.Args) == 0 {
				continue
			}
			if word := command.Args[0]; word.Lit() != "" && int(word.Pos().Offset()) >= done {
				result.WriteString(text[done:word.Pos().Offset()] + replace(word.Lit()))
				done = int(word.End().Offset())
			}
		}
	}
	return result.String() + text[done:]
}
