package integration

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
)

// goRedisWork is what every go-redis client must do. Keys that are used together share a hash tag, for the cluster client.
var goRedisWork = map[string]func(*testing.T, context.Context, redis.UniversalClient){
	"types":        goRedisTypes,
	"streams":      goRedisStreams,
	"pipelines":    goRedisPipelines,
	"transactions": goRedisTransactions,
	"pubsub":       goRedisPubSub,
	"blocking":     goRedisBlocking,
	"scripts":      goRedisScripts,
}

func doGoRedisWork(t *testing.T, rdb redis.UniversalClient) {
	for name, work := range goRedisWork {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), patience)
			defer cancel()
			check(t, rdb.FlushAll(ctx).Err())
			work(t, ctx, rdb)
		})
	}
}

func TestGoRedis(t *testing.T) {
	onBoth(t, func(t *testing.T, b backend) {
		for name, client := range map[string]struct{ option, speaks int }{"default": {0, 3}, "RESP2": {2, 2}} {
			t.Run(name, func(t *testing.T) {
				rdb := redis.NewClient(&redis.Options{Addr: b.addr, Protocol: client.option})
				defer rdb.Close()
				info, err := rdb.ClientInfo(t.Context()).Result()
				check(t, err)
				equal(t, info.Resp, client.speaks)
				equal(t, info.LibVer, redis.Version())
				doGoRedisWork(t, rdb)
			})
		}
	})
}

func goRedisTypes(t *testing.T, ctx context.Context, rdb redis.UniversalClient) {
	gives(t, rdb.Set(ctx, "text", "a\r\n\x00\xff", time.Hour), "OK")
	gives(t, rdb.Get(ctx, "text"), "a\r\n\x00\xff")
	gives(t, rdb.SetNX(ctx, "text", "other", time.Hour), false)
	wantErrorIs(t, rdb.Get(ctx, "missing").Err(), redis.Nil)
	if err := rdb.LPush(ctx, "text", 1).Err(); !redis.HasErrorPrefix(err, "WRONGTYPE") {
		t.Errorf("LPUSH on a string: %v", err)
	}
	gives(t, rdb.IncrByFloat(ctx, "float", 0.1), 0.1)

	type user struct {
		Name string `redis:"name"`
		Age  int    `redis:"age"`
	}
	var read user
	gives(t, rdb.HSet(ctx, "user", user{"a", 36}), 2)
	check(t, rdb.HGetAll(ctx, "user").Scan(&read))
	equal(t, read, user{"a", 36})
	gives(t, rdb.HExpire(ctx, "user", time.Hour, "age", "other"), []int64{1, -2})

	low, high := redis.Z{Score: 1.5, Member: "low"}, redis.Z{Score: 1e17, Member: "high"}
	gives(t, rdb.ZAdd(ctx, "scores", high, low), 2)
	gives(t, rdb.ZRangeWithScores(ctx, "scores", 0, -1), []redis.Z{low, high})
	gives(t, rdb.ZRankWithScore(ctx, "scores", "high"), redis.RankScore{Rank: 1, Score: 1e17})
	gives(t, rdb.ZPopMin(ctx, "scores"), []redis.Z{low})

	members, scanned := map[string]struct{}{}, map[string]struct{}{}
	for i := range 300 {
		members[fmt.Sprint("m", i)] = struct{}{}
		check(t, rdb.SAdd(ctx, "set", fmt.Sprint("m", i)).Err())
	}
	cursor := rdb.SScan(ctx, "set", 0, "", 0).Iterator()
	for member := range cursor.Vals(ctx) {
		scanned[member] = struct{}{}
	}
	check(t, cursor.Err())
	equal(t, scanned, members)
	gives(t, rdb.SMembersMap(ctx, "set"), members)
}

func goRedisStreams(t *testing.T, ctx context.Context, rdb redis.UniversalClient) {
	gives(t, rdb.XGroupCreateMkStream(ctx, "events", "workers", "$"), "OK")
	gives(t, rdb.XAdd(ctx, &redis.XAddArgs{Stream: "events", ID: "1-*", Values: []string{"kind", "signup"}}), "1-0")
	read, err := rdb.XReadGroup(ctx, &redis.XReadGroupArgs{Group: "workers", Consumer: "a", Streams: []string{"events", ">"}}).Result()
	check(t, err)
	equal(t, read[0].Messages[0].Values["kind"], "signup")
	claimed, next, err := rdb.XAutoClaim(ctx, &redis.XAutoClaimArgs{Stream: "events", Group: "workers", Consumer: "b", Start: "0"}).Result()
	check(t, err)
	equal(t, claimed, read[0].Messages)
	equal(t, next, "0-0")
	gives(t, rdb.XPending(ctx, "events", "workers"), &redis.XPending{Count: 1, Lower: "1-0", Higher: "1-0", Consumers: map[string]int64{"b": 1}})

	full, err := rdb.XInfoStreamFull(ctx, "events", 10).Result()
	check(t, err)
	equal(t, full.Groups[0].Pending[0].DeliveryCount, 2)
	info, err := rdb.XInfoStream(ctx, "events").Result()
	check(t, err)
	equal(t, info.LastEntry, claimed[0])
	gives(t, rdb.XAck(ctx, "events", "workers", "1-0"), 1)
	gives(t, rdb.XInfoGroups(ctx, "events"), []redis.XInfoGroup{{Name: "workers", Consumers: 2, LastDeliveredID: "1-0", EntriesRead: 1}})
}

func goRedisPipelines(t *testing.T, ctx context.Context, rdb redis.UniversalClient) {
	pipe := rdb.Pipeline()
	var counts []*redis.IntCmd
	for i := range 1000 {
		counts = append(counts, pipe.Incr(ctx, fmt.Sprint("count", i%10)))
	}
	wrong, after := pipe.SAdd(ctx, "count0", 1), pipe.Get(ctx, "count0")
	if _, err := pipe.Exec(ctx); !redis.HasErrorPrefix(err, "WRONGTYPE") || wrong.Err() == nil {
		t.Errorf("the pipeline gave %v, and its wrong command %v", err, wrong.Err())
	}
	for i, count := range counts {
		gives(t, count, int64(i/10+1))
	}
	gives(t, after, "100")
}

func goRedisTransactions(t *testing.T, ctx context.Context, rdb redis.UniversalClient) {
	increment := func(meanwhile func()) error {
		return rdb.Watch(ctx, func(tx *redis.Tx) error {
			count, err := tx.Get(ctx, "count").Int()
			if err != nil {
				return err
			}
			meanwhile()
			_, err = tx.TxPipelined(ctx, func(pipe redis.Pipeliner) error { return pipe.Set(ctx, "count", count+1, 0).Err() })
			return err
		}, "count")
	}
	gives(t, rdb.Set(ctx, "count", 0, 0), "OK")
	wantErrorIs(t, increment(func() { gives(t, rdb.IncrBy(ctx, "count", 100), 100) }), redis.TxFailedErr)
	var group sync.WaitGroup
	for range 10 {
		group.Go(func() {
			err := increment(func() {})
			for errors.Is(err, redis.TxFailedErr) {
				err = increment(func() {})
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()

	aborted := rdb.TxPipeline()
	aborted.Incr(ctx, "count")
	aborted.Do(ctx, "SET", "count")
	if _, err := aborted.Exec(ctx); err == nil {
		t.Error("a transaction with a malformed command ran")
	}
	gives(t, rdb.Get(ctx, "count"), "110")
}

func goRedisPubSub(t *testing.T, ctx context.Context, rdb redis.UniversalClient) {
	for _, kind := range []struct {
		subscribe func(context.Context, ...string) *redis.PubSub
		publish   func(context.Context, string, any) *redis.IntCmd
		to        string
		want      redis.Message
	}{
		{rdb.Subscribe, rdb.Publish, "news", redis.Message{Channel: "news", Payload: "plain"}},
		{rdb.PSubscribe, rdb.Publish, "s*", redis.Message{Channel: "sport", Pattern: "s*", Payload: "by pattern"}},
		{rdb.SSubscribe, rdb.SPublish, "local", redis.Message{Channel: "local", Payload: "sharded"}},
	} {
		subscription := kind.subscribe(ctx, kind.to)
		defer subscription.Close()
		_, err := subscription.Receive(ctx)
		check(t, err)
		check(t, subscription.Ping(ctx))
		gives(t, kind.publish(ctx, kind.want.Channel, kind.want.Payload), 1)
		message, err := subscription.ReceiveMessage(ctx)
		check(t, err)
		equal(t, *message, kind.want)
	}
}

func goRedisBlocking(t *testing.T, ctx context.Context, rdb redis.UniversalClient) {
	taken := make(chan *redis.StringCmd, 1)
	go func() { taken <- rdb.BLMove(ctx, "{q}jobs", "{q}busy", "RIGHT", "LEFT", patience) }()
	eventually(t, "the worker blocks", func() bool { return rdb.InfoMap(ctx, "clients").Item("Clients", "blocked_clients") == "1" })
	gives(t, rdb.LPush(ctx, "{q}jobs", "job"), 1)
	gives(t, <-taken, "job")
	gives(t, rdb.LRange(ctx, "{q}busy", 0, -1), []string{"job"})
	wantErrorIs(t, rdb.XRead(ctx, &redis.XReadArgs{Streams: []string{"quiet", "$"}, Block: time.Millisecond}).Err(), redis.Nil)
}

func goRedisScripts(t *testing.T, ctx context.Context, rdb redis.UniversalClient) {
	gives(t, rdb.ScriptFlush(ctx), "OK")
	add := redis.NewScript(`return redis.call('INCRBY', KEYS[1], ARGV[1])`)
	for _, want := range []int{2, 4} { // first by EVAL after NOSCRIPT, then by EVALSHA
		sum, err := add.Run(ctx, rdb, []string{"sum"}, 2).Int()
		check(t, err)
		equal(t, sum, want)
		gives(t, add.Exists(ctx, rdb), []bool{true})
	}
	gives(t, rdb.FunctionLoadReplace(ctx, "#!lua name=lib\nredis.register_function('read', function(keys) return redis.call('GET', keys[1]) end)"), "lib")
	sum, err := rdb.FCall(ctx, "read", []string{"sum"}).Text()
	check(t, err)
	equal(t, sum, "4")
	libraries, err := rdb.FunctionList(ctx, redis.FunctionListQuery{}).Result()
	check(t, err)
	equal(t, libraries[0].Functions[0].Name, "read")
}
