package vm

import "github.com/minired/minired/internal/lua/syntax"

// helper makes one of the functions that compiled code calls.
func helper(kind syntax.Helper, detail string) *Function {
	var native Native
	switch kind {
	case syntax.Arithmetic:
		native = func(c Call) int { return c.Return(c.arithmetic(detail[0], c.Arg(1), c.Arg(2))) }
	case syntax.Reversed:
		native = func(c Call) int { return c.Return(c.arithmetic(detail[0], c.Arg(2), c.Arg(1))) }
	case syntax.Concat:
		native = concat
	case syntax.Construct:
		native = func(c Call) int { return c.Return(c.construct(detail)) }
	case syntax.Gather:
		native = gather
	case syntax.LoopBound:
		native = func(c Call) int {
			bound, ok := ToNumber(c.Arg(1))
			if !ok {
				c.Fail("'for' %s must be a number", detail)
			}
			return c.Return(Number(bound))
		}
	case syntax.ArgTable:
		native = func(c Call) int {
			table := c.construct("")
			table.SetField("n", Number(c.Len()))
			return c.Return(table)
		}
	case syntax.Closure:
		native = func(c Call) int {
			c.Reserve(SlotBytes * (1 + len(c.Function(1).Upvalues)))
			return 1
		}
	}
	return newHelper(native)
}

func (c Call) construct(fields string) *Table {
	c.Reserve(SlotBytes * (1 + c.Len()))
	var listed []Value
	table := &Table{}
	n := 1
	for _, field := range []byte(fields) {
		if field == syntax.Keyed {
			c.checkKey(c.Arg(n))
			table.Set(c.Arg(n), c.Arg(n+1))
			n++
		} else {
			listed = append(listed, c.Arg(n))
		}
		n++
	}
	if listed == nil {
		listed = c.Args(n)
	} else {
		listed = append(listed, c.Args(n)...)
	}
	table.grow(len(listed))
	for i, value := range listed {
		table.store(i+1, value)
	}
	return table
}

func gather(c Call) int {
	target, gathered := c.Function(1), c.Args(2)
	var more *Function
	more = newHelper(func(c Call) int {
		gathered = append(gathered, c.Args(2)...)
		if Truthy(c.Arg(1)) {
			return c.Return(more)
		}
		c.stack.SetTop(0)
		c.Return(gathered...)
		return target.GFunction(c.stack)
	})
	return c.Return(more)
}
