module github.com/minired/minired/integration

go 1.26.0

require github.com/minired/minired v0.0.0

require (
	github.com/anishathalye/porcupine v1.3.1 // indirect
	github.com/bsm/redislock v0.10.0 // indirect
	github.com/cespare/xxhash/v2 v2.3.0 // indirect
	github.com/go-redis/redis_rate/v10 v10.0.1 // indirect
	github.com/go-redsync/redsync/v4 v4.18.1 // indirect
	github.com/gomodule/redigo v1.9.3 // indirect
	github.com/redis/go-redis/v9 v9.24.0 // indirect
	github.com/redis/rueidis v1.0.80 // indirect
	go.uber.org/atomic v1.12.0 // indirect
	golang.org/x/sys v0.51.0 // indirect
)

replace github.com/minired/minired => ../
