package vm

import (
	"strings"

	"github.com/minired/minired/internal/lua/syntax"
)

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
			c.Reserve(SlotBytes * (1 + c.Len()))
			table := NewList(c.Args(1))
			table.resize(c.Len(), 1)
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

// construct makes a table of the arguments. As in Lua, keyed fields are stored at once and
// listed ones in batches, which decides the winner when both give the same index.
func (c Call) construct(fields string) *Table {
	const batch = 50
	c.Reserve(SlotBytes * (1 + c.Len()))
	keyed := strings.Count(fields, string(syntax.Keyed))
	table := &Table{}
	table.resize(constructorRoom(len(fields)-keyed), constructorRoom(keyed))
	pending, stored, n := make([]Value, 0, batch), 0, 1
	for _, field := range []byte(fields) {
		if len(pending) == batch {
			pending, stored = pending[:0], stored+copy(table.array[stored:], pending)
		}
		if field == syntax.Keyed {
			c.checkKey(c.Arg(n))
			table.Set(c.Arg(n), c.Arg(n+1))
			n++
		} else {
			pending = append(pending, c.Arg(n))
		}
		n++
	}
	stored += copy(table.array[stored:], pending)
	if size := stored + c.Len() - n + 1; size > len(table.array) {
		table.resize(size, len(table.hash.slots))
	}
	for ; n <= c.Len(); n, stored = n+1, stored+1 {
		table.array[stored] = c.Arg(n)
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
