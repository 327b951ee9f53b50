package scenario

import (
	"encoding/binary"
	"math"
	"reflect"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/minired/minired/internal/lua/vm"
)

// maxImageValues keeps an actor with much data from paying for all of it at every command.
const maxImageValues = 2000

// imager writes down all that decides what a resting actor does next: its call frames, registers and globals.
// gopher-lua has no interface for the first two, so they are read by reflection. Whatever holds state in Go,
// such as a coroutine or gmatch's iterator, makes the image incomplete.
type imager struct {
	host      *host
	constants map[vm.Value]int // the tables and Go functions that never change
	protos    map[*lua.FunctionProto]int
	// transparent are the Go functions that keep nothing while the Lua that they called runs.
	transparent []vm.Value

	data     []byte
	seen     map[vm.Value]int
	upvalues map[*lua.Upvalue]int
	room     int
}

func (m *imager) know(h *host) {
	*m = imager{
		host: h, constants: map[vm.Value]int{}, protos: map[*lua.FunctionProto]int{},
		seen: map[vm.Value]int{}, upvalues: map[*lua.Upvalue]int{},
		transparent: []vm.Value{h.builtins.Field("pcall")},
	}
	m.knowConstant(h.builtins)
	for _, name := range []string{"pairs", "ipairs"} {
		if results, _ := h.machine.Run(h.poll, h.builtins.Field(name), &vm.Table{}); len(results) > 0 {
			m.knowConstant(results[0])
		}
	}
}

func (m *imager) knowConstant(value vm.Value) {
	if _, known := m.constants[value]; known {
		return
	}
	switch value := value.(type) {
	case *vm.Function:
		m.constants[value] = len(m.constants)
	case *vm.Table:
		m.constants[value] = len(m.constants)
		for _, item := range value.All() {
			m.knowConstant(item)
		}
	}
}

// take returns the image, valid until the next call, and whether it is complete. The machine is nil once the actor has ended.
func (m *imager) take(machine *vm.Machine, notes *vm.Table) ([]byte, bool) {
	m.data, m.room = m.data[:0], maxImageValues
	clear(m.seen)
	clear(m.upvalues)
	m.value(notes)
	if machine == nil {
		return m.data, m.room >= 0
	}
	if machine.Running() != nil {
		return m.data, false
	}
	stacks := hidden[[]*lua.LState](reflect.ValueOf(machine), "stacks")
	for i, stack := range stacks {
		m.stack(stack, i == len(stacks)-1)
	}
	m.globals()
	m.data, _ = m.host.source.AppendBinary(m.data)
	return m.data, m.room >= 0
}

func (m *imager) globals() {
	m.value(m.host.globals)
	m.value(m.host.proxy)
	var names []string
	for name := range m.host.declared {
		names = append(names, name.String())
	}
	slices.Sort(names)
	for _, name := range names {
		m.value(vm.String(name))
	}
	m.mark('g', len(names))
}

// hidden reads an unexported field of the struct that a pointer points to.
func hidden[T any](pointer reflect.Value, name string) T {
	field := pointer.Elem().FieldByName(name)
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem().Interface().(T)
}

func (m *imager) stack(stack *lua.LState, innermost bool) {
	state := reflect.ValueOf(stack).Elem()
	for frame, top := state.FieldByName("currentFrame"), true; !frame.IsNil(); top = false {
		function, parent := hidden[*vm.Function](frame, "Fn"), frame.Elem().FieldByName("Parent")
		switch {
		case parent.IsNil(): // the machine's own bottom frame
		case function.IsG && (!top || !innermost) && !slices.Contains(m.transparent, vm.Value(function)):
			m.room = -1
		default:
			m.value(function)
		}
		for i, fields := 0, frame.Elem(); i < fields.NumField(); i++ {
			if field := fields.Field(i); field.Kind() == reflect.Int {
				m.mark('i', int(field.Int()))
			}
		}
		frame = parent
	}
	registry := state.FieldByName("reg")
	registers := hidden[[]vm.Value](registry, "array")[:hidden[int](registry, "top")]
	m.mark('r', len(registers))
	for _, value := range registers[1:] { // the first is the bottom frame's function
		m.value(value)
	}
}

func (m *imager) mark(tag byte, n int) { m.data = binary.AppendVarint(append(m.data, tag), int64(n)) }

func (m *imager) value(value vm.Value) {
	if m.room--; m.room < 0 {
		return
	}
	switch value := value.(type) {
	case nil, *lua.LNilType:
		m.mark('0', 0)
	case vm.Bool:
		m.data = append(m.data, value.String()...)
	case vm.Number:
		m.data = binary.LittleEndian.AppendUint64(append(m.data, 'n'), math.Float64bits(float64(value)))
	case vm.String:
		m.mark('s', len(value))
		m.data = append(m.data, value...)
	default:
		m.reference(value)
	}
}

func (m *imager) reference(value vm.Value) {
	if n, ok := m.constants[value]; ok {
		m.mark('c', n)
		return
	}
	if n, ok := m.seen[value]; ok {
		m.mark('&', n)
		return
	}
	m.seen[value] = len(m.seen)
	function, _ := value.(*vm.Function)
	switch table, _ := value.(*vm.Table); {
	case table != nil:
		m.table(table)
	case function != nil && !function.IsG:
		m.closure(function)
	case value == vm.Null:
		m.mark('0', 1)
	default:
		m.room = -1
	}
}

func (m *imager) table(table *vm.Table) {
	m.mark('{', table.Count())
	for key, item := range table.All() {
		if m.room < 0 {
			return
		}
		m.value(key)
		m.value(item)
	}
	if table.Meta == nil || table.Meta == m.host.proxyMeta {
		m.mark('}', 0)
	} else {
		m.value(table.Meta)
	}
}

func (m *imager) closure(function *vm.Function) {
	if _, known := m.protos[function.Proto]; !known {
		if len(m.protos) >= maxImageValues { // loadstring makes new ones for ever
			m.room = -1
			return
		}
		m.protos[function.Proto] = len(m.protos)
		for _, constant := range function.Proto.Constants {
			m.knowConstant(constant)
		}
	}
	m.mark('(', m.protos[function.Proto])
	for _, upvalue := range function.Upvalues {
		if n, shared := m.upvalues[upvalue]; shared {
			m.mark('^', n)
			continue
		}
		if m.upvalues[upvalue] = len(m.upvalues); !upvalue.IsClosed() {
			m.mark('@', hidden[int](reflect.ValueOf(upvalue), "index"))
		}
		m.value(upvalue.Value())
	}
}
