package integration

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/bsm/redislock"
	"github.com/go-redsync/redsync/v4"
	"github.com/go-redsync/redsync/v4/redis/goredis/v9"
	"github.com/redis/go-redis/v9"
)

// countUnderLock has four clients read, add to and write a counter, which only the lock keeps right.
func countUnderLock(t *testing.T, rdb *redis.Client, lock func() (unlock func() error, err error)) {
	const clients, rounds = 4, 5
	check(t, rdb.Set(t.Context(), "counter", 0, 0).Err())
	var group sync.WaitGroup
	for range clients {
		group.Go(func() {
			for range rounds {
				unlock, err := lock()
				if err != nil {
					t.Error(err)
					return
				}
				count, err := rdb.Get(t.Context(), "counter").Int()
				if err := errors.Join(err, rdb.Set(t.Context(), "counter", count+1, 0).Err(), unlock()); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	count, err := rdb.Get(t.Context(), "counter").Int()
	check(t, err)
	equal(t, count, clients*rounds)
}

func wantErrorIs(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got the error %v, want %v", err, want)
	}
}

func wantLongerTTL(t *testing.T, rdb *redis.Client, key string, than time.Duration) {
	t.Helper()
	if ttl, err := rdb.PTTL(t.Context(), key).Result(); err != nil || ttl <= than {
		t.Fatalf("%s lives for %v (%v), want more than %v", key, ttl, err, than)
	}
}

func TestRedsync(t *testing.T) {
	onBoth(t, func(t *testing.T, b backend) {
		rdb := b.goRedis(t)
		locks := redsync.New(goredis.NewPool(rdb))
		countUnderLock(t, rdb, func() (func() error, error) {
			mutex := locks.NewMutex("counter:lock")
			return func() error { _, err := mutex.Unlock(); return err }, mutex.Lock()
		})

		first, second := locks.NewMutex("lock"), locks.NewMutex("lock")
		check(t, first.Lock())
		if err := second.TryLock(); err == nil {
			t.Fatal("a held lock was taken")
		}
		gives(t, rdb.Expire(t.Context(), "lock", 4*time.Second), true)
		_, err := first.Extend()
		check(t, err)
		wantLongerTTL(t, rdb, "lock", 4*time.Second)

		gives(t, rdb.PExpire(t.Context(), "lock", 50*time.Millisecond), true)
		b.advance(60 * time.Millisecond)
		check(t, second.Lock())
		if released, _ := first.Unlock(); released {
			t.Fatal("a former holder released the lock")
		}
		gives(t, rdb.Get(t.Context(), "lock"), second.Value())
	})
}

func TestRedislock(t *testing.T) {
	onBoth(t, func(t *testing.T, b backend) {
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		defer cancel()
		rdb := b.goRedis(t)
		locks := redislock.New(rdb)
		countUnderLock(t, rdb, func() (func() error, error) {
			lock, err := locks.Obtain(ctx, "counter:lock", time.Minute, &redislock.Options{RetryStrategy: redislock.LinearBackoff(time.Millisecond)})
			return func() error { return lock.Release(ctx) }, err
		})

		first, err := locks.Obtain(ctx, "lock", time.Minute, nil)
		check(t, err)
		_, err = locks.Obtain(ctx, "lock", time.Minute, nil)
		wantErrorIs(t, err, redislock.ErrNotObtained)
		_, err = locks.ObtainMulti(ctx, []string{"other", "lock"}, time.Minute, nil)
		wantErrorIs(t, err, redislock.ErrNotObtained)
		gives(t, rdb.Exists(ctx, "other"), 0)
		check(t, first.Refresh(ctx, time.Hour, nil))
		if ttl, err := first.TTL(ctx); err != nil || ttl <= time.Minute {
			t.Fatalf("a refreshed lock lives for %v (%v)", ttl, err)
		}

		check(t, first.Refresh(ctx, 50*time.Millisecond, nil))
		b.advance(60 * time.Millisecond)
		second, err := locks.Obtain(ctx, "lock", time.Minute, nil)
		check(t, err)
		wantErrorIs(t, first.Release(ctx), redislock.ErrLockNotHeld)
		check(t, second.Release(ctx))
		gives(t, rdb.Exists(ctx, "lock"), 0)
	})
}
