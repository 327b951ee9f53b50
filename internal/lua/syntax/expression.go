package syntax

import "github.com/yuin/gopher-lua/ast"

// operand is a parsed expression.
type operand struct {
	expr ast.Expr
	name string // for error messages, such as "local 'x'"

	local      bool // a local of the running function, which Lua reads as late as it can
	assignable bool
	global     string   // the name, if it is a global
	object     *operand // with key, the parts of an indexing
	key        *operand

	literal bool // a number known now
	value   float64
	helpers int // how many arithmetic helpers are nested on the left
}

const (
	concatPrecedence = 4
	unaryPrecedence  = 7
)

func precedence(operator string) int {
	switch operator {
	case "or":
		return 1
	case "and":
		return 2
	case "<", ">", "<=", ">=", "==", "~=":
		return 3
	case "..":
		return concatPrecedence
	case "+", "-":
		return 5
	case "*", "/", "%":
		return 6
	case "^":
		return 8
	}
	return 0
}

func (p *parser) expression() operand { return p.tighterThan(0) }

func (p *parser) expressions() []ast.Expr {
	list := []ast.Expr{p.expression().expr}
	for p.accept(",") {
		list = append(list, p.expression().expr)
	}
	return list
}

// tighterThan parses an expression whose operators all bind tighter than the given precedence.
func (p *parser) tighterThan(floor int) operand {
	p.nest()
	var left operand
	if operator := p.token.kind; operator == "not" || operator == "-" || operator == "#" {
		p.advance()
		left = p.unary(operator, p.tighterThan(unaryPrecedence))
	} else {
		left = p.simple()
	}
	for chain := 1; precedence(p.token.kind) > floor; chain++ {
		p.limit(chain, maxChain, "expression", "operators")
		operator := p.token.kind
		if operator == ".." {
			left = p.concatenation(left)
			continue
		}
		p.advance()
		binding := precedence(operator)
		if operator == "^" {
			binding-- // it groups to the right
		}
		left = p.binary(operator, left, p.tighterThan(binding))
	}
	p.nesting--
	return left
}

func (p *parser) concatenation(first operand) operand {
	parts, names := []ast.Expr{first.expr}, []string{first.name}
	outside := p.nesting
	for p.accept("..") {
		part := p.tighterThan(concatPrecedence)
		parts, names = append(parts, part.expr), append(names, part.name)
		p.nest() // it groups to the right, so Lua counts each part as a level
	}
	p.nesting = outside
	single(parts[len(parts)-1])
	return operand{expr: p.help(Concat, "", parts, names...)}
}

func (p *parser) simple() operand {
	var simple operand
	switch p.token.kind {
	case tokenNumber:
		simple = p.number(p.token.number)
	case tokenString:
		simple = p.text(p.token.text)
	case "nil":
		simple.expr = &ast.NilExpr{}
	case "true":
		simple.expr = &ast.TrueExpr{}
	case "false":
		simple.expr = &ast.FalseExpr{}
	case "...":
		if !p.function.vararg {
			p.fail("cannot use '...' outside a vararg function")
		}
		p.function.usesDots = true
		simple.expr = &ast.Comma3Expr{}
	case "{":
		return p.constructor()
	case "function":
		p.advance()
		return p.functionBody(p.lexer.line)
	default:
		return p.suffixed()
	}
	p.advance()
	return simple
}

func (p *parser) primary() operand {
	line := p.token.line
	if p.token.kind == tokenName {
		return p.variable(p.name())
	}
	if !p.accept("(") {
		p.fail("unexpected symbol")
	}
	inner := p.expression()
	p.close(")", "(", line)
	single(inner.expr)
	inner.assignable = false
	return inner
}

// suffixed parses a name or a parenthesis with the fields and calls that follow it.
func (p *parser) suffixed() operand {
	result := p.primary()
	for chain := 0; ; chain++ {
		p.limit(chain, maxChain, "expression", "fields and calls")
		switch p.token.kind {
		case ".":
			p.advance()
			result = p.index(result, p.text(p.name()))
		case "[":
			result = p.index(result, p.subscript())
		case ":":
			p.advance()
			method := p.name()
			p.constant(method)
			result = p.call(&ast.FuncCallExpr{Receiver: result.expr, Method: method}, "method '"+method+"'", result.name)
		case "(", "{", tokenString:
			result = p.call(&ast.FuncCallExpr{Func: result.expr}, result.name)
		default:
			return result
		}
	}
}

func (p *parser) subscript() operand {
	p.expect("[")
	key := p.expression()
	p.expect("]")
	return key
}

func (p *parser) call(node *ast.FuncCallExpr, names ...string) operand {
	line := p.token.line
	switch p.token.kind {
	case "(":
		if line != p.lastLine {
			p.fail("ambiguous syntax (function call x new statement)")
		}
		p.advance()
		if p.token.kind != ")" {
			node.Args = p.expressions()
		}
		p.close(")", "(", line)
	case "{", tokenString:
		node.Args = []ast.Expr{p.simple().expr}
	default:
		p.fail("function arguments expected")
	}
	return operand{expr: place(p, node, line, names...)}
}

func (p *parser) constructor() operand {
	line := p.token.line
	p.expect("{")
	var fields []byte
	var values []ast.Expr
	for p.token.kind != "}" {
		var key ast.Expr
		if p.token.kind == "[" {
			key = p.subscript().expr
		} else if p.token.kind == tokenName && p.peek() == "=" {
			key = p.text(p.name()).expr
		}
		if key == nil {
			fields, values = append(fields, Listed), append(values, p.expression().expr)
		} else {
			p.expect("=")
			fields, values = append(fields, Keyed), append(values, key, single(p.expression().expr))
		}
		if !p.accept(",") && !p.accept(";") {
			break
		}
	}
	p.close("}", "{", line)
	if last := len(values) - 1; last >= 0 && isOpen(values[last]) {
		fields = fields[:len(fields)-1]
	}
	return operand{expr: p.help(Construct, string(fields), values)}
}
