package vm

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/minired/minired/internal/lua/syntax"
)

const (
	maxCalls     = 20_000  // Lua functions in progress, as in Lua
	maxNative    = 200     // pcalls, metamethods, callbacks and coroutines in progress, as in Lua
	maxRegisters = 1 << 20 // on one stack
	// MaxResults is the most values that a library function may hold, with its arguments, as in Lua.
	MaxResults = 8000

	idleStacks = 4
)

// Machine runs one script at a time. Between runs it has no goroutine, channel or timer.
type Machine struct {
	meter
	// StringMeta is the metatable of strings.
	StringMeta *Table

	shared  *lua.Global
	globals *Table
	idle    []*lua.LState
	results []Value // of the last run

	stacks     []*lua.LState // of the pcalls in progress in the running coroutine, outermost first
	native     int
	running    *Coroutine
	coroutines map[*Coroutine]struct{} // started and not finished
}

// New makes a machine with no globals.
func New() *Machine {
	m := &Machine{}
	m.machine = m
	stack := m.newStack()
	m.shared, m.idle = stack.G, []*lua.LState{stack}
	for _, example := range []Value{Nil, Bool(true), Number(0), String(""), enter, &Table{}, &Coroutine{}, Null} {
		stack.SetMetatable(example, operators)
	}
	m.shared.Global.Metatable = missingGlobal
	m.SetGlobals(&Table{})
	return m
}

// SetGlobals replaces the table of globals, for functions already made too. Scripts can
// change none that exist, so each is copied to where gopher-lua finds it fastest.
func (m *Machine) SetGlobals(globals *Table) {
	if m.globals != nil {
		for name := range m.globals.All() {
			m.shared.Global.RawSet(name, Nil)
		}
	}
	m.globals = globals
	globals.ReadOnly = true
	m.shared.Global.RawSetString(syntax.Globals, globals)
	for name, value := range globals.All() {
		m.shared.Global.RawSet(name, value)
	}
}

// Chunk is compiled code, which any number of machines may run at once.
type Chunk struct{ proto *lua.FunctionProto }

// Compile compiles source. A name that starts with @ shows in messages as a file name would.
// The error is a *syntax.Error.
func Compile(name, source string) (Chunk, error) {
	proto, err := syntax.Compile(name, source, helper)
	return Chunk{proto}, err
}

// Load makes the function that runs a chunk on this machine.
func (m *Machine) Load(chunk Chunk) *Function {
	return &Function{Proto: chunk.proto, Env: m.shared.Global}
}

// Run calls a function from outside Lua. It calls poll every PollInterval steps, and
// aborts with any error from it. The results are valid until the next run.
func (m *Machine) Run(poll func() error, function Value, args ...Value) ([]Value, *Error) {
	m.meter.start(poll)
	defer m.finish()
	clear(m.results)
	results, failure := m.attempt(m.results[:0], function, args)
	m.results = results
	return results, failure
}

func (m *Machine) finish() {
	if len(m.coroutines) > 0 { // even an empty range costs
		for coroutine := range m.coroutines {
			coroutine.abandon()
		}
	}
	m.poll, m.running, m.native = nil, nil, 0
}

// Protect calls a function as pcall does.
func (m *Machine) Protect(function Value, args ...Value) ([]Value, *Error) {
	results, failure := m.attempt(nil, function, args)
	if failure != nil && failure.Abort != nil {
		panic(failure)
	}
	return results, failure
}

// attempt calls a function on a stack of its own, which an error discards. gopher-lua's way
// of unwinding a stack would detach the caller's closures from their locals.
func (m *Machine) attempt(buffer []Value, function Value, args []Value) (results []Value, failure *Error) {
	stack := m.takeStack()
	depth, native := len(m.stacks), m.native
	m.stacks = append(m.stacks, stack)
	defer func() {
		if raised := recover(); raised != nil {
			failure = Call{stack, m}.caught(raised)
		}
		m.stacks, m.native = slices.Delete(m.stacks, depth, len(m.stacks)), native
	}()
	stack.Push(enter)
	stack.Push(function)
	for _, arg := range args {
		stack.Push(arg)
	}
	stack.Call(len(args)+1, lua.MultRet)
	results = slices.Grow(buffer, stack.GetTop())
	for n := range stack.GetTop() {
		results = append(results, stack.Get(n+1))
	}
	stack.SetTop(0)
	if len(m.idle) < idleStacks {
		m.idle = append(m.idle, stack)
	}
	return results, nil
}

// enter is the bottom frame of every stack.
var enter = marked(bottomEnv, func(c Call) int {
	c.descend()
	c.stack.Call(c.Len()-1, lua.MultRet)
	return c.Len()
})

func (m *Machine) takeStack() *lua.LState {
	if last := len(m.idle) - 1; last >= 0 {
		stack := m.idle[last]
		m.idle = m.idle[:last]
		return stack
	}
	m.Reserve(stackBytes)
	stack := m.newStack()
	stack.G = m.shared
	return stack
}

func (m *Machine) newStack() *lua.LState {
	stack := lua.NewState(lua.Options{
		SkipOpenLibs:        true,
		CallStackSize:       maxCalls,
		MinimizeStackMemory: true,
		RegistrySize:        128,
		RegistryGrowStep:    1 << 14,
		RegistryMaxSize:     maxRegisters,
	})
	stack.SetContext(&m.meter)
	stack.Panic = reword
	return stack
}

// reword raises the few errors that gopher-lua finds by itself, in Lua's words.
func reword(stack *lua.LState) {
	message := stack.Get(-1).String()
	if at := strings.LastIndex(message, "attempt to compare"); at >= 0 {
		message = message[at:]
	} else if strings.HasSuffix(message, "overflow") {
		message = "stack overflow"
	}
	callOn(stack).Fail("%s", message)
}

// caught turns a panic into an Error that says where it was raised. A panic that is not
// Lua's goes on.
func (c Call) caught(raised any) *Error {
	failure, ok := raised.(*Error)
	if raised == "lua callstack overflow" {
		failure = &Error{Value: String(c.Where(0) + "stack overflow")}
	} else if !ok {
		panic(raised)
	}
	if failure.Chunk == "" {
		if failure.Chunk, failure.Line = c.locate(0); failure.Line < 0 {
			failure.Chunk, failure.Line = c.locate(1)
		}
	}
	return failure
}
