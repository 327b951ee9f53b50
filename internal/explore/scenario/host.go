package scenario

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/minired/minired/internal/explore"
	"github.com/minired/minired/internal/lua/cjson"
	"github.com/minired/minired/internal/lua/cmsgpack"
	"github.com/minired/minired/internal/lua/stdlib"
	"github.com/minired/minired/internal/lua/syntax"
	"github.com/minired/minired/internal/lua/vm"
)

// maxInstructions is how much Lua may run between two of an actor's commands, or in the setup or one check.
const maxInstructions = 10_000_000

var (
	errEndless = errors.New("endless loop: it passed the limit of 10 million Lua instructions in one step")
	errStopped = errors.New("the run is over")
)

// host runs one section, again and again, each time with new globals.
type host struct {
	*Scenario
	code    *section
	machine *vm.Machine
	doubts  *doubts

	builtins  *vm.Table
	globals   *vm.Table // what the section assigns; Lua sees it through _G
	declared  map[vm.Value]bool
	proxy     *vm.Table
	proxyMeta *vm.Table
	// lookUp, if set, supplies more globals, or Nil.
	lookUp func(name vm.Value) vm.Value

	random    *rand.Rand
	source    rand.PCG
	polls     int
	assertion string // the message of the last assert that failed
}

// services is what a section's Lua can ask of its surroundings.
type services struct {
	send      sender
	notVaried func(what string)
	doubts    *doubts
	draw      func(c vm.Call, sides int) int // nil where chance is held fixed
	globals   vm.Library
	redis     vm.Library
}

func newHost(s *Scenario, code *section, with services) *host {
	h := &host{Scenario: s, code: code, machine: vm.New(), doubts: with.doubts, builtins: &vm.Table{}, declared: map[vm.Value]bool{}}
	h.random = rand.New(&h.source)
	stdlib.Open(h.machine, h.builtins, new(stdlib.State))
	settings := cjson.Defaults()
	h.builtins.SetField("cjson", cjson.New(&settings))
	h.builtins.SetField("cmsgpack", cmsgpack.New())
	h.builtins.SetField("redis", with.redis.AddTo(redisLibrary(with.send)))
	h.builtins.SetField("_G", vm.Nil)
	vm.Library{"assert": h.assert}.AddTo(with.globals.AddTo(h.builtins))
	vm.Library{"random": h.randomNumber(with), "randomseed": func(vm.Call) int { return 0 }}.AddTo(h.builtins.Field("math").(*vm.Table))
	h.builtins.Freeze()
	h.machine.StringMeta = statusStrings(h.builtins.Field("string").(*vm.Table))
	h.proxyMeta = vm.Library{"__index": h.readGlobal, "__newindex": h.writeGlobal}.AddTo(&vm.Table{}).Freeze()
	return h
}

// readGlobal refuses a name that was never assigned, since a nil from a typing error would pass for a verdict.
func (h *host) readGlobal(c vm.Call) int {
	name := c.Arg(2)
	if h.declared[name] {
		return c.Return(h.globals.Get(name))
	}
	value := h.builtins.Get(name)
	if value == vm.Nil && h.lookUp != nil {
		value = h.lookUp(name)
	}
	if name == vm.String("_G") {
		value = h.proxy
	}
	if value == vm.Nil {
		vm.Abort(h.at(c, fmt.Sprintf("'%s' is not defined here (sections share no variables: use Redis, note or common.lua)", vm.Describe(name))))
	}
	return c.Return(value)
}

func (h *host) writeGlobal(c vm.Call) int {
	name := vm.String(c.Text(2))
	h.declared[name] = true
	h.globals.Set(name, c.Arg(3))
	return 0
}

// at is a mistake at the line of Lua that is running.
func (h *host) at(c vm.Call, message string) *Mistake {
	name, line, _ := splitPosition(c.Where(1))
	if name == "" {
		name = h.code.name
	}
	return h.mistake(name, line, message)
}

func splitPosition(text string) (section string, line int, rest string) {
	position, rest, _ := strings.Cut(text, ": ")
	section, digits, _ := strings.Cut(position, ":")
	line, err := strconv.Atoi(digits)
	if err != nil {
		return "", 0, text
	}
	return section, line, rest
}

func (h *host) assert(c vm.Call) int {
	if h.doubts.asserted = true; c.Arg(1) == vm.Number(0) {
		h.doubts.zeros.add(c.Where(1))
	}
	if vm.Truthy(c.Arg(1)) {
		return c.Len()
	}
	message := "assertion failed"
	if c.Arg(2) != vm.Nil {
		message = vm.Describe(c.Arg(2))
	}
	h.assertion = c.Where(1) + message
	vm.Throw(vm.String(h.assertion))
	return 0
}

// variedRange is the most values of math.random that a search goes through.
const variedRange = 10

// randomNumber gives each section numbers of its own, so that two actors' tokens differ.
func (h *host) randomNumber(with services) vm.Native {
	return func(c vm.Call) int {
		if c.Len() == 0 {
			with.notVaried("math.random")
			return c.Return(vm.Number(h.random.Float64()))
		}
		low, high := int64(1), c.Int64(c.Len())
		if c.Len() > 1 {
			low = c.Int64(1)
		}
		switch sides := high - low + 1; {
		case high < low || sides < 1:
			c.BadArg(c.Len(), "interval is empty")
		case sides <= variedRange && with.draw != nil:
			low += int64(with.draw(c, int(sides)))
		default:
			with.notVaried("math.random")
			low += h.random.Int64N(sides)
		}
		return c.Return(vm.Number(low))
	}
}

// run returns nil, a *explore.Violation, a *Mistake, or the error with which a service aborted.
func (h *host) run() error {
	h.globals, h.proxy, h.assertion, h.polls = &vm.Table{}, &vm.Table{Meta: h.proxyMeta}, "", 0
	clear(h.declared)
	h.source.Seed(xxh3.HashString(h.code.name), 0)
	h.machine.SetGlobals(h.proxy)
	h.proxy.ReadOnly = false
	for _, code := range []*section{h.common, h.code} {
		if code == nil {
			continue
		}
		results, failure := h.machine.Run(h.poll, h.machine.Load(code.chunk))
		if failure != nil {
			return h.explain(failure)
		}
		if (code == h.always || code == h.finally) && len(results) > 0 && meansFailure(results[0]) {
			return h.mistake(code.name, 0, "the check returned false or an error, which is not how it fails: use assert")
		}
	}
	return nil
}

func meansFailure(result vm.Value) bool {
	table, isTable := result.(*vm.Table)
	return result == vm.Bool(false) || isTable && table.Field("err") != vm.Nil
}

func (h *host) poll() error {
	if h.polls++; h.polls > maxInstructions/vm.PollInterval {
		return errEndless
	}
	return nil
}

func (h *host) explain(failure *vm.Error) error {
	if failure.Abort != nil && !errors.Is(failure.Abort, errEndless) && !errors.Is(failure.Abort, vm.ErrMemory) {
		return failure.Abort
	}
	text := failure.Error()
	if table, ok := failure.Value.(*vm.Table); ok && table.Field("err") != vm.Nil {
		text = vm.Describe(table.Field("err"))
	}
	name, line, message := splitPosition(text)
	if name != h.code.name && (h.common == nil || name != h.common.name) {
		name, line, message = syntax.ShortName(failure.Chunk), failure.Line, text
	}
	if line < 1 {
		name = h.code.name
	}
	if text == h.assertion && h.code != h.setup {
		return &explore.Violation{Where: fmt.Sprintf("%s:%d", name, max(line, 1)), Message: message}
	}
	return h.mistake(name, line, message)
}
