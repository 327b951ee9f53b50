// Package vm runs Lua 5.1 on gopher-lua's virtual machine, which supplies the registers,
// the calls and the control flow. Tables, operators, errors and coroutines are this
// package's own, and reach the machine as helpers and as the metamethods of every type.
package vm

import (
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/minired/minired/internal/lua/number"
)

// Value is a Lua value: Nil, a Bool, Number, String, *Function, *Table or *Coroutine, or Null.
type Value = lua.LValue

// The types of value that are gopher-lua's.
type (
	Bool     = lua.LBool
	Number   = lua.LNumber
	String   = lua.LString
	Function = lua.LFunction
)

var (
	// Nil is Lua's nil.
	Nil = lua.LNil
	// Null is the only userdata, cjson.null.
	Null Value = null{}
)

type null struct{}

func (null) String() string       { return "userdata: (nil)" }
func (null) Type() lua.LValueType { return lua.LTUserData }

// Truthy reports whether a value counts as true.
func Truthy(value Value) bool { return lua.LVAsBool(value) }

// TypeName is what Lua's type returns.
func TypeName(value Value) string { return value.Type().String() }

// ToNumber converts a number, or a string that spells one.
func ToNumber(value Value) (float64, bool) {
	switch value := value.(type) {
	case Number:
		return float64(value), true
	case String:
		return number.Parse(string(value))
	}
	return 0, false
}

// ToString converts a string or a number.
func ToString(value Value) (string, bool) {
	switch value := value.(type) {
	case String:
		return string(value), true
	case Number:
		return number.Format(float64(value)), true
	}
	return "", false
}

// Describe is tostring without metamethods.
func Describe(value Value) string {
	if text, ok := ToString(value); ok {
		return text
	}
	return value.String()
}

// UpToNUL cuts text where C would see its end.
func UpToNUL(text string) string {
	text, _, _ = strings.Cut(text, "\x00")
	return text
}

// Error is a Lua error on its way to a pcall or to the host.
type Error struct {
	Value Value
	// Abort is the reason why the script had to stop, in which case no pcall catches the error.
	Abort error
	// Chunk and Line say where it was raised: "=[C]" and -1 if not in Lua code.
	Chunk string
	Line  int
}

func (e *Error) Error() string { return Describe(e.Value) }
func (e *Error) Unwrap() error { return e.Abort }

// Throw raises a value as a Lua error.
func Throw(value Value) { panic(&Error{Value: value}) }

// Abort ends the running script.
func Abort(reason error) { panic(&Error{Value: String(reason.Error()), Abort: reason}) }

func throwf(position, format string, args ...any) {
	Throw(String(position + fmt.Sprintf(format, args...)))
}
