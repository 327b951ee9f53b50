package hll

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/minired/minired/internal/target/targettest"
)

func TestRegistersKeepTheirLargestValue(t *testing.T) {
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 1))
		sketch, limit := New(), random.Int64N(400)
		var want, got Registers
		for range 200 {
			index, value := (Size-40+random.IntN(150))%Size, uint8(1+random.IntN(3)*random.IntN(int(seed/2)+1))
			changed, err := sketch.raise(index, value, limit)
			if err != nil || changed != (value > want[index]) {
				t.Fatalf("seed %d: raising %d to %d gave %t, %v", seed, want[index], value, changed, err)
			}
			want[index] = max(want[index], value)
		}
		if err := sketch.MergeInto(&got); err != nil || got != want {
			t.Fatalf("seed %d: the registers differ (%v)", seed, err)
		}
	}
}

func TestBytesAndEstimatesAreRedis(t *testing.T) {
	for _, limit := range []int64{3000, 30000} {
		redis := targettest.Dial(t, targettest.Redis(t, "--hll-sparse-max-bytes", strconv.FormatInt(limit, 10)))
		sketch := New()
		for added := 0; added < 10_000; {
			add := []string{"PFADD", "key"}
			for range 1 + added/4 {
				added++
				add = append(add, strconv.Itoa(added*added*added))
				if _, err := sketch.Add(add[len(add)-1], limit); err != nil {
					t.Fatal(err)
				}
			}
			count, _, err := sketch.Count()
			_, errAdd := redis.Do(add...)
			wantCount, errCount := redis.Do("PFCOUNT", "key")
			wantBytes, errGet := redis.Do("GET", "key")
			if err := errors.Join(err, errAdd, errCount, errGet); err != nil {
				t.Fatal(err)
			}
			if count != wantCount.Int || string(sketch) != wantBytes.Text {
				t.Fatalf("after %d elements: %d in %d bytes, and in Redis %d in %d", added, count, len(sketch), wantCount.Int, len(wantBytes.Text))
			}
		}
	}
}

// Any bytes behind a header are either refused as corrupt, or a sketch that stays sound.
func FuzzSparse(f *testing.F) {
	for _, seed := range []string{"\x7f\xff", "\x60\xf3\x80\x50\xb1\x84\x4b\xfb\x80\x42\x5a", "\x7f\xffhello", "\x7f", ""} {
		f.Add([]byte(seed), "element")
	}
	f.Fuzz(func(t *testing.T, runs []byte, element string) {
		sketch := slices.Concat(New()[:headerLen], runs)
		sketch.Stale()
		sketch.Describe()
		_, _, before := sketch.Count()
		_, errAdd := sketch.Add(element, 100)
		sketch.Stale()
		if _, _, after := sketch.Count(); before == nil && (errAdd != nil || after != nil) {
			t.Fatalf("adding to a sound sketch gave %v, and then %v", errAdd, after)
		}
	})
}
