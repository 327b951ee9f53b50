package cjson

import (
	"fmt"
	"math"
	"strings"

	"github.com/minired/minired/internal/lua/number"
	"github.com/minired/minired/internal/lua/vm"
)

// arrayMark is the field of a metatable that makes a table an array, even when empty.
const arrayMark = "__is_cjson_array"

// The bytes that have a short escape, and their letters.
const (
	escapedBytes  = "\"\\/\b\f\n\r\t"
	escapeLetters = `"\/bfnrt`
)

type encoder struct {
	*Settings
	call vm.Call
	out  vm.Buffer
}

func (s *Settings) encode(c vm.Call) int {
	if c.Len() != 1 {
		c.BadArg(1, "expected 1 argument")
	}
	e := encoder{s, c, vm.Buffer{Machine: c.Machine}}
	e.value(c.Arg(1), 1)
	return c.Return(e.out.Value())
}

func (e *encoder) refuse(value vm.Value, reason string) {
	e.call.Errorf("Cannot serialise %s: %s", vm.TypeName(value), reason)
}

func (e *encoder) value(value vm.Value, depth int) {
	e.call.Spend(1)
	switch value := value.(type) {
	case vm.String:
		e.text(string(value))
	case vm.Number:
		e.number(value)
	case vm.Bool:
		e.out.Add(value.String())
	case *vm.Table:
		if depth > min(e.encodeDepth, maxNesting) {
			e.call.Errorf("Cannot serialise, excessive nesting (%d)", depth)
		}
		if length, ok := e.arrayLength(value); ok {
			e.array(value, length, depth)
		} else {
			e.object(value, depth)
		}
	default:
		if value != vm.Nil && value != vm.Null {
			e.refuse(value, "type not supported")
		}
		e.out.Add("null")
	}
}

func (e *encoder) number(value vm.Number) {
	_, invalid := number.NonFinite(float64(value))
	switch {
	case invalid && e.invalidAsNull:
		e.out.Add("null")
	case invalid && !e.encodeInvalid:
		e.refuse(value, "must not be NaN or Inf")
	case math.IsNaN(float64(value)):
		e.out.Add("nan")
	default:
		e.out.Add(number.FormatDigits(float64(value), e.precision))
	}
}

func (e *encoder) text(text string) {
	e.out.AddBytes('"')
	start := 0
	for i, char := range []byte(text) {
		if char >= ' ' && char != '"' && char != '\\' && char != '/' && char != 0x7f {
			continue
		}
		e.out.Add(text[start:i])
		start = i + 1
		if short := strings.IndexByte(escapedBytes, char); short >= 0 {
			e.out.AddBytes('\\', escapeLetters[short])
		} else {
			e.out.Add(fmt.Sprintf(`\u%04x`, char))
		}
	}
	e.out.Add(text[start:])
	e.out.AddBytes('"')
}

func (e *encoder) arrayLength(table *vm.Table) (length int, isArray bool) {
	if vm.Truthy(table.Meta.Field(arrayMark)) {
		return table.Len(), true
	}
	for key := range table.All() {
		index, ok := key.(vm.Number)
		if !ok || index < 1 || float64(index) != math.Floor(float64(index)) {
			return 0, false
		}
		length = max(length, int(min(index, math.MaxInt32)))
	}
	if e.sparseRatio > 0 && length > table.Count()*e.sparseRatio && length > e.sparseSafe {
		if !e.convertSparse {
			e.refuse(table, "excessively sparse array")
		}
		return 0, false
	}
	return length, length > 0
}

func (e *encoder) array(table *vm.Table, length, depth int) {
	e.out.AddBytes('[')
	for i := range length {
		if i > 0 {
			e.out.AddBytes(',')
		}
		e.value(table.At(i+1), depth+1)
	}
	e.out.AddBytes(']')
}

func (e *encoder) object(table *vm.Table, depth int) {
	e.out.AddBytes('{')
	separator := ""
	for key, value := range table.All() {
		e.out.Add(separator)
		separator = ","
		switch key := key.(type) {
		case vm.String:
			e.text(string(key))
		case vm.Number:
			e.out.AddBytes('"')
			e.number(key)
			e.out.AddBytes('"')
		default:
			e.refuse(key, "table key must be a number or string")
		}
		e.out.AddBytes(':')
		e.value(value, depth+1)
	}
	e.out.AddBytes('}')
}
