package harness

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"teamtui/exec/script"
	"teamtui/internal/lazy"
)

// A shell's status is that of its last statement, so a test file would lose every failure before that.
// Where a check starts one, the shell is given a strict copy under the file's own name.

var (
	shellLine   = lazy.Regexp(`\A#! *(\S*/(?:env +)?(?:ba|da)?sh\b[ \w-]*)\n`)
	shellOption = lazy.Regexp(`^(?:--|[-+])[a-z]+$`)
	ownSource   = lazy.Regexp(`\$(\{?)BASH_SOURCE(?:\[0\])?([^\w\[])`)
)

// strictFiles gives what to insert into the check's script, and the files that this needs in the check's folder.
func strictFiles(check Check) (insertions []insertion, files map[string]string) {
	stmts, _ := script.Statements(check.Script)
	folder, files := ".", map[string]string{}
	for _, stmt := range stmts {
		for node := range syntax.Preorder(stmt) {
			call, isCall := node.(*syntax.CallExpr)
			if !isCall || len(call.Args) == 0 {
				continue
			}
			words, at := script.Words(call), 0
			if words[0] == "cd" {
				folder = path.Join(folder, words[len(words)-1])
			} else if slices.Contains([]string{"sh", "bash", "dash"}, path.Base(words[0])) {
				at = scriptAmong(words)
			}
			file := path.Join(folder, words[at])
			if !check.isTest(file) {
				continue
			}
			text, _ := check.Read(file)
			shell, start := strings.Join(words[:at], " "), ""
			if line := shellLine().FindStringSubmatch(text); at == 0 && line != nil && strings.Contains(words[0], "/") {
				shell, start = line[1], line[1]+" "
			} else if at == 0 || text == "" {
				continue
			}
			name := fmt.Sprint("script-", len(insertions))
			// The comparison guards against a folder that was followed wrongly, and a file that the check has changed.
			files[name] = fmt.Sprintf(`cmp -s "$0" "$TEAMTUI_CHECK/%s.sh" || exec %s "$0" "$@"; `, name, shell) + stopAtFailures(text)
			files[name+".sh"] = text
			insertions = append(insertions, insertion{call.Args[len(call.Args)-len(words)+at].Pos().Offset(), fmt.Sprintf(`%s-c '. "$TEAMTUI_CHECK/%s"' `, start, name)})
		}
	}
	return insertions, files
}

// scriptAmong gives the place of the file that a shell is to read, or 0.
func scriptAmong(words []string) int {
	for i := 1; i < len(words); i++ {
		switch option := words[i]; {
		case !shellOption().MatchString(option):
			return i
		case strings.HasPrefix(option, "--"):
		case strings.ContainsAny(option, "cn"):
			return 0
		case strings.HasSuffix(option, "o"):
			i++
		}
	}
	return 0
}

// stopAtFailures ends a script at a top-level statement whose failure nothing looks at.
func stopAtFailures(source string) string {
	stmts, _ := script.Statements(source)
	r := rewriter{source: source}
	for i := 1; i < len(stmts); i++ {
		if last := stmts[i-1]; mustSucceed(last) && !readsStatus().MatchString(r.textOf(stmts[i])) {
			r.insert(stmts[i].Pos(), fmt.Sprintf(`_teamtui=$?; [ $_teamtui = 0 ] || { echo "$0: line %d failed" >&2; exit $_teamtui; }; `, last.Pos().Line()))
		}
	}
	return ownSource().ReplaceAllString(r.result(), "$$${1}0$2")
}

// mustSucceed spares what a script without -e honestly lets fail: a condition, and a command whose output it keeps to look at.
func mustSucceed(stmt *syntax.Stmt) bool {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.BinaryCmd:
		if cmd.Op == syntax.AndStmt {
			return (isCallOf(cmd.Y, "echo", "printf") || isAssertion(cmd.Y)) && !isGuard(stmt)
		}
		return cmd.Op == syntax.OrStmt || mustSucceed(cmd.Y)
	case *syntax.CallExpr:
		keepsOutput := len(cmd.Args) == 0 || slices.ContainsFunc(stmt.Redirs, writesOutput)
		return !stmt.Background && (isAssertion(stmt) || !keepsOutput && !isCallOf(stmt, "rm", "rmdir", "kill", "wait"))
	}
	return isAssertion(stmt)
}

func isAssertion(stmt *syntax.Stmt) bool {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.TestClause:
		return true
	case *syntax.BinaryCmd:
		return cmd.Op == syntax.Pipe && isAssertion(cmd.Y)
	}
	return isCallOf(stmt, "[", "test", "grep", "diff", "cmp")
}

func writesOutput(r *syntax.Redirect) bool {
	return slices.Contains([]syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.RdrAll}, r.Op)
}

func isCallOf(stmt *syntax.Stmt, programs ...string) bool {
	call, isCall := stmt.Cmd.(*syntax.CallExpr)
	return isCall && len(call.Args) > 0 && slices.Contains(programs, script.Words(call)[0])
}
