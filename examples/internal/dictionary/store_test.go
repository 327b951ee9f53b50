package dictionary

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/minired/minired/conformance"
	"github.com/minired/minired/server"
)

func numbered(from, to int) string {
	var file strings.Builder
	for n := from; n < to; n++ {
		fmt.Fprintf(&file, "word%d /first%d/\n", n, n)
	}
	return file.String()
}

func wantWrites(t *testing.T, store Store, file string, want int) {
	t.Helper()
	entries, err := Parse(file)
	if err != nil {
		t.Fatal(err)
	}
	if writes, err := store.Import(t.Context(), entries); err != nil || writes != want {
		t.Fatalf("%d writes, %v; want %d", writes, err, want)
	}
}

func wantCandidates(t *testing.T, store Store, word, want string) {
	t.Helper()
	if got, err := store.Lookup(t.Context(), word); err != nil || strings.Join(got, " ") != want {
		t.Errorf("%q has %q, %v; want %q", word, got, err, want)
	}
}

func TestMerging(t *testing.T) {
	// かん, 缶 and 感 in EUC-JP, which is not valid UTF-8.
	const kan, can, feeling = "\xa4\xab\xa4\xf3", "\xb4\xcc", "\xb4\xb6"
	const first = kan + " /" + can + "/\nおくr /送/[る/送/]/\n"
	conformance.OnBoth(t, func(t *testing.T, on *conformance.Server) {
		rdb := on.Client()
		for store, writes := range map[Store]int{
			PerKey{rdb, "ann"}: 2, PerKey{rdb, "ben"}: 2,
			Packed{Client: rdb, Owner: "ann"}: 1, Packed{Client: rdb, Owner: "ben", Guarded: true}: 1,
		} {
			wantCandidates(t, store, kan, "")
			wantWrites(t, store, ";; only a comment", 0)
			wantWrites(t, store, first, writes)
			wantWrites(t, store, first, 0)
			wantWrites(t, store, kan+" /"+feeling+"/"+can+"/"+feeling+"/\nおくr /贈/[る/贈/送/]/[り/送/]/", writes)
			wantCandidates(t, store, kan, can+" "+feeling)
			wantCandidates(t, store, "おくr", "送 [る/送/贈/] 贈 [り/送/]")
		}
	})
}

func TestRollOver(t *testing.T) {
	conformance.OnBoth(t, func(t *testing.T, on *conformance.Server) {
		rdb := on.Client()
		for owner, guarded := range map[string]bool{"ann": false, "ben": true} {
			store := Packed{Client: rdb, Owner: owner, Guarded: guarded}
			wantSizes := func(want ...int) {
				t.Helper()
				for record, size := range want {
					if got := strings.Count(rdb.Get(t.Context(), store.key(record)).Val(), "\n"); got != size {
						t.Errorf("record %d has %d entries, want %d", record, got, size)
					}
				}
			}
			wantWrites(t, store, numbered(0, 16_384), 1)
			wantSizes(16_384, 0)
			wantWrites(t, store, numbered(16_384, 16_385), 1)
			wantSizes(16_384, 1, 0)
			wantWrites(t, store, "word0 /second/\nword16384 /second/", 2)
			wantSizes(16_384, 1, 0)
			wantCandidates(t, store, "word0", "first0 second")
			wantCandidates(t, store, "word16384", "first16384 second")
		}
	})
}

// The article's datastore took about 120 ms for a write. The clock here is synctest's, so none of it is waited for.
func TestPackingTurnsMinutesIntoMoments(t *testing.T) {
	const entries, latency = 4203, 120 * time.Millisecond
	synctest.Test(t, func(t *testing.T) {
		srv := server.Run(t)
		srv.Inject(server.Fault{Command: "@write", Delay: latency})
		rdb := redis.NewClient(&redis.Options{Dialer: srv.Dial})
		defer rdb.Close()
		timed := func(store Store, file string, writes int) time.Duration {
			start := time.Now()
			wantWrites(t, store, file, writes)
			t.Logf("%T: %d writes in %v", store, writes, time.Since(start))
			return time.Since(start)
		}

		file, packed := numbered(0, entries), Packed{Client: rdb, Owner: "ann"}
		if took := timed(PerKey{rdb, "ann"}, file, entries); took <= 8*time.Minute {
			t.Errorf("one by one took %v, want over 8 minutes", took)
		}
		first := timed(packed, file, 1)
		if first < latency || first >= time.Second {
			t.Errorf("packed took %v, want one write's time", first)
		}
		if again := timed(packed, strings.ReplaceAll(file, "first", "second"), 1); again > first {
			t.Errorf("an import that merges into every entry took %v, and the first %v", again, first)
		}
	})
}
