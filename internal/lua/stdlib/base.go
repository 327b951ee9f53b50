// Package stdlib is the part of Lua's standard library that Redis gives to scripts, with
// the bit and struct libraries.
package stdlib

import (
	"math"
	"strings"
	"time"

	"github.com/minired/minired/internal/lua/number"
	"github.com/minired/minired/internal/lua/vm"
)

// State is what the libraries remember. Its zero value is that of a new server.
type State struct {
	random         random
	pause, stepMul int // the collector's settings, less their default
	started        time.Time
	clockReads     time.Duration
}

// Open puts the libraries among the globals of a machine.
func Open(m *vm.Machine, globals *vm.Table, state *State) {
	vm.Library{
		"assert":         assert,
		"collectgarbage": state.collectGarbage,
		"error":          raise,
		"gcinfo":         func(c vm.Call) int { return c.Return(vm.Number(vm.HeapSize() >> 10)) },
		"getmetatable":   getMetatable,
		"ipairs":         iterate(nextIndex, vm.Number(0)),
		"load":           load,
		"loadstring":     func(c vm.Call) int { return compile(c, c.Text(1), c.OptText(2, c.Text(1))) },
		"next":           next,
		"pairs":          iterate(next, vm.Nil),
		"pcall":          pcall,
		"rawequal":       func(c vm.Call) int { return c.Return(vm.Bool(c.Any(1) == c.Any(2))) },
		"rawget":         func(c vm.Call) int { return c.Return(c.Table(1).Get(c.Any(2))) },
		"rawset":         func(c vm.Call) int { c.RawSet(c.Table(1), c.Any(2), c.Any(3)); return c.Return(c.Arg(1)) },
		"select":         selectArgs,
		"setmetatable":   setMetatable,
		"tonumber":       toNumber,
		"tostring":       toString,
		"type":           func(c vm.Call) int { return c.Return(vm.String(vm.TypeName(c.Any(1)))) },
		"unpack":         unpack,
		"xpcall":         xpcall,
	}.AddTo(globals)
	globals.SetField("_G", globals)
	globals.SetField("_VERSION", vm.String("Lua 5.1"))
	globals.SetField("math", state.mathLibrary())
	globals.SetField("os", vm.Library{"clock": state.clock}.AddTo(&vm.Table{}))
	globals.SetField("bit", bitLibrary.AddTo(&vm.Table{}))
	globals.SetField("coroutine", coroutineLibrary.AddTo(&vm.Table{}))
	globals.SetField("string", stringLibrary.AddTo(&vm.Table{}))
	globals.SetField("struct", structLibrary.AddTo(&vm.Table{}))
	globals.SetField("table", tableLibrary.AddTo(&vm.Table{}))
	m.StringMeta = vm.NewRecord("__index", globals.Field("string")).Freeze()
}

func assert(c vm.Call) int {
	if !vm.Truthy(c.Any(1)) {
		c.Errorf("%s", vm.UpToNUL(c.OptText(2, "assertion failed!")))
	}
	return c.Len()
}

func raise(c vm.Call) int {
	value, level := c.Arg(1), c.OptInt(2, 1)
	if text, ok := vm.ToString(value); ok && level > 0 {
		c.Reserve(len(text))
		value = vm.String(c.Where(level) + text)
	}
	vm.Throw(value)
	return 0
}

// pcall is Redis's, which gives the text of an error table in place of the table.
func pcall(c vm.Call) int {
	results, failure := c.Protect(c.Any(1), c.Args(2)...)
	if failure == nil {
		return c.Return(vm.Bool(true)) + c.Return(results...)
	}
	if table, ok := failure.Value.(*vm.Table); ok {
		text := c.Index(table, vm.String("err"))
		if _, ok := vm.ToString(text); ok {
			return c.Return(vm.Bool(false), text)
		}
		return c.Return(vm.Bool(false), table, text)
	}
	return c.Return(vm.Bool(false), failure.Value)
}

func xpcall(c vm.Call) int {
	handler := c.Any(2)
	results, failure := c.Protect(c.Arg(1))
	if failure == nil {
		return c.Return(vm.Bool(true)) + c.Return(results...)
	}
	// A handler that fails is handed its own error, until Lua runs out of C stack.
	_, callable := handler.(*vm.Function)
	for tries := 0; callable && tries < 200; tries++ {
		if results, failure = c.Protect(handler, failure.Value); failure == nil {
			return c.Return(vm.Bool(false), append(results, vm.Nil)[0])
		}
	}
	return c.Return(vm.Bool(false), vm.String("error in error handling"))
}

func getMetatable(c vm.Call) int {
	meta := c.Metatable(c.Any(1))
	if meta == nil {
		return c.Return(vm.Nil)
	}
	if mask := meta.Field("__metatable"); mask != vm.Nil {
		return c.Return(mask)
	}
	return c.Return(meta)
}

func setMetatable(c vm.Call) int {
	table := c.Table(1)
	meta, ok := c.Arg(2).(*vm.Table)
	if !ok && (c.Len() < 2 || c.Arg(2) != vm.Nil) {
		c.BadArg(2, "nil or table expected")
	}
	if table.Meta.Field("__metatable") != vm.Nil {
		c.Errorf("cannot change a protected metatable")
	}
	c.CheckWritable(table)
	table.Meta = meta
	return c.Return(table)
}

func iterate(step vm.Native, start vm.Value) vm.Native {
	iterator := vm.NewFunction(step)
	return func(c vm.Call) int { return c.Return(iterator, c.Table(1), start) }
}

func next(c vm.Call) int {
	key, value, ok := c.Table(1).Next(c.Arg(2))
	if !ok {
		c.Fail("invalid key to 'next'")
	}
	if key == vm.Nil {
		return c.Return(key)
	}
	return c.Return(key, value)
}

func nextIndex(c vm.Call) int {
	i := c.Int(2) + 1
	if value := c.Table(1).At(i); value != vm.Nil {
		return c.Return(vm.Number(i), value)
	}
	return 0
}

func selectArgs(c vm.Call) int {
	if text, ok := c.Arg(1).(vm.String); ok && strings.HasPrefix(string(text), "#") {
		return c.Return(vm.Number(c.Len() - 1))
	}
	n := c.Int(1)
	if n < 0 {
		n += c.Len()
	}
	if n < 1 {
		c.BadArg(1, "index out of range")
	}
	return max(c.Len()-n, 0)
}

func unpack(c vm.Call) int {
	table, first := c.Table(1), c.OptInt(2, 1)
	count := max(c.OptInt(3, table.Len())-first+1, 0)
	if count+c.Len() > vm.MaxResults {
		c.Errorf("too many results to unpack")
	}
	c.Spend(count / 4)
	for i := range count {
		c.Push(table.At(first + i))
	}
	return count
}

func toString(c vm.Call) int {
	if handler := c.Metamethod(c.Any(1), "__tostring"); handler != vm.Nil {
		return c.Return(c.Invoke(handler, c.Arg(1)))
	}
	return c.Return(vm.String(vm.Describe(c.Arg(1))))
}

func toNumber(c vm.Call) int {
	var value float64
	var ok bool
	if base := c.OptInt(2, 10); base == 10 {
		value, ok = vm.ToNumber(c.Any(1))
	} else {
		text := c.Text(1)
		if base < 2 || base > 36 {
			c.BadArg(2, "base out of range")
		}
		value, ok = parseInBase(text, uint64(base))
	}
	if !ok {
		return c.Return(vm.Nil)
	}
	return c.Return(vm.Number(value))
}

// parseInBase reads an unsigned 64-bit integer, which a minus sign wraps and an overflow saturates.
func parseInBase(text string, base uint64) (float64, bool) {
	text, negative := strings.CutPrefix(strings.Trim(vm.UpToNUL(text), number.Spaces), "-")
	if !negative {
		text = strings.TrimPrefix(text, "+")
	}
	if base == 16 && len(text) > 2 && strings.EqualFold(text[:2], "0x") {
		text = text[2:]
	}
	var value uint64
	for _, char := range []byte(text) {
		switch digit := uint64(number.Digit(char)); {
		case digit >= base:
			return 0, false
		case value > (math.MaxUint64-digit)/base:
			value, negative = math.MaxUint64, false
		default:
			value = value*base + digit
		}
	}
	if negative {
		value = -value
	}
	return float64(value), text != ""
}

func load(c vm.Call) int {
	name, reader := c.OptText(2, "=(load)"), c.Function(1)
	source := vm.Buffer{Machine: c.Machine}
	for {
		results, failure := c.Protect(reader)
		if failure != nil {
			return c.Return(vm.Nil, failure.Value)
		}
		if len(results) == 0 || results[0] == vm.Nil || results[0] == vm.String("") {
			return compile(c, string(source.Value()), name)
		}
		piece, ok := vm.ToString(results[0])
		if !ok {
			return c.Return(vm.Nil, vm.String(c.Where(1)+"reader function must return a string"))
		}
		source.Add(piece)
	}
}

func compile(c vm.Call, source, name string) int {
	c.Reserve(4096 + min(16*len(source), vm.MaxMemory/4))
	chunk, err := vm.Compile(name, source)
	if err != nil {
		return c.Return(vm.Nil, vm.String(err.Error()))
	}
	return c.Return(c.Load(chunk))
}

// collectGarbage leaves collecting to Go, whose collector belongs to the host.
func (s *State) collectGarbage(c vm.Call) int {
	const defaultSetting = 200
	option := "collect"
	if c.Arg(1) != vm.Nil {
		option = c.Option(1, "stop", "restart", "collect", "count", "step", "setpause", "setstepmul")
	}
	setting, previous := c.OptInt(2, 0)-defaultSetting, -defaultSetting
	switch option {
	case "count":
		return c.Return(vm.Number(vm.HeapSize()) / 1024)
	case "step":
		return c.Return(vm.Bool(true))
	case "setpause":
		previous, s.pause = s.pause, setting
	case "setstepmul":
		previous, s.stepMul = s.stepMul, setting
	}
	return c.Return(vm.Number(previous + defaultSetting))
}

// clock also counts its own calls, so that it moves where time is virtual.
func (s *State) clock(c vm.Call) int {
	if s.started.IsZero() {
		s.started = time.Now()
	}
	s.clockReads++
	return c.Return(vm.Number((time.Since(s.started) + s.clockReads*20*time.Nanosecond).Seconds()))
}
