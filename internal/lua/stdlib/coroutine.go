package stdlib

import "github.com/minired/minired/internal/lua/vm"

var coroutineLibrary = vm.Library{
	"create": func(c vm.Call) int { return c.Return(newCoroutine(c)) },
	"status": func(c vm.Call) int { return c.Return(vm.String(coroutineArg(c).Status())) },
	"yield":  func(c vm.Call) int { return c.Return(c.Yield(c.Args(1))...) },
	"wrap":   wrap,
	"resume": func(c vm.Call) int {
		results, failure := c.Resume(coroutineArg(c), c.Args(2))
		if failure != nil {
			return c.Return(vm.Bool(false), failure.Value)
		}
		return c.Return(vm.Bool(true)) + c.Return(results...)
	},
	"running": func(c vm.Call) int {
		if running := c.Running(); running != nil {
			return c.Return(running)
		}
		return c.Return(vm.Nil)
	},
}

func newCoroutine(c vm.Call) *vm.Coroutine {
	body, ok := c.Arg(1).(*vm.Function)
	if !ok || body.IsG {
		c.BadArg(1, "Lua function expected")
	}
	c.Reserve(2 * vm.SlotBytes)
	return &vm.Coroutine{Body: body}
}

func coroutineArg(c vm.Call) *vm.Coroutine {
	coroutine, ok := c.Arg(1).(*vm.Coroutine)
	if !ok {
		c.BadArg(1, "coroutine expected")
	}
	return coroutine
}

func wrap(c vm.Call) int {
	coroutine := newCoroutine(c)
	return c.Return(vm.NewFunction(func(c vm.Call) int {
		results, failure := c.Resume(coroutine, c.Args(1))
		if failure != nil {
			if text, ok := vm.ToString(failure.Value); ok {
				c.Errorf("%s", text)
			}
			vm.Throw(failure.Value)
		}
		return c.Return(results...)
	}))
}
