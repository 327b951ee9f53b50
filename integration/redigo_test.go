package integration

import (
	"testing"

	"github.com/gomodule/redigo/redis"
)

func TestRedigo(t *testing.T) {
	onBoth(t, func(t *testing.T, b backend) {
		pool := redis.Pool{MaxIdle: 2, Dial: func() (redis.Conn, error) { return redis.Dial("tcp", b.addr) }}
		defer pool.Close()
		conn := pool.Get()
		defer conn.Close()

		type album struct {
			Title string  `redis:"title"`
			Price float64 `redis:"price"`
		}
		check(t, conn.Send("HSET", redis.Args{"album"}.AddFlat(album{"Blue", 4.95})...))
		fields, err := redis.Values(conn.Do("HGETALL", "album"))
		check(t, err)
		var read album
		check(t, redis.ScanStruct(fields, &read))
		equal(t, read, album{"Blue", 4.95})
		_, err = redis.String(conn.Do("GET", "missing"))
		wantErrorIs(t, err, redis.ErrNil)

		check(t, conn.Send("MULTI"))
		check(t, conn.Send("INCR", "count"))
		check(t, conn.Send("INCRBY", "count", 10))
		counts, err := redis.Ints(conn.Do("EXEC"))
		check(t, err)
		equal(t, counts, []int{1, 11})
		count, err := redis.Int(redis.NewScript(1, `return redis.call('DECR', KEYS[1])`).Do(conn, "count"))
		check(t, err)
		equal(t, count, 10)

		listener := redis.PubSubConn{Conn: pool.Get()}
		check(t, listener.Subscribe("news"))
		equal(t, listener.ReceiveWithTimeout(patience), any(redis.Subscription{Kind: "subscribe", Channel: "news", Count: 1}))
		_, err = conn.Do("PUBLISH", "news", "hello")
		check(t, err)
		equal(t, listener.ReceiveWithTimeout(patience), any(redis.Message{Channel: "news", Data: []byte("hello")}))

		// The pool unsubscribes a connection that comes back, and lends it again.
		check(t, listener.Close())
		equal(t, pool.IdleCount(), 1)
		reused := pool.Get()
		defer reused.Close()
		count, err = redis.Int(reused.Do("GET", "count"))
		check(t, err)
		equal(t, count, 10)
	})
}
