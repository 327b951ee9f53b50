// Package syntax compiles Lua 5.1 for gopher-lua's virtual machine. It builds gopher-lua's
// syntax tree itself, using only the shapes that gopher-lua compiles correctly, and turns
// the operations that its machine gets wrong into calls of helpers.
package syntax

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// The first three limits are Lua's. The others keep gopher-lua's compiler quick and its
// jumps in range.
const (
	maxNesting  = 200
	maxLocals   = 200
	maxUpvalues = 60

	maxTokens    = 1_000_000
	maxFunctions = 10_000
	maxChain     = 5_000  // operators, fields or calls in a row
	maxConstants = 30_000 // in one function
	maxBranches  = 25_000 // in one function
	maxJump      = 1<<17 - 1
)

// Globals is the hidden global that holds the table of globals.
const Globals = "(globals)"

// Error is a mistake in the source.
type Error struct {
	Chunk   string
	Line    int
	Message string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d: %s", shorten(e.Chunk, 80), e.Line, e.Message)
}

// ShortName is how run-time errors name a chunk.
func ShortName(chunk string) string { return shorten(chunk, 60) }

func shorten(chunk string, room int) string {
	chunk, _, _ = strings.Cut(chunk, "\x00")
	if strings.HasPrefix(chunk, "@") || strings.HasPrefix(chunk, "=") {
		return chunk[1:]
	}
	end := min(len(chunk), room-17)
	if newline := strings.IndexAny(chunk[:end], "\r\n"); newline >= 0 {
		end = newline
	}
	if end < len(chunk) {
		chunk = chunk[:end] + "..."
	}
	return `[string "` + chunk + `"]`
}

// Helper names a function that compiled code calls and the machine supplies.
type Helper byte

// The helpers. Each takes a detail, which is fixed when the code is compiled.
const (
	Arithmetic Helper = iota // (a, b); the detail is the operator
	Reversed                 // Arithmetic with the operands given as (b, a)
	Concat                   // (...)
	Construct                // (...) makes a table; the detail has a Keyed or Listed for each field
	Gather                   // (helper, ...) returns a function (more, ...) that adds arguments and at last calls the helper
	LoopBound                // (value) converts to a number; the detail names the bound
	ArgTable                 // (...) makes the table named arg
	Closure                  // (function) counts its memory
)

// The fields in Construct's detail. Arguments beyond those described are the values of a last call or "...".
const (
	Keyed  = 'k' // two arguments
	Listed = 'l' // one
)

// helperMark starts the string constants that stand for helpers until link replaces them.
// No script can guess it.
var helperMark = rand.Text()

// site is a place where an operation can fail. The tree's nodes carry an index into the
// sites in place of a line, which is how the names reach the compiled instruction.
type site struct {
	line  int
	names string
}

// OperandNames decodes what gopher-lua reports as the name of a running function or
// metamethod into descriptions such as "local 'x'", which may be empty.
func OperandNames(reported string) []string {
	if encoded, ok := strings.CutPrefix(reported, "\x00"); ok {
		return strings.Split(encoded, "\x00")
	}
	return []string{""}
}

// Compile compiles a chunk. The result is never modified, so machines can share it.
func Compile(chunk, source string, helper func(Helper, string) *lua.LFunction) (proto *lua.FunctionProto, err error) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case *Error:
			failure.Chunk = chunk
			proto, err = nil, failure
		default:
			panic(failure)
		}
	}()
	p := &parser{lexer: lexer{source: source, line: 1}, sites: []site{{line: 1}}}
	proto, err = lua.Compile(p.chunk(), chunk)
	if refusal := (*lua.CompileError)(nil); errors.As(err, &refusal) {
		line := p.sites[min(refusal.Line, len(p.sites)-1)].line
		panic(&Error{Line: line, Message: "function or expression too complex"})
	}
	p.link(proto, helper)
	return proto, nil
}

// link puts real lines, operand names and helpers into compiled code.
func (p *parser) link(proto *lua.FunctionProto, helper func(Helper, string) *lua.LFunction) {
	line := p.sites[proto.LineDefined].line
	proto.LineDefined, proto.LastLineDefined = line, line
	if len(proto.Code) > maxJump && slices.ContainsFunc(proto.Code, isJump) {
		panic(&Error{Line: line, Message: "control structure too long"})
	}
	proto.IsVarArg &^= lua.VarArgNeedsArg
	proto.Code = slices.Clone(proto.Code) // the compiler's buffers are far larger than most functions
	proto.DbgSourcePositions = slices.Clone(proto.DbgSourcePositions)
	proto.DbgCalls, proto.DbgLocals = nil, nil
	for pc, index := range proto.DbgSourcePositions {
		if index > 0 && index < len(p.sites) {
			line = p.sites[index].line
			if names := p.sites[index].names; names != "" {
				proto.DbgCalls = append(proto.DbgCalls, lua.DbgCall{Pc: pc, Name: names})
			}
		}
		proto.DbgSourcePositions[pc] = line
	}
	for pc, instruction := range proto.Code {
		switch opcode(instruction) { // the forms for string keys allocate a copy of the key
		case lua.OP_GETTABLEKS:
			proto.Code[pc] ^= uint32(lua.OP_GETTABLEKS^lua.OP_GETTABLE) << opcodeShift
		case lua.OP_SETTABLEKS:
			proto.Code[pc] ^= uint32(lua.OP_SETTABLEKS^lua.OP_SETTABLE) << opcodeShift
		}
	}
	for i, constant := range proto.Constants {
		text, _ := constant.(lua.LString)
		if name, ok := strings.CutPrefix(string(text), helperMark); ok {
			proto.Constants[i] = helper(Helper(name[0]), name[1:])
		}
	}
	for _, inner := range proto.FunctionPrototypes {
		p.link(inner, helper)
	}
}

const opcodeShift = 26

func opcode(instruction uint32) int { return int(instruction >> opcodeShift) }

func isJump(instruction uint32) bool {
	return opcode(instruction) == lua.OP_JMP || opcode(instruction) == lua.OP_FORLOOP
}
