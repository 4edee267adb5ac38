package source

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
)

// goReader walks the tree of Go's own parser.
type goReader struct {
	*File
	base  token.Pos
	scope scope
}

func (f *File) findGoStatements() {
	tree, err := parser.ParseFile(token.NewFileSet(), "", f.Text, parser.SkipObjectResolution)
	if err != nil {
		f.Doubtful = true
		(&braceReader{f}).block(0, len(f.Tokens), scope{members: true})
		return
	}
	ast.Walk(goReader{File: f, base: tree.FileStart}, tree)
}

// tokens gives a node's range.
func (r goReader) tokens(node ast.Node) (first, end int) {
	return r.index(node.Pos()), r.index(node.End())
}

func (r goReader) index(at token.Pos) int {
	i, _ := slices.BinarySearchFunc(r.Tokens, int(at-r.base), func(t Token, offset int) int { return cmp.Compare(t.Start, offset) })
	return i
}

// Visit implements ast.Visitor.
func (r goReader) Visit(node ast.Node) ast.Visitor {
	switch n := node.(type) {
	case *ast.FuncDecl:
		r.scope = scope{function: r.function(n.Type)}
	case *ast.FuncLit:
		r.scope = scope{function: r.function(n.Type)}
	case *ast.ArrayType, *ast.MapType, *ast.ChanType, *ast.FuncType, *ast.StructType, *ast.InterfaceType, *ast.TypeSpec:
		r.markType(r.tokens(n))
		return nil
	case *ast.ValueSpec:
		if first, end := r.tokens(n); r.scope.function == nil && len(n.Values) > 0 {
			r.add(Statement{Kind: Field, First: first, End: end, From: r.index(n.Values[0].Pos()), To: end}, r.scope)
		}
	case *ast.BlockStmt:
		r.list(n.List)
	case *ast.CaseClause:
		r.list(n.Body)
	case *ast.CommClause:
		r.list(n.Body)
	case *ast.IfStmt:
		if other, chained := n.Else.(*ast.IfStmt); chained {
			s := r.statement(other)
			s.Sole = true
			r.add(s, r.scope)
		}
	case *ast.ForStmt:
		r.scope = r.scope.within(r.statement(n))
	}
	return r
}

func (r goReader) function(signature *ast.FuncType) *Function {
	function := &Function{}
	if signature.Results != nil {
		for _, field := range signature.Results.List {
			for range max(1, len(field.Names)) {
				function.Results = append(function.Results, r.Span(r.tokens(field.Type)))
			}
		}
	}
	return function
}

func (r goReader) list(statements []ast.Stmt) {
	for _, node := range statements {
		r.add(r.statement(node), r.scope)
	}
}

func (r goReader) statement(node ast.Stmt) Statement {
	first, end := r.tokens(node)
	s := Statement{Kind: Action, First: first, End: end, Whole: end, From: first, To: end}
	header := func(kind Kind, value ast.Expr, body token.Pos) {
		s.Kind, s.End, s.To = kind, r.index(body), first
		if value != nil {
			s.From, s.To = r.tokens(value)
		}
	}
	switch n := node.(type) {
	case *ast.LabeledStmt:
		s = r.statement(n.Stmt)
		s.Labelled = true
	case *ast.IfStmt:
		header(If, n.Cond, n.Body.Pos())
	case *ast.ForStmt:
		header(While, n.Cond, n.Body.Pos())
	case *ast.RangeStmt:
		header(Header, n.X, n.Body.Pos())
	case *ast.SwitchStmt:
		header(Header, n.Tag, n.Body.Pos())
	case *ast.TypeSwitchStmt:
		header(Header, nil, n.Body.Pos())
	case *ast.SelectStmt:
		header(Header, nil, n.Body.Pos())
	case *ast.CaseClause:
		header(Field, nil, n.Colon)
		s.From, s.To = first+1, s.End
	case *ast.CommClause:
		header(Declaration, nil, n.Colon)
	case *ast.BlockStmt, *ast.EmptyStmt:
		return Statement{}
	case *ast.DeclStmt:
		if r.Is(first, "type") {
			s.Kind = Declaration
		}
	}
	return s
}
