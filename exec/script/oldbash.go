package script

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// ForOldBash rewrites a script so that a failed [[ ]] or (( )) ends it under -e. Bash heeds them only
// since 4.1, and macOS comes with 3.2. Lines keep their numbers, and a later bash sees no difference.
func ForOldBash(script string) string {
	var text strings.Builder
	done := uint(0)
	stmts, _ := Statements(script)
	for _, top := range stmts {
		syntax.Walk(top, func(node syntax.Node) bool {
			switch node := node.(type) {
			case *syntax.Word:
				return false // -e does not hold within $( )
			case *syntax.Stmt:
				if isKeywordTest(node.Cmd) && !node.Negated {
					from, to := node.Cmd.Pos().Offset(), node.Cmd.End().Offset()
					text.WriteString(script[done:from] + "{ " + script[from:to] + " || false; }")
					done = to
				}
			}
			return true
		})
	}
	return text.String() + script[done:]
}

func isKeywordTest(command syntax.Command) bool {
	switch command.(type) {
	case *syntax.TestClause, *syntax.ArithmCmd:
		return true
	}
	return false
}
