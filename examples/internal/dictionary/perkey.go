package dictionary

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	"github.com/redis/go-redis/v9"
)

// Store is one owner's dictionary.
type Store interface {
	// Import merges entries in, and returns how many keys it wrote. It writes none that would stay the same.
	Import(ctx context.Context, entries []Entry) (writes int, err error)
	// Lookup returns a word's candidates, or nil.
	Lookup(ctx context.Context, word string) ([]string, error)
}

// PerKey gives each entry a key of its own, so an import makes one write for each.
type PerKey struct {
	Client *redis.Client
	Owner  string
}

// The owner is escaped so that a colon in it cannot reach another's keys.
func (d PerKey) key(word string) string { return "entry:" + url.QueryEscape(d.Owner) + ":" + word }

// Import implements Store.
func (d PerKey) Import(ctx context.Context, entries []Entry) (writes int, err error) {
	for _, entry := range entries {
		known, err := d.Lookup(ctx, entry.Word)
		if err != nil {
			return writes, err
		}
		if merged := (Entry{entry.Word, known}); merged.merge(entry.Candidates) {
			if err := d.Client.Set(ctx, d.key(entry.Word), merged.String(), 0).Err(); err != nil {
				return writes, err
			}
			writes++
		}
	}
	return writes, nil
}

// Lookup implements Store.
func (d PerKey) Lookup(ctx context.Context, word string) ([]string, error) {
	entries, err := readEntries(ctx, d.Client, d.key(word))
	if len(entries) == 0 {
		return nil, err
	}
	return entries[0].Candidates, nil
}

// readEntries reads a key that holds SKK lines, which unlike JSON keep any byte. A missing key has none.
func readEntries(ctx context.Context, from redis.Cmdable, key string) ([]Entry, error) {
	text, err := from.Get(ctx, key).Result()
	if err != nil && !errors.Is(err, redis.Nil) {
		return nil, err
	}
	entries, err := parseLines(text)
	if err != nil {
		return nil, fmt.Errorf("the key %q: %w", key, err)
	}
	return entries, nil
}
