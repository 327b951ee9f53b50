package dictionary

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/minired/minired/verify"
)

// uploads is a scenario in which two files are imported at once, after a first. No candidate of any may be lost.
func uploads(t *testing.T, open func(*redis.Client) Store, first, one, other string) verify.Scenario {
	var all []Entry
	using := func(act func(context.Context, Store) error) verify.Func {
		return func(ctx context.Context, dial verify.Dialer) error {
			rdb := redis.NewClient(&redis.Options{Dialer: dial, MinRetryBackoff: -1})
			defer rdb.Close()
			return act(ctx, open(rdb))
		}
	}
	upload := func(file string) verify.Func {
		entries, err := Parse(file)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, entries...)
		return using(func(ctx context.Context, store Store) error {
			_, err := store.Import(ctx, entries)
			return err
		})
	}
	return verify.Scenario{
		Setup:  upload(first),
		Actors: map[string]verify.Func{"desktop": upload(one), "laptop": upload(other)},
		Finally: using(func(ctx context.Context, store Store) error {
			for _, entry := range all {
				known, err := store.Lookup(ctx, entry.Word)
				if err != nil {
					return err
				}
				if !slices.Contains(known, entry.Candidates[0]) {
					return fmt.Errorf("%v is lost", entry)
				}
			}
			return nil
		}),
		Isolated: true,
	}
}

func TestTwoUploadsAtOnce(t *testing.T) {
	for name, c := range map[string]struct {
		first, one, other string
		perKey            verify.Verdict
	}{
		"two new words":    {"", "kan /can/", "ki /tree/", verify.Holds},
		"one word":         {"kan /can/", "kan /feeling/", "kan /trunk/", verify.Violated},
		"at the roll-over": {"a /1/\nb /2/", "kan /can/", "ki /tree/\na /3/", verify.Holds},
	} {
		for form, f := range map[string]struct {
			open func(*redis.Client) Store
			want verify.Verdict
		}{
			"per key": {func(rdb *redis.Client) Store { return PerKey{rdb, "ann"} }, c.perKey},
			"packed":  {func(rdb *redis.Client) Store { return Packed{rdb, "ann", false, 2} }, verify.Violated},
			"guarded": {func(rdb *redis.Client) Store { return Packed{rdb, "ann", true, 2} }, verify.Holds},
		} {
			t.Run(name+"/"+form, func(t *testing.T) {
				scenario := uploads(t, f.open, c.first, c.one, c.other)
				scenario.Want = f.want
				if result := verify.Run(t, scenario); f.want == verify.Violated && !strings.Contains(result.Report, "/ is lost") {
					t.Error("the violation is not a lost entry")
				}
			})
		}
	}
}
