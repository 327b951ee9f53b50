package syntax

import "github.com/yuin/gopher-lua/ast"

func (p *parser) atBlockEnd() bool {
	switch p.token.kind {
	case "else", "elseif", "end", "until", tokenEnd:
		return true
	}
	return false
}

func (p *parser) block() []ast.Stmt {
	defer p.scope()()
	return p.statements()
}

// scope starts a scope for locals, and returns the function that ends it.
func (p *parser) scope() func() {
	f, count := p.function, len(p.function.locals)
	return func() { f.locals = f.locals[:count] }
}

func (p *parser) statements() []ast.Stmt {
	p.nest()
	var list []ast.Stmt
	for last := false; !last && !p.atBlockEnd(); p.accept(";") {
		last = p.token.kind == "return" || p.token.kind == "break"
		list = append(list, p.statement()...)
	}
	p.nesting--
	return list
}

func (p *parser) statement() []ast.Stmt {
	line := p.token.line
	var statement ast.Stmt
	switch {
	case p.accept("local"):
		return p.localStatement()
	case p.accept("if"):
		statement = p.ifStatement(line)
	case p.accept("while"):
		statement = p.whileStatement(line)
	case p.accept("repeat"):
		statement = p.repeatStatement(line)
	case p.accept("for"):
		statement = p.forStatement(line)
	case p.accept("function"):
		statement = p.functionStatement(line)
	case p.accept("do"):
		statement = &ast.DoBlockStmt{Stmts: p.block()}
		p.close("end", "do", line)
	case p.accept("return"):
		node := place(p, &ast.ReturnStmt{}, line)
		if !p.atBlockEnd() && p.token.kind != ";" {
			node.Exprs = p.expressions()
		}
		statement = node
	case p.accept("break"):
		if p.function.loop == nil {
			p.fail("no loop to break")
		}
		p.function.loop.breaks = true
		statement = &ast.BreakStmt{}
	default:
		statement = p.callOrAssignment()
	}
	return []ast.Stmt{statement}
}

func (p *parser) names(first string) []string {
	names := []string{first}
	for p.accept(",") {
		names = append(names, p.name())
	}
	return names
}

func (p *parser) localStatement() []ast.Stmt {
	if p.accept("function") {
		name := p.name()
		declaration := &ast.LocalAssignStmt{Names: p.declare(name)}
		target := p.variable(name)
		return []ast.Stmt{declaration, p.assign([]operand{target}, []ast.Expr{p.functionBody(p.lexer.line).expr}, p.lastLine)}
	}
	names := p.names(p.name())
	node := &ast.LocalAssignStmt{}
	if p.accept("=") {
		node.Exprs = p.expressions()
	}
	node.Names = p.declare(names...)
	return []ast.Stmt{node}
}

func (p *parser) ifStatement(line int) ast.Stmt {
	first := &ast.IfStmt{}
	for node := first; ; {
		p.branch()
		node.Condition = p.expression().expr
		p.expect("then")
		node.Then = p.block()
		if !p.accept("elseif") {
			if p.accept("else") {
				node.Else = p.block()
			}
			p.close("end", "if", line)
			return first
		}
		next := &ast.IfStmt{}
		node.Else, node = []ast.Stmt{next}, next
	}
}

// loopBody parses the inside of a loop.
func (p *parser) loopBody(parse func() []ast.Stmt) []ast.Stmt {
	p.branch()
	f := p.function
	outer, closures := f.loop, f.closures
	f.loop = &loop{}
	body := parse()
	if f.loop.breaks && f.closures > closures {
		body = append(p.closeOnBreak(), body...)
	}
	f.loop = outer
	return body
}

func (p *parser) doBlock(opener string, line int) []ast.Stmt {
	p.expect("do")
	body := p.loopBody(p.block)
	p.close("end", opener, line)
	return body
}

func (p *parser) whileStatement(line int) ast.Stmt {
	test := &ast.IfStmt{Condition: p.expression().expr, Else: []ast.Stmt{&ast.BreakStmt{}}}
	body := append([]ast.Stmt{test}, p.doBlock("while", line)...)
	return place(p, &ast.WhileStmt{Condition: &ast.TrueExpr{}, Stmts: p.landingPad(body, line)}, line)
}

func (p *parser) repeatStatement(line int) ast.Stmt {
	defer p.scope()() // the condition sees the body's locals
	body := p.landingPad(p.loopBody(p.statements), line)
	p.close("until", "repeat", line)
	return &ast.RepeatStmt{Stmts: body, Condition: p.expression().expr}
}

func (p *parser) forStatement(line int) ast.Stmt {
	defer p.scope()()
	name := p.name()
	if p.accept("=") {
		node := &ast.NumberForStmt{Init: p.loopBound("initial value")}
		p.expect(",")
		node.Limit = p.loopBound("limit")
		if p.accept(",") {
			node.Step = p.loopBound("step")
		}
		node.Name = p.declare(name)[0]
		node.Stmts = p.doBlock("for", line)
		return place(p, node, line)
	}
	if p.token.kind != "," && p.token.kind != "in" {
		p.fail("'=' or 'in' expected")
	}
	names := p.names(name)
	p.expect("in")
	node := place(p, &ast.GenericForStmt{}, p.token.line, Iterator)
	node.Exprs = p.expressions()
	node.Names = p.declare(names...)
	node.Stmts = p.landingPad(p.doBlock("for", line), line)
	return p.withThreeValues(node)
}

func (p *parser) functionStatement(line int) ast.Stmt {
	target := p.variable(p.name())
	for chain := 0; p.accept("."); chain++ {
		p.limit(chain, maxChain, "expression", "fields and calls")
		target = p.index(target, p.text(p.name()))
	}
	var implied []string
	if p.accept(":") {
		target, implied = p.index(target, p.text(p.name())), []string{"self"}
	}
	return p.assign([]operand{target}, []ast.Expr{p.functionBody(line, implied...).expr}, line)
}

func (p *parser) callOrAssignment() ast.Stmt {
	target := p.suffixed()
	if call, ok := target.expr.(*ast.FuncCallExpr); ok && !call.AdjustRet {
		return &ast.FuncCallStmt{Expr: call}
	}
	var targets []operand
	for {
		if !target.assignable {
			p.fail("syntax error")
		}
		targets = append(targets, target)
		if !p.accept(",") {
			break
		}
		p.limitIn(p.function, len(targets), maxNesting-2, "variables in assignment")
		target = p.suffixed()
	}
	p.expect("=")
	values := p.expressions()
	return p.assign(targets, values, p.lastLine)
}
