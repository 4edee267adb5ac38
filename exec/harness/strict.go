package harness

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"teamtui/exec/script"
	"teamtui/internal/lazy"
	"teamtui/internal/phrase"
)

// strict is a script rewritten so that each top-level statement must succeed, and notes that it begins.
// It calls the functions of hooks/prelude.sh.
type strict struct {
	text  string
	steps []step
	whole bool // all of it was understood, so it notes its end too, as one step more
}

// step is a top-level statement, or one part of a top-level list with &&.
type step struct {
	line   uint
	text   string
	mayEnd bool // it holds the script's own exit or exec, or a function does
	works  bool // it does more than end or clean up
}

// rewriter only inserts text, and never a line end.
type rewriter struct {
	source     string
	insertions []insertion
	steps      []step
	pipes      int
	mayEnd     bool
}

type insertion struct {
	at   uint
	text string
}

var (
	readsStatus = lazy.Regexp(`\$\{?(?:\?|PIPESTATUS)`)
	unsetsExit  = lazy.Regexp(`\bset +(?:\+[a-z]*e|\+o errexit)`)
	onlyTidies  = lazy.Regexp(`^(?:exit|echo|printf|rm|kill|cd)\b[^&|;(]*$`)
)

func makeStrict(source string, more ...insertion) strict {
	stmts, whole := script.Statements(source)
	if !whole && len(stmts) > 0 {
		stmts = stmts[:len(stmts)-1] // it may be cut
	}
	r := rewriter{source: source}
	mayFail := true
	for i, stmt := range stmts {
		text, before := r.textOf(stmt), len(r.steps)
		switch reads := i > 0 && readsStatus().MatchString(text) && (unsetsExit().MatchString(source[:stmt.Pos().Offset()]) || !escapesExit(stmts[i-1])); {
		case reads && strings.Contains(text, "PIPESTATUS"): // any command would change that, so it joins the step before
			r.steps[before-1].mayEnd = r.steps[before-1].mayEnd || strings.Contains(text, "exit")
		case reads:
			r.insert(stmt.Pos(), fmt.Sprintf("{ _teamtui_note %d && :; } 2>/dev/null; ", before))
			r.addSteps(stmt)
		default:
			r.insert(stmt.Pos(), r.mark(mayFail))
			r.addSteps(stmt)
		}
		syntax.Walk(stmt, r.adapt)
		mayFail = stmt.Background || isGuard(stmt)
	}
	r.insertions = append(r.insertions, more...)
	text := r.result()
	if whole {
		text += "\n\n" + r.mark(mayFail)
	}
	return strict{text: text, steps: r.steps, whole: whole}
}

func (r *rewriter) result() string {
	slices.SortStableFunc(r.insertions, func(a, b insertion) int { return cmp.Compare(a.at, b.at) })
	var text strings.Builder
	done := uint(0)
	for _, in := range r.insertions {
		text.WriteString(r.source[done:in.at] + in.text)
		done = in.at
	}
	return text.String() + r.source[done:]
}

func (r *rewriter) insert(at syntax.Pos, text string) {
	r.insertions = append(r.insertions, insertion{min(at.Offset(), uint(len(r.source))), text})
}

func (r *rewriter) textOf(node syntax.Node) string {
	end := min(node.End().Offset(), uint(len(r.source)))
	return r.source[min(node.Pos().Offset(), end):end]
}

// mark gives the text that begins the next step. The redirection hides it from `set -x`.
func (r *rewriter) mark(mayHaveFailed bool) string {
	if mayHaveFailed {
		return fmt.Sprintf("{ :; _teamtui_step %d; } 2>/dev/null; ", len(r.steps))
	}
	return fmt.Sprintf("{ _teamtui_step %d; } 2>/dev/null || exit; ", len(r.steps))
}

func (r *rewriter) addSteps(stmt *syntax.Stmt) {
	if list, ok := stmt.Cmd.(*syntax.BinaryCmd); ok && list.Op == syntax.AndStmt && !stmt.Background && !readsStatus().MatchString(r.textOf(list.Y)) {
		r.addSteps(list.X)
		r.insert(list.OpPos, fmt.Sprintf("&& { _teamtui_step %d; } 2>/dev/null ", len(r.steps)))
		r.addSteps(list.Y)
		return
	}
	text, mayEnd := r.textOf(stmt), false
	for words := range commands(stmt) {
		mayEnd = mayEnd || words[0] == "exit"
	}
	mayEnd = mayEnd || strings.Contains(text, "exec ")
	if _, isFunction := stmt.Cmd.(*syntax.FuncDecl); isFunction {
		r.mayEnd = r.mayEnd || mayEnd
	}
	r.steps = append(r.steps, step{stmt.Pos().Line(), phrase.FirstLine(text, maxMessage), mayEnd || r.mayEnd, !onlyTidies().MatchString(text)})
}

// commands yields the words of each simple command in a node.
func commands(node syntax.Node) func(func([]string) bool) {
	return func(yield func([]string) bool) {
		for inner := range syntax.Preorder(node) {
			if call, ok := inner.(*syntax.CallExpr); ok && len(call.Args) > 0 && !yield(script.Words(call)) {
				return
			}
		}
	}
}

// escapesExit reports a statement that can fail without ending a script under -e.
func escapesExit(stmt *syntax.Stmt) bool {
	list, isList := stmt.Cmd.(*syntax.BinaryCmd)
	return stmt.Negated || isList && list.Op == syntax.AndStmt
}

// isGuard reports a statement such as `grep -q bad log && exit 1`, for which false is the good result.
func isGuard(stmt *syntax.Stmt) bool {
	list, isList := stmt.Cmd.(*syntax.BinaryCmd)
	if !isList || list.Op != syntax.AndStmt {
		return false
	}
	var last []string
	for last = range commands(list.Y) {
		continue
	}
	return len(last) == 2 && last[0] == "exit" && last[1] != "0" || len(last) > 0 && slices.Contains([]string{"fail", "die"}, last[0])
}

// adapt keeps the hooks in place where a command would drop them, and mends pipelines.
func (r *rewriter) adapt(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Assign:
		if node.Name != nil && node.Name.Value == "PYTHONPATH" && node.Value != nil && !node.Append && !strings.HasPrefix(r.textOf(node.Value), "~") {
			r.insert(node.Value.Pos(), `"$_teamtui_python":`)
		}
	case *syntax.CallExpr:
		if len(node.Args) == 0 {
			break
		}
		if program := node.Args[0].Lit(); strings.Contains(program, "/") && slices.Contains([]string{"go", "cargo", "ctest", "mvn", "mvnw", "node"}, path.Base(program)) {
			r.insert(node.Args[0].Pos(), `/bin/sh "$TEAMTUI_CHECK/run.sh" `)
		}
	case *syntax.BinaryCmd:
		if (node.Op == syntax.Pipe || node.Op == syntax.PipeAll) && leavesEarly(node.Y) {
			r.pipes++
			r.insert(startOf(node.X), " { ( ")
			r.insert(node.OpPos, fmt.Sprintf(" ) || _teamtui_forgive %d; } ", r.pipes))
			r.insert(startOf(node.Y), "{ ")
			r.insert(node.Y.End(), fmt.Sprintf(" || _teamtui_status=$?; _teamtui_drain %d; }", r.pipes))
		}
	}
	return true
}

// startOf is past the ! of a pipeline, which the parser gives to its first command.
func startOf(stmt *syntax.Stmt) syntax.Pos {
	if list, ok := stmt.Cmd.(*syntax.BinaryCmd); ok {
		return startOf(list.X)
	}
	if len(stmt.Redirs) > 0 && (stmt.Cmd == nil || stmt.Cmd.Pos().After(stmt.Redirs[0].Pos())) {
		return stmt.Redirs[0].Pos()
	}
	if stmt.Cmd == nil {
		return stmt.Pos()
	}
	return stmt.Cmd.Pos()
}

var earlyReader = lazy.Regexp(`^(?:head|read)\b|^(?:[ef]?grep|rg) (?:.* )?(?:-[a-zA-Z]*[qml]|--quiet|--silent|--max-count)|^sed .*[\d/;{ ]q\b|^awk .*\bexit\b`)

// leavesEarly reports a command that may end before its input does.
func leavesEarly(reader *syntax.Stmt) bool {
	call, ok := reader.Cmd.(*syntax.CallExpr)
	hasText := slices.ContainsFunc(reader.Redirs, func(r *syntax.Redirect) bool { return r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc })
	return ok && !hasText && earlyReader().MatchString(strings.Join(script.Words(call), " "))
}
