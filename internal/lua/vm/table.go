package vm

import (
	"fmt"
	"iter"

	lua "github.com/yuin/gopher-lua"
)

// Table is a Lua table. It stands in for gopher-lua's, which cannot be read-only, fills
// every gap below an integer key (t[5e7]=1 takes 800 MB) and has an order and a length of
// its own. The zero value is an empty table.
type Table struct {
	Meta     *Table
	ReadOnly bool // for scripts; Set ignores it

	array []Value // the keys from 1 up, with Nil in the gaps
	hash  hashPart
}

// NewList makes a table of the values, and keeps the slice.
func NewList(values []Value) *Table { return &Table{array: values} }

// NewRecord makes a table with one field.
func NewRecord(name string, value Value) *Table {
	return &Table{hash: hashPart{slots: []slot{{key: String(name), value: value}}}}
}

// Refill makes the table a new list of strings, in the memory of its old array if that is small.
func (t *Table) Refill(texts []string) {
	const reused = 64
	array := t.array
	if clear(array); cap(array) < len(texts) || cap(array) > reused {
		array = make([]Value, len(texts))
	}
	*t = Table{array: array[:len(texts)]}
	for i, text := range texts {
		t.array[i] = String(text)
	}
}

func (t *Table) String() string { return fmt.Sprintf("table: %p", t) }

// Type implements Value.
func (t *Table) Type() lua.LValueType { return lua.LTTable }

// position returns a key as an array index, or 0 if it cannot be one.
func position(key Value) int {
	if n, ok := key.(Number); ok && n >= 1 && n <= 1<<maxArrayBits && n == Number(int(n)) {
		return int(n)
	}
	return 0
}

// Get reads a key, without metamethods.
func (t *Table) Get(key Value) Value {
	if i := position(key); i > 0 && i <= len(t.array) {
		return t.array[i-1]
	}
	return t.hash.valueAt(t.hash.find(key))
}

// At reads an integer key.
func (t *Table) At(i int) Value {
	if i > 0 && i <= len(t.array) {
		return t.array[i-1]
	}
	return t.hash.valueAt(t.hash.findNumber(Number(i)))
}

// Field reads a string key. A nil table has none.
func (t *Table) Field(name string) Value {
	if t == nil {
		return Nil
	}
	return t.hash.valueAt(t.hash.findString(String(name)))
}

// SetField writes a string key.
func (t *Table) SetField(name string, value Value) { t.Set(String(name), value) }

// SetAt writes an integer key.
func (t *Table) SetAt(i int, value Value) {
	if i > 0 && i <= len(t.array) {
		t.array[i-1] = value
	} else {
		t.Set(Number(i), value)
	}
}

// Set writes a key that is neither nil nor NaN, without metamethods. As in Lua, a new key
// takes up room even if its value is Nil.
func (t *Table) Set(key, value Value) {
	if i := position(key); i > 0 && i <= len(t.array) {
		t.array[i-1] = value
	} else if at := t.hash.find(key); at >= 0 {
		t.hash.slots[at].value = value
	} else if !t.hash.add(key, value) {
		t.resize(t.sizesWith(key))
		t.Set(key, value)
	}
}

// Len is Lua's #: an index that has a value, or 0, where the next has none.
func (t *Table) Len() int {
	present, absent := 0, len(t.array)
	if absent == 0 || t.array[absent-1] != Nil {
		for present, absent = absent, absent+1; t.At(absent) != Nil; present, absent = absent, 2*absent {
			if absent >= 1<<30 {
				return t.Sequence()
			}
		}
	}
	for absent-present > 1 {
		if middle := present + (absent-present)/2; t.At(middle) == Nil {
			absent = middle
		} else {
			present = middle
		}
	}
	return present
}

// Sequence is the number of values before the first hole.
func (t *Table) Sequence() (length int) {
	for t.At(length+1) != Nil {
		length++
	}
	return length
}

// Next returns the pair after a key, or Nil at the end. It fails if the key was never there.
func (t *Table) Next(key Value) (next, value Value, ok bool) {
	cursor := position(key)
	if key != Nil && (cursor == 0 || cursor > len(t.array)) {
		at := t.hash.find(key)
		if at < 0 {
			return Nil, Nil, false
		}
		cursor = len(t.array) + at + 1
	}
	next, value, _ = t.from(cursor)
	return next, value, true
}

// from returns the first pair at or after a cursor, which counts the array and then the slots.
func (t *Table) from(cursor int) (key, value Value, after int) {
	for ; cursor < len(t.array); cursor++ {
		if t.array[cursor] != Nil {
			return Number(cursor + 1), t.array[cursor], cursor + 1
		}
	}
	for at := cursor - len(t.array); at < len(t.hash.slots); at++ {
		if s := &t.hash.slots[at]; s.live() {
			return s.key, s.value, len(t.array) + at + 1
		}
	}
	return Nil, Nil, 0
}

// All yields every pair in the order of Next.
func (t *Table) All() iter.Seq2[Value, Value] {
	return func(yield func(key, value Value) bool) {
		key, value, cursor := t.from(0)
		for key != Nil && yield(key, value) {
			key, value, cursor = t.from(cursor)
		}
	}
}

// Count counts the pairs.
func (t *Table) Count() (count int) {
	for _, value := range t.array {
		if value != Nil {
			count++
		}
	}
	for i := range t.hash.slots {
		if t.hash.slots[i].live() {
			count++
		}
	}
	return count
}

// Freeze makes a table read-only, with its metatable and all the tables in it.
func (t *Table) Freeze() *Table {
	if t == nil || t.ReadOnly {
		return t
	}
	t.ReadOnly = true
	t.Meta.Freeze()
	for _, value := range t.All() {
		if inner, ok := value.(*Table); ok {
			inner.Freeze()
		}
	}
	return t
}
