package integration

import (
	"testing"
	"time"

	"github.com/go-redis/redis_rate/v10"

	"github.com/minired/minired/server"
)

func allow(t *testing.T, limiter *redis_rate.Limiter, key string, limit redis_rate.Limit) *redis_rate.Result {
	t.Helper()
	result, err := limiter.Allow(t.Context(), key, limit)
	check(t, err)
	return result
}

func TestRedisRate(t *testing.T) {
	onBoth(t, func(t *testing.T, b backend) {
		limiter := redis_rate.NewLimiter(b.goRedis(t))
		for _, allowed := range []int{1, 1, 1, 0} {
			equal(t, allow(t, limiter, "slow", redis_rate.PerHour(3)).Allowed, allowed)
		}
		check(t, limiter.Reset(t.Context(), "slow"))
		some, err := limiter.AllowAtMost(t.Context(), "slow", redis_rate.PerHour(3), 5)
		check(t, err)
		equal(t, some.Allowed, 3)

		var refusal *redis_rate.Result
		eventually(t, "the limiter refuses", func() bool {
			refusal = allow(t, limiter, "fast", redis_rate.PerSecond(2))
			return refusal.Allowed == 0
		})
		b.advance(refusal.RetryAfter + 10*time.Millisecond)
		equal(t, allow(t, limiter, "fast", redis_rate.PerSecond(2)).Allowed, 1)
	})
}

func TestRedisRateIsRefilledByAdvanceAlone(t *testing.T) {
	srv := server.Run(t, server.Frozen(time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)))
	limiter, hourly := redis_rate.NewLimiter(backend{addr: srv.Addr()}.goRedis(t)), redis_rate.PerHour(3)
	for _, remaining := range []int{2, 1, 0} {
		equal(t, allow(t, limiter, "user", hourly).Remaining, remaining)
	}
	equal(t, allow(t, limiter, "user", hourly).RetryAfter, 20*time.Minute)
	srv.Advance(19 * time.Minute)
	equal(t, allow(t, limiter, "user", hourly).RetryAfter, time.Minute)
	srv.Advance(time.Minute)
	equal(t, allow(t, limiter, "user", hourly).Allowed, 1)
	srv.Advance(time.Hour)
	equal(t, allow(t, limiter, "user", hourly).Remaining, 2)
}
