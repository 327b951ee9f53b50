// Package footprint estimates the memory that data takes. It counts the bytes of keys and elements and
// a fixed overhead for each, so that the same data gives the same figure in any process.
package footprint

import (
	"iter"

	"github.com/minired/minired/internal/data"
	"github.com/minired/minired/internal/data/hash"
	"github.com/minired/minired/internal/data/list"
	"github.com/minired/minired/internal/data/set"
	"github.com/minired/minired/internal/data/zset"
	"github.com/minired/minired/internal/keyspace"
)

const (
	// Empty is the figure for a server without keys.
	Empty = 4096
	// DefaultSamples is how many elements of a collection stand for all of them.
	DefaultSamples = 5

	perKey     = 48
	perElement = 16
	perScore   = 8
)

// Of estimates one key from its first few elements, or from all if samples is 0.
func Of(key string, value data.Value, samples int64) int64 {
	size := int64(perKey + len(key))
	if value.Type() == data.String {
		return size + int64(value.Len())
	}
	var seen, bytes int64
	for length := range lengths(value) {
		bytes += int64(perElement + length)
		if seen++; seen == samples {
			break
		}
	}
	return size + bytes*int64(value.Len())/max(seen, 1)
}

// lengths yields the bytes in each element of a collection.
func lengths(value data.Value) iter.Seq[int] {
	return func(yield func(int) bool) {
		text := func(element string) bool { return yield(len(element)) }
		switch value := value.(type) {
		case *list.List:
			value.All()(text)
		case *set.Set:
			value.All()(text)
		case *hash.Hash:
			value.All()(func(field, value string) bool { return yield(len(field) + perElement + len(value)) })
		case *zset.Set:
			value.All()(func(entry zset.Entry) bool { return yield(len(entry.Member) + perScore) })
		}
	}
}

// Meter estimates a whole keyspace. That takes a visit to every key, so it is put off
// until enough has changed to pay for it. The zero Meter is ready.
type Meter struct {
	Peak int64 // the most that it has measured

	used    int64
	changes int64 // the keyspace's count at that time
}

// How many keys may be visited for each change: for a close reading, and for one far below a limit.
const (
	closely = 1024
	roughly = 16
)

// Used returns the estimate. Up to 1,024 keys it is current; beyond, it may lack a change for every 1,024.
func (m *Meter) Used(space *keyspace.Keyspace) int64 { return m.read(space, closely) }

// Exceeds reports whether the estimate is above a limit.
func (m *Meter) Exceeds(space *keyspace.Keyspace, limit int64) bool {
	return m.read(space, roughly) > limit/2 && m.read(space, closely) > limit
}

func (m *Meter) read(space *keyspace.Keyspace, visitsPerChange int64) int64 {
	var keys int64
	for db := range space.DBs() {
		keys += int64(db.Len())
	}
	if m.used != 0 && (space.Counters.Changes-m.changes)*visitsPerChange < keys {
		return m.used
	}
	m.used, m.changes = Empty, space.Counters.Changes
	for db := range space.DBs() {
		for key, item := range db.All() {
			m.used += Of(key, item.Value(), DefaultSamples)
		}
	}
	m.Peak = max(m.Peak, m.used)
	return m.used
}
