package integration

import (
	"net"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/redis/rueidis"
)

// startRedisCluster starts a real cluster of one node that owns all slots.
func startRedisCluster(t *testing.T) backend {
	// The bus's usual port, 10000 above the server's, may not exist.
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	check(t, listener.Close())
	_, busPort, _ := net.SplitHostPort(listener.Addr().String())
	b := startRedis(t, "cluster-enabled", "yes", "cluster-port", busPort, "cluster-announce-ip", "127.0.0.1")
	rdb := b.goRedis(t)
	check(t, rdb.ClusterAddSlotsRange(t.Context(), 0, 16383).Err())
	eventually(t, "the cluster is up", func() bool { return strings.Contains(rdb.ClusterInfo(t.Context()).Val(), "cluster_state:ok") })
	return b
}

func TestClusterClients(t *testing.T) {
	t.Parallel()
	work := func(t *testing.T, b backend) {
		t.Run("go-redis", func(t *testing.T) {
			rdb := redis.NewClusterClient(&redis.ClusterOptions{Addrs: []string{b.addr}})
			defer rdb.Close()
			doGoRedisWork(t, rdb)
			shards, err := rdb.ClusterShards(t.Context()).Result()
			check(t, err)
			equal(t, shards[0].Slots, []redis.SlotRange{{Start: 0, End: 16383}})
			gives(t, rdb.MSet(t.Context(), "{user}a", 1, "{user}b", 2), "OK")
			if err := rdb.Rename(t.Context(), "{user}a", "b").Err(); !redis.HasErrorPrefix(err, "CROSSSLOT") {
				t.Errorf("RENAME across slots: %v", err)
			}
			check(t, rdb.FlushAll(t.Context()).Err())
		})
		t.Run("rueidis", func(t *testing.T) { doRueidisWork(t, b, rueidis.ClientModeCluster) })
	}
	t.Run("minired", func(t *testing.T) { work(t, startMinired(t, "cluster-enabled", "yes")) })
	t.Run("redis", func(t *testing.T) { work(t, startRedisCluster(t)) })
}
