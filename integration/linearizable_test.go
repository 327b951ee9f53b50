package integration

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/anishathalye/porcupine"
	"github.com/redis/go-redis/v9"

	"github.com/minired/minired/server"
)

// state is the model of the data: two counters, and a list of one-byte items.
type state struct {
	a, b int
	list string
}

// An operation is done on the server by send and on the model by apply. Their results are compared as text.
// n is different for each operation of a history.
type operation struct {
	name  string
	send  func(ctx context.Context, rdb *redis.Client, n int) (any, error)
	apply func(s *state, n int) any
}

type invocation struct {
	*operation
	n int
}

func item(n int) string { return string(rune('!' + n)) }

func (s *state) pop() any {
	if s.list == "" {
		return nil
	}
	first := s.list[:1]
	s.list = s.list[1:]
	return first
}

func sending(args func(n int) []any) func(context.Context, *redis.Client, int) (any, error) {
	return func(ctx context.Context, rdb *redis.Client, n int) (any, error) {
		return rdb.Do(ctx, args(n)...).Result()
	}
}

func always(args ...any) func(context.Context, *redis.Client, int) (any, error) {
	return sending(func(int) []any { return args })
}

var increment = &operation{"INCR", always("INCR", "a"), func(s *state, _ int) any { s.a++; return s.a }}

var operations = []*operation{
	increment,
	{"MGET", always("MGET", "a", "b"), func(s *state, _ int) any { return []int{s.a, s.b} }},
	{
		"MSET", sending(func(n int) []any { return []any{"MSET", "a", 100 * n, "b", -100 * n} }),
		func(s *state, n int) any { s.a, s.b = 100*n, -100*n; return "OK" },
	},
	{
		"swap in a script", always("EVAL", `local b = redis.call('GET', 'b')
			redis.call('SET', 'b', redis.call('GETSET', 'a', b))
			return b`, 0),
		func(s *state, _ int) any { s.a, s.b = s.b, s.a; return s.a },
	},
	{
		"transfer in MULTI", func(ctx context.Context, rdb *redis.Client, _ int) (any, error) {
			tx := rdb.TxPipeline()
			from, to := tx.Decr(ctx, "a"), tx.Incr(ctx, "b")
			_, err := tx.Exec(ctx)
			return []int64{from.Val(), to.Val()}, err
		},
		func(s *state, _ int) any { s.a--; s.b++; return []int{s.a, s.b} },
	},
	{"add under WATCH", addUnderWatch, func(s *state, _ int) any { s.b += 7; return s.b }},
	{
		"RPUSH", sending(func(n int) []any { return []any{"RPUSH", "list", item(n)} }),
		func(s *state, n int) any { s.list += item(n); return len(s.list) },
	},
	{"LPOP", always("LPOP", "list"), func(s *state, _ int) any { return s.pop() }},
	{"BLMOVE", always("BLMOVE", "list", "taken", "LEFT", "LEFT", 0.002), func(s *state, _ int) any { return s.pop() }},
}

func addUnderWatch(ctx context.Context, rdb *redis.Client, _ int) (any, error) {
	var b int
	add := func(tx *redis.Tx) (err error) {
		if b, err = tx.Get(ctx, "b").Int(); err == nil {
			_, err = tx.TxPipelined(ctx, func(pipe redis.Pipeliner) error { return pipe.Set(ctx, "b", b+7, 0).Err() })
		}
		return err
	}
	for {
		if err := rdb.Watch(ctx, add, "b"); !errors.Is(err, redis.TxFailedErr) {
			return b + 7, err
		}
	}
}

var model = porcupine.Model{
	Init: func() any { return state{} },
	Step: func(before, input, output any) (bool, any) {
		s, call := before.(state), input.(invocation)
		result := fmt.Sprint(call.apply(&s, call.n))
		return result == output, s
	},
}

// record has clients do random operations at once. Its times are ticks of a counter, so no clock's grain matters.
func record(t *testing.T, rdb *redis.Client, seed uint64, choices ...*operation) []porcupine.Operation {
	const clients, each = 6, 15
	check(t, errors.Join(rdb.FlushAll(t.Context()).Err(), rdb.MSet(t.Context(), "a", 0, "b", 0).Err()))
	history := make([]porcupine.Operation, clients*each)
	var ticks atomic.Int64
	var group sync.WaitGroup
	for client := range clients {
		group.Go(func() {
			random := rand.New(rand.NewPCG(seed, uint64(client)))
			for n := client * each; n < (client+1)*each; n++ {
				call, start := invocation{choices[random.IntN(len(choices))], n}, ticks.Add(1)
				result, err := call.send(t.Context(), rdb, n)
				if err != nil && !errors.Is(err, redis.Nil) {
					t.Errorf("%s: %v", call.name, err)
				}
				history[n] = porcupine.Operation{ClientId: client, Input: call, Call: start, Output: fmt.Sprint(result), Return: ticks.Add(1)}
			}
		})
	}
	group.Wait()
	slices.SortFunc(history, func(a, b porcupine.Operation) int { return int(a.Call - b.Call) })
	return history
}

func wantVerdict(t *testing.T, history []porcupine.Operation, want porcupine.CheckResult) {
	t.Helper()
	if got := porcupine.CheckOperationsTimeout(model, history, patience); got != want {
		for _, done := range history {
			call := done.Input.(invocation)
			t.Logf("%d-%d: %s (n = %d) gave %s", done.Call, done.Return, call.name, call.n, done.Output)
		}
		t.Fatalf("the history is %s, want %s", got, want)
	}
}

// patientGoRedis never gives up on a reply, since sending a command again is not linearizable.
func patientGoRedis(t *testing.T, addr string) *redis.Client {
	rdb := redis.NewClient(&redis.Options{Addr: addr, ReadTimeout: patience})
	t.Cleanup(func() { rdb.Close() })
	return rdb
}

func TestHistoriesAreLinearizable(t *testing.T) {
	t.Parallel()
	rdb, overlaps := patientGoRedis(t, server.Run(t).Addr()), 0
	for seed := range uint64(100) {
		history := record(t, rdb, seed, operations...)
		wantVerdict(t, history, porcupine.Ok)
		for i := 1; i < len(history); i++ {
			if history[i].Call < history[i-1].Return {
				overlaps++
			}
		}
	}
	if t.Log(overlaps, "operations began before the previous one had ended"); overlaps == 0 {
		t.Error("the histories were not concurrent")
	}
}

func TestACommandThatRanTwiceIsNotLinearizable(t *testing.T) {
	srv := server.Run(t)
	srv.Inject(server.Fault{Command: "INCR", Skip: 40, Times: 1, DropReply: true}) // go-redis sends it again
	wantVerdict(t, record(t, patientGoRedis(t, srv.Addr()), 0, increment), porcupine.Illegal)
}

func TestALostUpdateIsNotLinearizable(t *testing.T) {
	srv := server.Run(t)
	release := srv.Inject(server.Fault{Command: "SET", Hold: true})
	go func() {
		_ = srv.WaitBlocked(t.Context(), 2) // two clients have read the same value
		release()
	}()
	getThenSet := &operation{"GET, then SET", func(ctx context.Context, rdb *redis.Client, _ int) (any, error) {
		a, err := strconv.Atoi(rdb.Get(ctx, "a").Val())
		return a + 1, errors.Join(err, rdb.Set(ctx, "a", a+1, 0).Err())
	}, increment.apply}
	wantVerdict(t, record(t, patientGoRedis(t, srv.Addr()), 0, getThenSet), porcupine.Illegal)
}
