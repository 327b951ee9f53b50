package vm

import (
	"errors"
	"fmt"
	"iter"

	lua "github.com/yuin/gopher-lua"
)

// Coroutine is a Lua coroutine. It lasts no longer than the run that starts it.
// gopher-lua's own lose arguments across a yield and share its faulty unwinding.
type Coroutine struct {
	Body *Function

	machine *Machine
	status  string // empty while suspended
	next    func() (struct{}, bool)
	stop    func()
	yield   func(struct{}) bool

	passed  []Value // in whichever direction control is going
	failure *Error
	native  int // the machine's depth of native calls, directly inside the body
}

var errAbandoned = errors.New("the script has ended")

func (co *Coroutine) String() string { return fmt.Sprintf("thread: %p", co) }

// Type implements Value.
func (co *Coroutine) Type() lua.LValueType { return lua.LTThread }

// Status is what coroutine.status returns.
func (co *Coroutine) Status() string {
	if co.status == "" {
		return "suspended"
	}
	return co.status
}

// Running returns the running coroutine, or nil.
func (m *Machine) Running() *Coroutine { return m.running }

// Resume runs a coroutine until it yields, returns or fails.
func (m *Machine) Resume(co *Coroutine, args []Value) ([]Value, *Error) {
	switch {
	case co.status != "":
		return nil, &Error{Value: String("cannot resume " + co.status + " coroutine")}
	case m.native+1 >= maxNative:
		return nil, &Error{Value: String("C stack overflow")}
	case co.next == nil:
		m.start(co)
	case co.machine != m:
		return nil, &Error{Value: String("cannot resume a coroutine of another script")}
	}
	caller, stacks, native := m.running, m.stacks, m.native
	if caller != nil {
		caller.status = "normal"
	}
	m.running, m.stacks = co, nil
	co.status, co.passed, co.native = "running", args, native+1
	defer func() {
		m.running, m.stacks, m.native = caller, stacks, native
		if caller != nil {
			caller.status = "running"
		}
	}()
	if _, yielded := co.next(); yielded {
		co.status = ""
	} else {
		co.status = "dead"
		delete(m.coroutines, co)
	}
	if co.failure != nil && co.failure.Abort != nil {
		panic(co.failure)
	}
	return co.passed, co.failure
}

func (m *Machine) start(co *Coroutine) {
	if m.coroutines == nil {
		m.coroutines = map[*Coroutine]struct{}{}
	}
	m.coroutines[co], co.machine = struct{}{}, m
	co.next, co.stop = iter.Pull(func(yield func(struct{}) bool) {
		co.yield = yield
		co.passed, co.failure = m.attempt(nil, co.Body, co.passed)
	})
}

// Yield suspends the running coroutine, and returns what it is resumed with.
func (c Call) Yield(values []Value) []Value {
	co, stacks := c.running, c.stacks
	if co == nil || c.native != co.native {
		c.Fail("attempt to yield across metamethod/C-call boundary")
	}
	co.passed = values
	resumed := co.yield(struct{}{})
	c.stacks, c.native = stacks, co.native
	if !resumed {
		Abort(errAbandoned)
	}
	return co.passed
}

// abandon ends the goroutine of a coroutine that nothing will resume.
func (co *Coroutine) abandon() {
	co.stop()
	co.status = "dead"
	delete(co.machine.coroutines, co)
}
