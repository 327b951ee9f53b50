package vm

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/minired/minired/internal/lua/number"
	"github.com/minired/minired/internal/lua/syntax"
)

// Call is a call from Lua to a Go function. Arguments count from 1.
type Call struct {
	stack *lua.LState
	*Machine
}

// Native is a Go function for Lua. It pushes its results and returns their number.
type Native func(Call) int

// NewFunction makes a Native a value, which belongs to no one machine.
func NewFunction(native Native) *Function {
	return &Function{IsG: true, GFunction: func(stack *lua.LState) int { return native(callOn(stack)) }}
}

// helperEnv marks the functions that scripts cannot see, even as levels of the call stack.
// bottomEnv marks the one at the bottom of every stack.
var helperEnv, bottomEnv = &lua.LTable{}, &lua.LTable{}

func newHelper(native Native) *Function { return marked(helperEnv, native) }

func marked(mark *lua.LTable, native Native) *Function {
	function := NewFunction(native)
	function.Env = mark
	return function
}

func callOn(stack *lua.LState) Call { return Call{stack, stack.Context().(*meter).machine} }

// Library is a set of named functions.
type Library map[string]Native

// AddTo puts the functions in a table, in the order of their names, and returns the table.
func (l Library) AddTo(table *Table) *Table {
	for _, name := range slices.Sorted(maps.Keys(l)) {
		table.SetField(name, NewFunction(l[name]))
	}
	return table
}

// Len is the number of arguments, and of the results pushed after them.
func (c Call) Len() int { return c.stack.GetTop() }

// Arg returns an argument, or Nil if it is missing.
func (c Call) Arg(n int) Value { return c.stack.Get(n) }

// Args copies the arguments from the nth on.
func (c Call) Args(n int) []Value {
	values := make([]Value, max(c.Len()-n+1, 0))
	for i := range values {
		values[i] = c.Arg(n + i)
	}
	return values
}

// Push adds a result.
func (c Call) Push(value Value) { c.stack.Push(value) }

// Return pushes results and returns their number.
func (c Call) Return(values ...Value) int {
	for _, value := range values {
		c.Push(value)
	}
	return len(values)
}

// Any returns an argument that must be given.
func (c Call) Any(n int) Value {
	if n > c.Len() {
		c.BadArg(n, "value expected")
	}
	return c.Arg(n)
}

// Text returns a string or number argument as a string.
func (c Call) Text(n int) string {
	text, ok := ToString(c.Arg(n))
	if !ok {
		c.BadType(n, "string")
	}
	return text
}

// OptText is Text with a default.
func (c Call) OptText(n int, otherwise string) string {
	if c.Arg(n) == Nil {
		return otherwise
	}
	return c.Text(n)
}

// Float returns a number argument.
func (c Call) Float(n int) float64 {
	value, ok := ToNumber(c.Arg(n))
	if !ok {
		c.BadType(n, "number")
	}
	return value
}

// Int64 returns a number argument, truncated.
func (c Call) Int64(n int) int64 { return number.Int64(c.Float(n)) }

// Int returns the low 32 bits of Int64, as Lua's libraries mostly take.
func (c Call) Int(n int) int { return int(int32(c.Int64(n))) }

// OptInt is Int with a default.
func (c Call) OptInt(n, otherwise int) int {
	if c.Arg(n) == Nil {
		return otherwise
	}
	return c.Int(n)
}

// Option returns an argument that must be one of the choices.
func (c Call) Option(n int, choices ...string) string {
	choice := c.Text(n)
	if !slices.Contains(choices, choice) {
		c.BadArg(n, "invalid option '"+choice+"'")
	}
	return choice
}

// Table returns a table argument.
func (c Call) Table(n int) *Table {
	table, ok := c.Arg(n).(*Table)
	if !ok {
		c.BadType(n, "table")
	}
	return table
}

// Function returns a function argument.
func (c Call) Function(n int) *Function {
	function, ok := c.Arg(n).(*Function)
	if !ok {
		c.BadType(n, "function")
	}
	return function
}

// BadType raises the error for an argument of the wrong type.
func (c Call) BadType(n int, want string) {
	got := "no value"
	if n <= c.Len() {
		got = TypeName(c.Arg(n))
	}
	c.BadArg(n, want+" expected, got "+got)
}

// BadArg raises the error for an argument, under the name by which the script called the function.
func (c Call) BadArg(n int, reason string) {
	kind, name, named := strings.Cut(c.operandNames()[0], " ")
	if !named {
		name = "'?'"
	}
	if kind == "method" {
		if n--; n == 0 {
			c.Errorf("calling %s on bad self (%s)", name, reason)
		}
	}
	c.Errorf("bad argument #%d to %s (%s)", n, name, reason)
}

// Errorf raises an error that starts with the caller's position.
func (c Call) Errorf(format string, args ...any) { throwf(c.Where(1), format, args...) }

// Fail raises an error of the language itself, which has a position only if Lua code caused it directly.
func (c Call) Fail(format string, args ...any) { throwf(c.Where(0), format, args...) }

// Where is the "chunk:line: " of a level of the call stack, or "" if that is not Lua code.
func (c Call) Where(level int) string {
	chunk, line := c.locate(level)
	if line < 0 {
		return ""
	}
	return syntax.ShortName(chunk) + ":" + strconv.Itoa(line) + ": "
}

func (c Call) locate(level int) (chunk string, line int) {
	for _, stack := range slices.Backward(c.stacks) {
		for depth := 0; ; depth++ {
			// For a frame lost to a tail call, gopher-lua gives the bottom one.
			frame, _ := stack.GetStack(depth)
			if _, more := stack.GetStack(depth + 1); !more {
				break
			}
			value, _ := stack.GetInfo("fl", frame, Nil)
			function := value.(*Function)
			if function.Env == helperEnv {
				continue
			}
			if level--; level >= 0 && depth < maxNative {
				continue
			}
			switch {
			case function.Env == bottomEnv:
				return "=(tail call)", -1
			case function.IsG || level >= 0:
				return "=[C]", -1
			}
			return function.Proto.SourceName, frame.CurrentLine
		}
	}
	return "=[C]", -1
}

// operandNames describes the operands of the instruction that made this call.
func (c Call) operandNames() []string {
	frame, _ := c.stack.GetStack(0)
	_, _ = c.stack.GetInfo("n", frame, Nil) // fails only for an unknown letter
	return syntax.OperandNames(frame.Name)
}

// Invoke calls a function and returns its first result.
func (c Call) Invoke(function Value, args ...Value) Value {
	c.descend()
	c.Spend(1)
	c.Push(function)
	c.stack.Call(c.Return(args...), 1)
	c.native--
	result := c.stack.Get(-1)
	c.stack.Pop(1)
	return result
}

func (c Call) descend() {
	if c.native++; c.native >= maxNative {
		c.Fail("C stack overflow")
	}
}
