package vm

import (
	"math"
	"math/bits"
	"slices"
)

// Where a table keeps a key decides the order of pairs, and so of cjson's objects, and the
// length of a table with holes. Lua promises neither, but Redis always gives the same, so
// this file puts every key where Lua 5.1 does.

const maxArrayBits = 26

// hashPart is a chained scatter table with Brent's variation: a key that is not in its
// home slot gives way to one whose home that is.
type hashPart struct {
	slots   []slot // none, or a power of two
	scanned int32  // this many slots at the end are known to have keys
	// Lua hashes tables and functions by address. Numbers in order of arrival keep runs repeatable.
	lastSerial uint32
	serials    map[Value]uint32
}

// slot is unused if its key is nil. A removed key stays, with Nil, so that Next can go on from it.
type slot struct {
	key, value Value
	link       int32 // the next slot of the chain, counted from 1
}

func (s *slot) live() bool { return s.key != nil && s.value != Nil }
func (s *slot) next() int  { return int(s.link) - 1 }

func (h *hashPart) valueAt(at int) Value {
	if at < 0 {
		return Nil
	}
	return h.slots[at].value
}

func (h *hashPart) stringHome(key String) int {
	hash := uint32(len(key))
	for i := len(key) - 1; i >= 0; i-- {
		hash ^= hash<<5 + hash>>2 + uint32(key[i])
	}
	return int(hash & uint32(len(h.slots)-1))
}

func (h *hashPart) numberHome(key Number) int {
	if key == 0 { // of either sign
		return 0
	}
	word := math.Float64bits(float64(key))
	return int((uint32(word) + uint32(word>>32)) % uint32((len(h.slots)-1)|1))
}

func (h *hashPart) home(key Value) int {
	switch key := key.(type) {
	case String:
		return h.stringHome(key)
	case Number:
		return h.numberHome(key)
	case Bool:
		if key {
			return 1 % len(h.slots)
		}
		return 0
	}
	return int(h.serials[key] & uint32(len(h.slots)-1))
}

// find returns the slot of a key, or -1.
func (h *hashPart) find(key Value) int {
	if text, ok := key.(String); ok {
		return h.findString(text)
	}
	if len(h.slots) == 0 {
		return -1
	}
	at := h.home(key)
	for at >= 0 && h.slots[at].key != key {
		at = h.slots[at].next()
	}
	return at
}

func (h *hashPart) findString(key String) int {
	if len(h.slots) == 0 {
		return -1
	}
	return follow(h.slots, h.stringHome(key), key)
}

func (h *hashPart) findNumber(key Number) int {
	if len(h.slots) == 0 {
		return -1
	}
	return follow(h.slots, h.numberHome(key), key)
}

// follow walks a chain without making a Value of the key, which would allocate.
func follow[Key String | Number](slots []slot, at int, key Key) int {
	for ; at >= 0; at = slots[at].next() {
		if candidate, ok := slots[at].key.(Key); ok && candidate == key {
			break
		}
	}
	return at
}

// add adds a key that is not there, and reports whether there was room.
func (h *hashPart) add(key, value Value) bool {
	if len(h.slots) == 0 {
		return false
	}
	h.enrol(key)
	at := h.home(key)
	if !h.slots[at].live() {
		if h.serials != nil {
			delete(h.serials, h.slots[at].key)
		}
	} else if spare := h.spare(); spare < 0 {
		return false
	} else if before := h.home(h.slots[at].key); before == at {
		h.slots[spare].link, h.slots[at].link = h.slots[at].link, int32(spare+1)
		at = spare
	} else {
		for h.slots[before].next() != at {
			before = h.slots[before].next()
		}
		h.slots[before].link = int32(spare + 1)
		h.slots[spare], h.slots[at] = h.slots[at], slot{}
	}
	h.slots[at].key, h.slots[at].value = key, value
	return true
}

// enrol gives a serial number to a key that has no hash of its own.
func (h *hashPart) enrol(key Value) {
	switch key.(type) {
	case String, Number, Bool:
		return
	}
	if h.serials == nil {
		h.serials = map[Value]uint32{}
	}
	h.lastSerial++
	h.serials[key] = h.lastSerial
}

// spare returns the last unused slot, or -1.
func (h *hashPart) spare() int {
	for int(h.scanned) < len(h.slots) {
		h.scanned++
		if at := len(h.slots) - int(h.scanned); h.slots[at].key == nil {
			return at
		}
	}
	return -1
}

// sizesWith divides the keys and one more between the two parts. The array is the largest
// power of two that they fill by over half.
func (t *Table) sizesWith(extra Value) (array, hash int) {
	var byWidth [maxArrayBits + 1]int // how many indexes need each power of two
	total := 0
	note := func(index int) {
		if total++; index > 0 {
			byWidth[bits.Len(uint(index-1))]++
		}
	}
	note(position(extra))
	for i, value := range t.array {
		if value != Nil {
			note(i + 1)
		}
	}
	for i := range t.hash.slots {
		if s := &t.hash.slots[i]; s.live() {
			note(position(s.key))
		}
	}
	hash = total
	for width, within := 0, 0; width <= maxArrayBits && 1<<width/2 < total; width++ {
		if within += byWidth[width]; within > 1<<width/2 {
			array, hash = 1<<width, total-within
		}
	}
	return array, hash
}

// resize lays the table out afresh, with room for the given numbers of keys.
func (t *Table) resize(array, hash int) {
	oldArray, oldSlots := t.array, t.hash.slots
	if t.hash = (hashPart{}); hash > 0 {
		t.hash.slots = make([]slot, 1<<bits.Len(uint(hash-1)))
	}
	if array < len(oldArray) {
		t.array = slices.Clone(oldArray[:array])
	} else if array > cap(oldArray) {
		t.array = append(make([]Value, 0, array), oldArray...)
	}
	for len(t.array) < array {
		t.array = append(t.array, Nil)
	}
	for i := array; i < len(oldArray); i++ {
		if oldArray[i] != Nil {
			t.SetAt(i+1, oldArray[i])
		}
	}
	for _, s := range slices.Backward(oldSlots) {
		if s.live() {
			t.Set(s.key, s.value)
		}
	}
}

// constructorRoom is the room that a constructor makes for its fields, whose number Lua's
// compiler rounds up to four significant bits.
func constructorRoom(fields int) int {
	shift := 0
	for ; fields >= 16; shift++ {
		fields = (fields + 1) / 2
	}
	return fields << shift
}
