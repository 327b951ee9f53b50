package vm

import (
	"fmt"
	"iter"
	"math/bits"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// Table is a Lua table. It stands in for gopher-lua's, which cannot be read-only, fills
// every gap below an integer key (t[5e7]=1 takes 800 MB) and counts those gaps in its length.
// The zero value is an empty table.
type Table struct {
	Meta     *Table
	ReadOnly bool // for scripts; Set ignores it

	array   []Value // the keys from 1 up, with Nil in the gaps
	filled  int     // how many of those are not Nil
	entries []entry // the other keys, oldest first; removed ones stay, with Nil, for Next
	index   map[Value]int
	removed int
	oldest  int // no entry before this one has a value
}

type entry struct{ key, value Value }

// Up to this many entries are searched without an index.
const smallTable = 8

// NewList makes a table of the values, and keeps the slice.
func NewList(values []Value) *Table {
	t := &Table{array: values}
	for _, value := range values {
		if value != Nil {
			t.filled++
		}
	}
	return t
}

// NewRecord makes a table with one field.
func NewRecord(name string, value Value) *Table {
	return &Table{entries: []entry{{String(name), value}}}
}

func (t *Table) String() string { return fmt.Sprintf("table: %p", t) }

// Type implements Value.
func (t *Table) Type() lua.LValueType { return lua.LTTable }

// position returns a key as an array index, or 0 if it is not a positive integer.
func position(key Value) int {
	if n, ok := key.(Number); ok && n >= 1 && n < 1<<30 && n == Number(int(n)) {
		return int(n)
	}
	return 0
}

func (t *Table) find(key Value) int {
	if t.index == nil {
		return slices.IndexFunc(t.entries, func(e entry) bool { return e.key == key })
	}
	if at, ok := t.index[key]; ok {
		return at
	}
	return -1
}

// Get reads a key, without metamethods.
func (t *Table) Get(key Value) Value {
	if i := position(key); i > 0 && i <= len(t.array) {
		return t.array[i-1]
	}
	if at := t.find(key); at >= 0 {
		return t.entries[at].value
	}
	return Nil
}

// At reads an integer key.
func (t *Table) At(i int) Value {
	if i > 0 && i <= len(t.array) {
		return t.array[i-1]
	}
	return t.Get(Number(i))
}

// Field reads a string key. A nil table has none.
func (t *Table) Field(name string) Value {
	if t == nil || len(t.entries) == 0 {
		return Nil
	}
	return t.Get(String(name))
}

// SetField writes a string key.
func (t *Table) SetField(name string, value Value) { t.Set(String(name), value) }

// SetAt writes an integer key.
func (t *Table) SetAt(i int, value Value) {
	if i > 0 && i <= len(t.array) {
		t.store(i, value)
	} else {
		t.Set(Number(i), value)
	}
}

// Set writes a key that is neither nil nor NaN, without metamethods.
func (t *Table) Set(key, value Value) {
	i := position(key)
	if i > 0 && i <= len(t.array) {
		t.store(i, value)
		return
	}
	if at := t.find(key); at >= 0 {
		t.replace(at, value)
		return
	}
	switch {
	case value == Nil:
	case i > 0 && t.filled+1 > arraySize(i)/2:
		t.grow(arraySize(i))
		t.store(i, value)
		for t.filled == len(t.array) && t.At(t.filled+1) != Nil {
			t.grow(arraySize(t.filled + 1))
		}
	default:
		t.add(key, value)
	}
}

// arraySize is the power of two that holds an index. Arrays of these sizes, over half
// full, make the length of a table with holes come out as in Lua in the common cases.
func arraySize(i int) int { return 1 << bits.Len(uint(i-1)) }

func (t *Table) store(i int, value Value) {
	if t.array[i-1] != Nil {
		t.filled--
	}
	if value != Nil {
		t.filled++
	}
	t.array[i-1] = value
}

func (t *Table) grow(size int) {
	t.array = slices.Grow(t.array, max(size, 4)-len(t.array))
	for len(t.array) < size {
		t.array = append(t.array, Nil)
		if len(t.entries) == t.removed {
			continue
		}
		if at := t.find(Number(len(t.array))); at >= 0 {
			t.store(len(t.array), t.entries[at].value)
			t.replace(at, Nil)
		}
	}
}

func (t *Table) replace(at int, value Value) {
	if t.entries[at].value == Nil {
		t.removed--
	}
	t.entries[at].value = value
	if value == Nil {
		t.removed++
	} else {
		t.oldest = min(t.oldest, at)
	}
	for t.oldest < len(t.entries) && t.entries[t.oldest].value == Nil {
		t.oldest++
	}
}

func (t *Table) add(key, value Value) {
	if t.removed > len(t.entries)/2 {
		t.entries = slices.DeleteFunc(t.entries, func(e entry) bool { return e.value == Nil })
		t.index, t.removed, t.oldest = nil, 0, 0
	}
	t.entries = append(t.entries, entry{key, value})
	if t.index != nil {
		t.index[key] = len(t.entries) - 1
	} else if len(t.entries) > smallTable {
		t.index = make(map[Value]int, len(t.entries))
		for at, e := range t.entries {
			t.index[e.key] = at
		}
	}
}

// Len is Lua's #: an index that has a value, or 0, where the next has none.
func (t *Table) Len() int {
	present, absent := 0, len(t.array)
	if absent == 0 || t.array[absent-1] != Nil {
		if len(t.entries) == 0 {
			return absent
		}
		for present, absent = absent, absent+1; absent < 1<<30 && t.At(absent) != Nil; {
			present, absent = absent, 2*absent
		}
	}
	for absent-present > 1 {
		if middle := (present + absent) / 2; t.At(middle) == Nil {
			absent = middle
		} else {
			present = middle
		}
	}
	return present
}

// Next returns the pair after a key, or Nil at the end. It fails if the key was never there.
func (t *Table) Next(key Value) (next, value Value, ok bool) {
	cursor := position(key)
	if key != Nil && (cursor == 0 || cursor > len(t.array)) {
		at := t.find(key)
		if at < 0 {
			return Nil, Nil, false
		}
		cursor = len(t.array) + at + 1
	}
	next, value, _ = t.from(cursor)
	return next, value, true
}

// from returns the first pair at or after a cursor, which counts the array and then the entries.
func (t *Table) from(cursor int) (key, value Value, after int) {
	for ; cursor < len(t.array) && t.filled > 0; cursor++ {
		if t.array[cursor] != Nil {
			return Number(cursor + 1), t.array[cursor], cursor + 1
		}
	}
	for at := max(cursor-len(t.array), t.oldest); at < len(t.entries); at++ {
		if e := t.entries[at]; e.value != Nil {
			return e.key, e.value, len(t.array) + at + 1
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

// Count is the number of pairs.
func (t *Table) Count() int { return t.filled + len(t.entries) - t.removed }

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
