package script

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxScript is the number of bytes of a script that are parsed. The parser
// recurses, so endless brackets would otherwise overflow the stack.
const maxScript = 64 << 10

type readFunc = func(path string) (string, bool)

// flow says what becomes of a failure at one place in a script.
type flow struct {
	final       bool // the status here becomes the status of something that decides
	aborts      bool // a failure here ends a shell that decides, if errexit is set
	shell       bool // the exit status of this shell decides
	kept        bool // the status is saved for a later command
	conditional bool // this place may not be reached
}

// shell is the state that a subshell inherits and cannot hand back.
type shell struct {
	errexit, pipefail bool
	exited            bool
	isInner           bool // the script started this shell, so ForOldBash has not seen its text
	dir               string
}

// walker lists the commands of a script in order, and works out which of them
// decide its exit status.
type walker struct {
	shell
	read      readFunc
	calls     []call
	functions map[string]*syntax.Stmt
	inner     int
}

func parseCalls(script string, read readFunc) []call {
	w := walker{shell: shell{errexit: true, pipefail: true}, read: read, functions: map[string]*syntax.Stmt{}}
	w.script(script, flow{final: true, aborts: true, shell: true})
	checkedLater := false
	for i, c := range slices.Backward(w.calls) {
		checkedLater = checkedLater || c.tests()
		w.calls[i].decides = c.decides || c.kept && checkedLater
	}
	return w.calls
}

func (w *walker) decides(f flow) bool { return f.final || f.aborts && w.errexit }

// statements returns those before any syntax error, which is what bash runs.
func statements(text string) (stmts []*syntax.Stmt) {
	for stmt, err := range syntax.NewParser().StmtsSeq(strings.NewReader(text[:min(len(text), maxScript)])) {
		// The parser stops at an error by itself, and panics if the loop stops first.
		if err == nil {
			stmts = append(stmts, stmt)
		}
	}
	return stmts
}

func (w *walker) script(text string, f flow) {
	w.list(statements(strings.ReplaceAll(text, "\r\n", "\n")), f)
}

func (w *walker) list(stmts []*syntax.Stmt, f flow) {
	for i, s := range stmts {
		each := f
		if i < len(stmts)-1 {
			each.final, each.kept = false, f.kept || usesStatus(stmts[i+1])
		}
		if !w.exited {
			w.stmt(s, each)
		}
	}
}

// subshell runs walk with the flow that holds inside a child shell.
func (w *walker) subshell(f flow, walk func(flow)) {
	outer, decides := w.shell, w.decides(f)
	f.aborts = decides && (f.aborts || !w.errexit)
	f.final, f.shell = decides, decides
	walk(f)
	w.shell = outer
}

func (w *walker) stmt(s *syntax.Stmt, f flow) {
	if s.Negated {
		f.aborts = false
	}
	if s.Background {
		f = flow{kept: f.kept, conditional: true}
	}
	branch := f
	branch.conditional = true
	switch c := s.Cmd.(type) {
	case *syntax.CallExpr:
		w.callExpr(c, f)
	case *syntax.BinaryCmd:
		w.binary(c, f)
	case *syntax.Block:
		w.list(c.Stmts, f)
	case *syntax.Subshell:
		w.subshell(f, func(f flow) { w.list(c.Stmts, f) })
	case *syntax.IfClause:
		w.ifClause(c, branch)
	case *syntax.WhileClause:
		w.list(c.Cond, flow{shell: f.shell, kept: true, conditional: true})
		w.list(c.Do, branch)
	case *syntax.ForClause:
		w.list(c.Do, branch)
	case *syntax.CaseClause:
		for _, item := range c.Items {
			w.list(item.Stmts, branch)
		}
	case *syntax.TimeClause:
		if c.Stmt != nil {
			w.stmt(c.Stmt, f)
		}
	case *syntax.FuncDecl:
		if c.Name != nil {
			w.functions[c.Name.Value] = c.Body
		}
	case *syntax.TestClause, *syntax.ArithmCmd:
		w.substitutions(c, flow{kept: true})
		w.record([]string{"[["}, f)
		w.calls[len(w.calls)-1].unheeded = hasOldBash && w.isInner && w.decides(f) && !f.final
	case *syntax.DeclClause:
		w.substitutions(c, flow{kept: true})
	}
}

func (w *walker) binary(c *syntax.BinaryCmd, f flow) {
	left, right := f, f
	switch c.Op {
	case syntax.AndStmt:
		left.aborts, right.conditional = false, f.conditional || !f.final
	case syntax.OrStmt:
		left = flow{shell: f.shell, kept: f.kept || setsVariable(c.Y), conditional: true}
		right.conditional = true
	default:
		if !w.pipefail {
			left = flow{kept: f.kept, conditional: f.conditional}
		}
		w.subshell(left, func(f flow) { w.stmt(c.X, f) })
		w.subshell(right, func(f flow) { w.stmt(c.Y, f) })
		return
	}
	start := len(w.calls)
	w.stmt(c.X, left)
	middle := len(w.calls)
	w.stmt(c.Y, right)
	if c.Op == syntax.OrStmt {
		w.decideThrough(start, middle)
	}
}

func (w *walker) ifClause(c *syntax.IfClause, f flow) {
	start := len(w.calls)
	w.list(c.Cond, flow{shell: f.shell, conditional: true})
	middle := len(w.calls)
	w.list(c.Then, f)
	if c.Else != nil {
		w.ifClause(c.Else, f)
	}
	w.decideThrough(start, middle)
}

// decideThrough lets the calls of a condition decide if the calls after them,
// which are its branches, can fail the script.
func (w *walker) decideThrough(start, end int) {
	if slices.ContainsFunc(w.calls[end:], call.tests) {
		for i := start; i < end; i++ {
			w.calls[i].decides = true
		}
	}
}

func (w *walker) callExpr(c *syntax.CallExpr, f flow) {
	if len(c.Args) == 0 {
		w.substitutions(c, f)
		return
	}
	w.substitutions(c, flow{kept: true})
	var words []string
	for _, arg := range c.Args {
		words = append(words, wordText(arg.Parts))
	}
	if words = unwrap(words); len(words) == 0 {
		return
	}
	switch words[0] {
	case "set":
		w.setOptions(words[1:])
	case "cd":
		w.dir = path.Join(w.dir, words[len(words)-1])
	case "exit":
		w.exited = !f.conditional
		f.final = f.shell
	}
	if !w.follow(words, f) {
		w.record(words, f)
	}
}

func (w *walker) record(words []string, f flow) {
	w.calls = append(w.calls, call{
		program: words[0], args: words[1:], dir: w.dir,
		decides: w.decides(f), kept: f.kept, conditional: f.conditional,
	})
}

func (w *walker) substitutions(node syntax.Node, f flow) {
	syntax.Walk(node, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.CmdSubst:
			w.subshell(f, func(f flow) { w.list(n.Stmts, f) })
		case *syntax.ProcSubst:
			w.subshell(flow{kept: true}, func(f flow) { w.list(n.Stmts, f) })
		default:
			return true
		}
		return false
	})
}
