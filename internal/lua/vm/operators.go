package vm

import (
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/minired/minired/internal/lua/number"
	"github.com/minired/minired/internal/lua/syntax"
)

// maxDelegation bounds a chain of __index or __newindex tables.
const maxDelegation = 100

var arithmeticEvents = map[byte]string{'+': "__add", '-': "__sub", '*': "__mul", '/': "__div", '%': "__mod", '^': "__pow"}

// operators is what gopher-lua takes for the metatable of every value. It lands here
// whenever it cannot finish an operation by itself. Scripts never see this table.
var operators = func() *lua.LTable {
	natives := Library{
		"__index":    func(c Call) int { return c.Return(c.Index(c.Arg(1), c.Arg(2))) },
		"__newindex": func(c Call) int { c.assign(c.Arg(1), c.Arg(2), c.Arg(3)); return 0 },
		"__lt":       func(c Call) int { return c.Return(Bool(c.Less(c.Arg(1), c.Arg(2)))) },
		"__le":       lessOrEqual,
		"__eq":       equal,
		"__call":     callValue,
		"__len":      length,
		"__unm":      negate,
	}
	for operator, event := range arithmeticEvents {
		natives[event] = func(c Call) int { return c.Return(c.arithmetic(operator, c.Arg(1), c.Arg(2))) }
	}
	return hiddenMetatable(natives)
}()

var missingGlobal = hiddenMetatable(Library{
	"__index": func(c Call) int { return c.Return(c.Index(c.globals, c.Arg(2))) },
})

func hiddenMetatable(natives Library) *lua.LTable {
	table := &lua.LTable{Metatable: Nil}
	for event, native := range natives {
		table.RawSetString(event, newHelper(native))
	}
	return table
}

// Metatable returns a value's metatable, or nil.
func (m *Machine) Metatable(value Value) *Table {
	switch value := value.(type) {
	case *Table:
		return value.Meta
	case String:
		return m.StringMeta
	}
	return nil
}

// Metamethod returns a value's handler for an event, or Nil.
func (m *Machine) Metamethod(value Value, event string) Value { return m.Metatable(value).Field(event) }

func (m *Machine) eitherMetamethod(a, b Value, event string) Value {
	if handler := m.Metamethod(a, event); handler != Nil {
		return handler
	}
	return m.Metamethod(b, event)
}

// refuse raises the error for an operand that an operation cannot take. A negative
// position counts from the last operand.
func (c Call) refuse(operation string, value Value, position int) {
	names := c.operandNames()
	if position < 0 {
		position += len(names)
	}
	if position >= len(names) || names[position] == "" || names[position] == syntax.Iterator {
		c.Fail("attempt to %s a %s value", operation, TypeName(value))
	}
	c.Fail("attempt to %s %s (a %s value)", operation, names[position], TypeName(value))
}

func (c Call) refuseIndex(object Value, hops int) {
	if hops > 0 {
		c.Fail("attempt to index a %s value", TypeName(object))
	}
	c.refuse("index", object, -1)
}

// Index is object[key], with metamethods.
func (c Call) Index(object, key Value) Value {
	for hops := range maxDelegation {
		table, isTable := object.(*Table)
		if isTable {
			if value := table.Get(key); value != Nil || table.Meta == nil {
				return value
			}
		}
		handler := c.Metamethod(object, "__index")
		if _, ok := handler.(*Function); ok {
			return c.Invoke(handler, object, key)
		}
		if handler == Nil {
			if !isTable {
				c.refuseIndex(object, hops)
			}
			return Nil
		}
		object = handler
	}
	c.Fail("loop in gettable")
	return Nil
}

func (c Call) assign(object, key, value Value) {
	for hops := range maxDelegation {
		handler := c.Metamethod(object, "__newindex")
		if table, ok := object.(*Table); ok {
			if handler == Nil || table.ReadOnly || table.Get(key) != Nil {
				c.RawSet(table, key, value)
				return
			}
			c.RawSet(table, key, Nil) // Lua makes room for the key before it asks the handler
		}
		if _, ok := handler.(*Function); ok {
			c.Invoke(handler, object, key, value)
			return
		}
		if handler == Nil {
			c.refuseIndex(object, hops)
		}
		object = handler
	}
	c.Fail("loop in settable")
}

// RawSet is a script's write to a table, without metamethods.
func (c Call) RawSet(table *Table, key, value Value) {
	c.CheckWritable(table)
	c.checkKey(key)
	c.Reserve(SlotBytes)
	table.Set(key, value)
}

// CheckWritable raises an error if a table is read-only.
func (c Call) CheckWritable(table *Table) {
	if table.ReadOnly {
		c.Fail("Attempt to modify a readonly table")
	}
}

func (c Call) checkKey(key Value) {
	if key == Nil {
		c.Fail("table index is nil")
	}
	if n, ok := key.(Number); ok && math.IsNaN(float64(n)) {
		c.Fail("table index is NaN")
	}
}

func callValue(c Call) int {
	handler, ok := c.Metamethod(c.Arg(1), "__call").(*Function)
	if !ok {
		c.refuse("call", c.Arg(1), 0)
	}
	c.stack.Insert(handler, 1)
	c.stack.Call(c.Len()-1, lua.MultRet)
	return c.Len()
}

func length(c Call) int {
	table, ok := c.Arg(1).(*Table)
	if !ok {
		c.refuse("get length of", c.Arg(1), 0)
	}
	return c.Return(Number(table.Len()))
}

func negate(c Call) int {
	value := c.Arg(1)
	if n, ok := ToNumber(value); ok {
		return c.Return(Number(-n))
	}
	handler := c.Metamethod(value, "__unm")
	if handler == Nil {
		c.refuse("perform arithmetic on", value, 0)
	}
	return c.Return(c.Invoke(handler, value, value))
}

func (c Call) arithmetic(operator byte, a, b Value) Value {
	x, leftOK := ToNumber(a)
	y, rightOK := ToNumber(b)
	if leftOK && rightOK {
		return Number(number.Apply(operator, x, y))
	}
	handler := c.eitherMetamethod(a, b, arithmeticEvents[operator])
	if handler == Nil {
		if leftOK {
			c.refuse("perform arithmetic on", b, 1)
		}
		c.refuse("perform arithmetic on", a, 0)
	}
	return c.Invoke(handler, a, b)
}

// concat joins its arguments from the right, each run of strings and numbers at once.
func concat(c Call) int {
	result := c.Arg(c.Len())
	for last := c.Len() - 1; last > 0; {
		first := last + 1
		for first > 1 && lua.LVCanConvToString(c.Arg(first-1)) {
			first--
		}
		if first <= last && lua.LVCanConvToString(result) {
			result, last = c.join(first, last, result), first-1
			continue
		}
		left := c.Arg(last)
		handler := c.eitherMetamethod(left, result, "__concat")
		if handler == Nil {
			if first <= last {
				c.refuse("concatenate", result, last)
			}
			c.refuse("concatenate", left, last-1)
		}
		result, last = c.Invoke(handler, left, result), last-1
	}
	return c.Return(result)
}

func (c Call) join(first, last int, tail Value) Value {
	parts := make([]string, 0, 8)
	for n := first; n <= last; n++ {
		parts = append(parts, Describe(c.Arg(n)))
	}
	parts = append(parts, Describe(tail))
	size := 0
	for _, part := range parts {
		size += len(part)
	}
	c.Reserve(size)
	return String(strings.Join(parts, ""))
}

// compare asks the metamethod for an event, if both values have the same one.
func (c Call) compare(a, b Value, event string) (result, handled bool) {
	handler := c.Metamethod(a, event)
	if handler == Nil || handler != c.Metamethod(b, event) {
		return false, false
	}
	return Truthy(c.Invoke(handler, a, b)), true
}

func equal(c Call) int {
	result, _ := c.compare(c.Arg(1), c.Arg(2), "__eq")
	return c.Return(Bool(result))
}

// Less is a < b.
func (c Call) Less(a, b Value) bool {
	if a.Type() != b.Type() {
		c.Fail("attempt to compare %s with %s", TypeName(a), TypeName(b))
	}
	switch a := a.(type) {
	case Number:
		return a < b.(Number)
	case String:
		return a < b.(String)
	}
	result, handled := c.compare(a, b, "__lt")
	if !handled {
		c.Fail("attempt to compare two %s values", TypeName(a))
	}
	return result
}

func lessOrEqual(c Call) int {
	result, handled := c.compare(c.Arg(1), c.Arg(2), "__le")
	if !handled {
		result = !c.Less(c.Arg(2), c.Arg(1))
	}
	return c.Return(Bool(result))
}
