import os
import unittest

import redis


class RedisPy(unittest.TestCase):
    def setUp(self):
        self.redis = redis.from_url(os.environ["REDIS_URL"])
        self.addCleanup(self.redis.connection_pool.disconnect)
        self.redis.flushall()

    def test_types(self):
        r = self.redis
        r.set("bytes", b"\0\r\n\xff", ex=3600)
        self.assertEqual(r.get("bytes"), b"\0\r\n\xff")
        self.assertIsNone(r.get("missing"))
        with self.assertRaisesRegex(redis.ResponseError, "^WRONGTYPE"):
            r.lpush("bytes", 1)
        r.hset("user", mapping={"name": "a", "age": 36})
        self.assertEqual(r.hgetall("user"), {b"name": b"a", b"age": b"36"})
        r.zadd("scores", {"a": 1.5, "b": float("inf")})
        self.assertEqual(r.zrange("scores", 0, -1, withscores=True), [(b"a", 1.5), (b"b", float("inf"))])
        r.sadd("set", *range(1000))
        self.assertEqual({int(member) for member in r.sscan_iter("set")}, set(range(1000)))

    def test_streams(self):
        r = self.redis
        r.xgroup_create("events", "workers", mkstream=True)
        r.xadd("events", {"kind": "signup"}, id="1-1")
        self.assertEqual(r.xreadgroup("workers", "a", {"events": ">"}), [[b"events", [(b"1-1", {b"kind": b"signup"})]]])
        self.assertEqual(r.xpending("events", "workers")["consumers"], [{"name": b"a", "pending": 1}])
        self.assertEqual(r.xack("events", "workers", "1-1"), 1)

    def test_a_disturbed_transaction_is_run_again(self):
        seen = []

        def double(pipe):
            seen.append(int(pipe.get("count")))
            if len(seen) == 1:
                self.redis.incr("count")
            pipe.multi()
            pipe.set("count", 2 * seen[-1]).get("count")

        self.redis.set("count", 1)
        self.assertEqual(self.redis.transaction(double, "count"), [True, b"4"])
        self.assertEqual(seen, [1, 2])

    def test_a_script_in_a_pipeline(self):
        add = self.redis.register_script("return redis.call('INCRBY', KEYS[1], ARGV[1])")
        pipe = self.redis.pipeline(transaction=False)
        for step in (1, 2, 3):
            add(["sum"], [step], client=pipe)
        self.assertEqual(pipe.execute(), [1, 3, 6])

    def test_pubsub(self):
        with self.redis.pubsub() as listener:
            listener.psubscribe("news.*")
            self.assertEqual(listener.get_message(timeout=60)["type"], "psubscribe")
            self.assertEqual(self.redis.publish("news.sport", "goal"), 1)
            self.assertEqual(
                listener.get_message(timeout=60),
                {"type": "pmessage", "pattern": b"news.*", "channel": b"news.sport", "data": b"goal"},
            )

    def test_lock(self):
        with self.redis.lock("lock", timeout=60) as held:
            self.assertFalse(self.redis.lock("lock").acquire(blocking=False))
            held.extend(3600)
            self.assertGreater(self.redis.ttl("lock"), 60)
        self.assertEqual(self.redis.exists("lock"), 0)

    def test_reports_that_it_parses(self):
        r = self.redis
        r.set("key", 1)
        r.client_setname("me")
        self.assertEqual(r.info()["db0"]["keys"], 1)
        self.assertEqual(r.client_info()["name"], "me")
        self.assertIn("me", [client["name"] for client in r.client_list()])
        self.assertEqual(r.config_get("databases"), {"databases": "16"})
        self.assertEqual(r.command()["get"]["arity"], 2)
        with r.monitor() as monitor:
            r.echo("a b")
            self.assertEqual(monitor.next_command()["command"], "ECHO a b")
