package integration

import (
	"context"
	"testing"
	"time"

	"github.com/redis/rueidis"
)

func TestRueidis(t *testing.T) {
	onBoth(t, func(t *testing.T, b backend) { doRueidisWork(t, b, rueidis.ClientModeStandalone) })
}

func doRueidisWork(t *testing.T, b backend, mode rueidis.ClientMode) {
	client, err := rueidis.NewClient(rueidis.ClientOption{InitAddress: []string{b.addr}})
	check(t, err)
	defer client.Close()
	equal(t, client.Mode(), mode)
	t.Run("cache", func(t *testing.T) { rueidisCache(t, b, client) })
	t.Run("pubsub", func(t *testing.T) { rueidisPubSub(t, b, client) })
	t.Run("transactions", func(t *testing.T) { rueidisTransactions(t, client) })
}

func rueidisCache(t *testing.T, b backend, client rueidis.Client) {
	ctx, other := t.Context(), b.goRedis(t)
	get := func() rueidis.RedisResult {
		return client.DoCache(ctx, client.B().Get().Key("{c}a").Cache(), time.Hour)
	}
	// The cache would keep a value for an hour, so only an invalidation can bring a new one.
	becomes := func(want string) {
		t.Helper()
		eventually(t, "the cache holds "+want, func() bool {
			result := get()
			text, err := result.ToString()
			if rueidis.IsRedisNil(err) {
				text, err = "nil", nil
			}
			check(t, err)
			return text == want && result.IsCacheHit()
		})
	}
	gives(t, other.Set(ctx, "{c}a", "first", 0), "OK")
	equal(t, get().IsCacheHit(), false)
	becomes("first")
	gives(t, other.Set(ctx, "{c}a", "second", 0), "OK")
	becomes("second")
	gives(t, other.FlushAll(ctx), "OK")
	becomes("nil")
	check(t, client.Do(ctx, client.B().Set().Key("{c}a").Value("own").Ex(10*time.Minute).Build()).Error())
	becomes("own")
	if ttl := get().CacheTTL(); ttl <= 0 || ttl > 600 {
		t.Errorf("cached for %d s, though the key lives for 600", ttl)
	}

	gives(t, other.Set(ctx, "{c}b", "more", 0), "OK")
	for _, hit := range []bool{false, true} {
		values, err := rueidis.MGetCache(client, ctx, time.Hour, []string{"{c}a", "{c}b"})
		check(t, err)
		value := values["{c}b"]
		text, err := value.ToString()
		check(t, err)
		equal(t, text, "more")
		equal(t, value.IsCacheHit(), hit)
	}
}

func rueidisPubSub(t *testing.T, b backend, client rueidis.Client) {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	messages, ended := make(chan rueidis.PubSubMessage, 1), make(chan error, 1)
	go func() {
		ended <- client.Receive(ctx, client.B().Subscribe().Channel("news").Build(), func(m rueidis.PubSubMessage) { messages <- m })
	}()
	other := b.goRedis(t)
	eventually(t, "rueidis has subscribed", func() bool { return other.PubSubNumSub(ctx, "news").Val()["news"] == 1 })
	check(t, client.Do(ctx, client.B().Publish().Channel("news").Message("hello").Build()).Error())
	select {
	case message := <-messages:
		equal(t, message, rueidis.PubSubMessage{Channel: "news", Message: "hello"})
	case err := <-ended:
		t.Fatalf("no message: %v", err)
	}
	check(t, client.Do(ctx, client.B().Unsubscribe().Channel("news").Build()).Error())
	check(t, <-ended)
}

func rueidisTransactions(t *testing.T, client rueidis.Client) {
	ctx := t.Context()
	for _, disturbed := range []bool{false, true} {
		err := client.Dedicated(func(c rueidis.DedicatedClient) error {
			check(t, c.Do(ctx, c.B().Watch().Key("count").Build()).Error())
			if disturbed {
				add := rueidis.NewLuaScript(`return redis.call('INCRBY', KEYS[1], 10)`)
				check(t, add.Exec(ctx, client, []string{"count"}, nil).Error())
			}
			return c.DoMulti(ctx, c.B().Multi().Build(), c.B().Incr().Key("count").Build(), c.B().Exec().Build())[2].Error()
		})
		equal(t, rueidis.IsRedisNil(err), disturbed)
	}
	count, err := client.Do(ctx, client.B().Get().Key("count").Build()).AsInt64()
	check(t, err)
	equal(t, count, 11)
}
