package syntax

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/gopher-lua/ast"

	"github.com/minired/minired/internal/lua/number"
)

// This file builds the nodes, each in a shape that steps around a fault of gopher-lua.

// Iterator is the operand name of the function that a generic for calls.
const Iterator = "iterator '(for generator)'"

// batch bounds the registers, of which a function has 200, that one helper call takes.
const batch = 32

func ident(name string) ast.Expr { return &ast.IdentExpr{Value: name} }

// isOpen reports whether an expression gives any number of values.
func isOpen(expr ast.Expr) bool {
	switch expr := expr.(type) {
	case *ast.FuncCallExpr:
		return !expr.AdjustRet
	case *ast.Comma3Expr:
		return !expr.AdjustRet
	}
	return false
}

// single cuts an expression to its first value.
func single(expr ast.Expr) ast.Expr {
	switch expr := expr.(type) {
	case *ast.FuncCallExpr:
		expr.AdjustRet = true
	case *ast.Comma3Expr:
		expr.AdjustRet = true
	}
	return expr
}

func (p *parser) text(text string) operand {
	p.constant(text)
	return operand{expr: &ast.StringExpr{Value: text}}
}

// number spells a number so that gopher-lua cannot take it for octal or lose a zero's sign.
func (p *parser) number(value float64) operand {
	digits := strconv.FormatFloat(value, 'e', -1, 64)
	p.constant(digits)
	return operand{expr: &ast.NumberExpr{Value: digits}, literal: true, value: value}
}

func (p *parser) helper(kind Helper, detail string) ast.Expr {
	return p.text(helperMark + string(rune(kind)) + detail).expr
}

// help calls a helper for one value.
func (p *parser) help(kind Helper, detail string, args []ast.Expr, names ...string) ast.Expr {
	callee := p.helper(kind, detail)
	if len(args) > batch {
		head := []ast.Expr{callee}
		for callee = p.helper(Gather, ""); len(args) > batch; args = args[batch:] {
			single(args[batch-1])
			callee = &ast.FuncCallExpr{Func: callee, Args: append(head, args[:batch]...)}
			head = []ast.Expr{&ast.TrueExpr{}}
		}
		args = append([]ast.Expr{&ast.FalseExpr{}}, args...)
	}
	return place(p, &ast.FuncCallExpr{Func: callee, Args: args, AdjustRet: true}, p.lastLine, names...)
}

func (p *parser) variable(name string) operand {
	found, own := p.resolve(p.function, name)
	switch {
	case own:
		return operand{expr: ident(found.unique), name: "local '" + name + "'", local: true, assignable: true}
	case found != nil:
		return operand{expr: ident(found.unique), name: "upvalue '" + name + "'", assignable: true}
	}
	p.constant(name)
	expr := ident(name)
	if name == "arg" { // gopher-lua declares a local of this name
		expr = &ast.AttrGetExpr{Object: ident(Globals), Key: p.text(name).expr}
	}
	return operand{expr: place(p, expr, p.lastLine), name: "global '" + name + "'", global: name, assignable: true}
}

func (p *parser) index(object, key operand) operand {
	field := "?"
	if text, ok := key.expr.(*ast.StringExpr); ok {
		field, _, _ = strings.Cut(text.Value, "\x00")
	}
	node := place(p, &ast.AttrGetExpr{Object: object.expr, Key: key.expr}, p.lastLine, object.name)
	return operand{expr: node, name: "field '" + field + "'", object: &object, key: &key, assignable: true}
}

func (p *parser) unary(operator string, value operand) operand {
	var node ast.Expr
	switch {
	case operator == "not":
		node = &ast.UnaryNotOpExpr{Expr: value.expr}
	case operator == "#":
		node = &ast.UnaryLenOpExpr{Expr: value.expr}
	case value.literal:
		return p.number(-value.value)
	default:
		node = &ast.UnaryMinusOpExpr{Expr: value.expr}
	}
	return operand{expr: place(p, node, p.lastLine, value.name)}
}

func (p *parser) binary(operator string, left, right operand) operand {
	switch operator {
	case "and", "or":
		p.branch()
		return operand{expr: &ast.LogicalOpExpr{Operator: operator, Lhs: left.expr, Rhs: right.expr}}
	case "<", ">", "<=", ">=", "==", "~=":
		p.branch()
		return operand{expr: place(p, &ast.RelationalOpExpr{Operator: operator, Lhs: left.expr, Rhs: right.expr}, p.lastLine)}
	}
	return p.arithmetic(operator, left, right)
}

// arithmetic uses a helper where gopher-lua would compute % and ^ differently or turn -0 into 0.
func (p *parser) arithmetic(operator string, left, right operand) operand {
	constant := left.literal && right.literal
	if constant {
		value := number.Apply(operator[0], left.value, right.value)
		if !math.IsNaN(value) && (operator != "/" || right.value != 0) {
			return p.number(value)
		}
	}
	additive := operator == "+" || operator == "-"
	neverMinusZero := additive && !constant && (left.value != 0 || right.value != 0)
	outOfRegisters := left.helpers >= batch && operator != "%" && operator != "^"
	if neverMinusZero || outOfRegisters {
		node := &ast.ArithmeticOpExpr{Operator: operator, Lhs: left.expr, Rhs: right.expr}
		return operand{expr: place(p, node, p.lastLine, left.name, right.name), helpers: left.helpers}
	}
	kind, args := Arithmetic, []ast.Expr{left.expr, single(right.expr)}
	if left.local {
		kind = Reversed
		slices.Reverse(args)
	}
	return operand{expr: p.help(kind, operator, args, left.name, right.name), helpers: left.helpers + 1}
}

// loopBound parses a bound of a numeric for, where gopher-lua would refuse a string.
func (p *parser) loopBound(which string) ast.Expr {
	bound := p.expression()
	if bound.literal {
		return bound.expr
	}
	return p.help(LoopBound, which, []ast.Expr{single(bound.expr)})
}

// assign evaluates everything into temporaries before it stores anything. gopher-lua
// stores each value as it comes, and can build a call on top of a parameter and the
// locals above it.
func (p *parser) assign(targets []operand, values []ast.Expr, line int) ast.Stmt {
	var steps []ast.Stmt
	keep := func(part *operand) ast.Expr {
		overwritten := func(target operand) bool { return target.local && target.name == part.name }
		if part.local && !slices.ContainsFunc(targets, overwritten) {
			return part.expr
		}
		name := p.temporary()
		steps = append(steps, &ast.LocalAssignStmt{Names: []string{name}, Exprs: []ast.Expr{part.expr}})
		return ident(name)
	}
	stores := make([]ast.Stmt, len(targets))
	evaluate := &ast.LocalAssignStmt{Exprs: values}
	for i, target := range targets {
		destination := target.expr
		if target.global != "" {
			destination = place(p, &ast.AttrGetExpr{Object: ident(Globals), Key: p.text(target.global).expr}, line)
		} else if target.object != nil {
			destination = place(p, &ast.AttrGetExpr{Object: keep(target.object), Key: keep(target.key)}, line, target.object.name)
		}
		name := p.temporary()
		evaluate.Names = append(evaluate.Names, name)
		stores[len(targets)-1-i] = &ast.AssignStmt{Lhs: []ast.Expr{destination}, Rhs: []ast.Expr{ident(name)}}
	}
	return &ast.DoBlockStmt{Stmts: append(append(steps, evaluate), stores...)}
}

// landingPad starts a loop with an instruction that does nothing, because gopher-lua
// misdirects a backward jump that lands on another jump.
func (p *parser) landingPad(body []ast.Stmt, line int) []ast.Stmt {
	pad := place(p, &ast.LocalAssignStmt{Names: []string{p.temporary()}}, line)
	return append([]ast.Stmt{&ast.DoBlockStmt{Stmts: []ast.Stmt{pad}}}, body...)
}

// closeOnBreak makes a loop's own block capture a local, in code that never runs. Only
// then does gopher-lua's break detach closures from the locals of the blocks inside it.
func (p *parser) closeOnBreak() []ast.Stmt {
	name := p.temporary()
	capture := &ast.FunctionExpr{ParList: &ast.ParList{}, Stmts: []ast.Stmt{&ast.ReturnStmt{Exprs: []ast.Expr{ident(name)}}}}
	return []ast.Stmt{
		&ast.LocalAssignStmt{Names: []string{name}},
		&ast.IfStmt{Condition: &ast.FalseExpr{}, Then: []ast.Stmt{&ast.ReturnStmt{Exprs: []ast.Expr{capture}}}},
	}
}

// withThreeValues gives a generic for exactly its function, state and first key, where
// gopher-lua would count the loop's variables instead.
func (p *parser) withThreeValues(loop *ast.GenericForStmt) ast.Stmt {
	if call, ok := loop.Exprs[0].(*ast.FuncCallExpr); ok && len(loop.Exprs) == 1 && isOpen(call) {
		return loop
	}
	evaluate := &ast.LocalAssignStmt{Names: []string{p.temporary(), p.temporary(), p.temporary()}, Exprs: loop.Exprs}
	loop.Exprs = []ast.Expr{ident(evaluate.Names[0]), ident(evaluate.Names[1]), ident(evaluate.Names[2])}
	return &ast.DoBlockStmt{Stmts: []ast.Stmt{evaluate, loop}}
}
