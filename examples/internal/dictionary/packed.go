package dictionary

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"
)

// RecordSize is how many entries a record holds before the next is opened.
const RecordSize = 16_384

// Packed keeps many entries in each key, so an import makes one write for each record that it changes.
// The price is that any query has to read whole records.
type Packed struct {
	Client *redis.Client
	Owner  string
	// Guarded repairs the pattern with WATCH. Without it, two imports at once can lose entries.
	Guarded bool

	recordSize int // lets a search reach the roll-over with a few entries
}

func (d Packed) key(record int) string { return "dictionary:" + d.Owner + ":" + strconv.Itoa(record) }

// Import implements Store.
func (d Packed) Import(ctx context.Context, entries []Entry) (writes int, err error) {
	if !d.Guarded {
		work, err := d.load(ctx, d.Client, nil)
		if err != nil {
			return 0, err
		}
		return d.save(ctx, d.Client, work.with(entries))
	}
	for {
		err := d.Client.Watch(ctx, func(tx *redis.Tx) error {
			work, err := d.load(ctx, tx, func(key string) error { return tx.Watch(ctx, key).Err() })
			if err != nil {
				return err
			}
			_, err = tx.TxPipelined(ctx, func(queue redis.Pipeliner) error {
				writes, err = d.save(ctx, queue, work.with(entries))
				return err
			})
			return err
		})
		switch {
		case err == nil:
			return writes, nil
		case !errors.Is(err, redis.TxFailedErr):
			return 0, err
		}
	}
}

// Lookup implements Store.
func (d Packed) Lookup(ctx context.Context, word string) ([]string, error) {
	work, err := d.load(ctx, d.Client, nil)
	if err != nil {
		return nil, err
	}
	if at, known := work.positions[word]; known {
		return work.entries[at].Candidates, nil
	}
	return nil, nil
}

// workingCopy is all the records in a row. Every record but the last is full.
type workingCopy struct {
	recordSize int
	entries    []Entry
	positions  map[string]int
	changed    map[int]bool // by record
}

// load reads up to the first record that is not full, which may not exist yet. Whoever adds a word changes that one.
func (d Packed) load(ctx context.Context, from redis.Cmdable, watch func(key string) error) (*workingCopy, error) {
	work := &workingCopy{recordSize: cmp.Or(d.recordSize, RecordSize), positions: map[string]int{}, changed: map[int]bool{}}
	for record := 0; len(work.entries) == record*work.recordSize; record++ {
		if watch != nil {
			if err := watch(d.key(record)); err != nil {
				return nil, err
			}
		}
		entries, err := readEntries(ctx, from, d.key(record))
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			work.add(entry)
		}
	}
	return work, nil
}

func (w *workingCopy) add(entry Entry) {
	w.positions[entry.Word], w.entries = len(w.entries), append(w.entries, entry)
}

func (w *workingCopy) with(entries []Entry) *workingCopy {
	for _, entry := range entries {
		if _, known := w.positions[entry.Word]; !known {
			w.add(Entry{Word: entry.Word})
		}
		if at := w.positions[entry.Word]; w.entries[at].merge(entry.Candidates) {
			w.changed[at/w.recordSize] = true
		}
	}
	return w
}

func (d Packed) save(ctx context.Context, to redis.Cmdable, work *workingCopy) (writes int, err error) {
	for record, start := 0, 0; start < len(work.entries); record, start = record+1, start+work.recordSize {
		if !work.changed[record] {
			continue
		}
		var lines strings.Builder
		for _, entry := range work.entries[start:min(start+work.recordSize, len(work.entries))] {
			lines.WriteString(entry.String() + "\n")
		}
		if err := to.Set(ctx, d.key(record), lines.String(), 0).Err(); err != nil {
			return writes, err
		}
		writes++
	}
	return writes, nil
}
