import assert from 'node:assert/strict';
import { once } from 'node:events';
import { describe, test } from 'node:test';
import { Redis } from 'ioredis';

for (const [name, options] of Object.entries({ default: {}, RESP2: { protocol: 2 } })) {
  async function connect(t) {
    const redis = new Redis(process.env.REDIS_URL, options);
    t.after(() => redis.disconnect());
    await redis.flushall();
    return redis;
  }

  describe(name, () => {
    test('types', async (t) => {
      const redis = await connect(t);
      const bytes = Buffer.from([0, 13, 10, 255]);
      await redis.set('bytes', bytes, 'EX', 3600);
      assert.deepEqual(await redis.getBuffer('bytes'), bytes);
      assert.equal(await redis.get('missing'), null);
      await redis.hset('user', { name: 'é', age: 36 });
      assert.deepEqual(await redis.hgetall('user'), { name: 'é', age: '36' });
      await redis.zadd('scores', 1.5, 'a', '+inf', 'b');
      assert.deepEqual(await redis.zrange('scores', 0, -1, 'WITHSCORES'), ['a', '1.5', 'b', 'inf']);
      await redis.xadd('events', '1-1', 'kind', 'signup');
      assert.deepEqual(await redis.xread('STREAMS', 'events', 0), [['events', [['1-1', ['kind', 'signup']]]]]);
    });

    test('a pipeline, and a scan of what it wrote', async (t) => {
      const redis = await connect(t);
      const keys = Array.from({ length: 300 }, (_, i) => `key:${i}`);
      const replies = await redis.pipeline(keys.map((key) => ['incr', key])).lpush('key:0', 1).exec();
      assert.match(replies.pop()[0].message, /^WRONGTYPE/);
      assert.deepEqual(replies, keys.map(() => [null, 1]));
      const pages = await redis.scanStream({ match: 'key:*' }).toArray();
      assert.deepEqual(new Set(pages.flat()), new Set(keys));
    });

    test('transactions', async (t) => {
      const [redis, other] = [await connect(t), await connect(t)];
      assert.deepEqual(await redis.multi().incr('count').get('count').exec(), [[null, 1], [null, '1']]);
      await redis.watch('count');
      await other.incr('count');
      assert.equal(await redis.multi().incr('count').exec(), null);
    });

    test('a script is sent again once the server has forgotten it', async (t) => {
      const redis = await connect(t);
      redis.defineCommand('add', { numberOfKeys: 1, lua: "return redis.call('INCRBY', KEYS[1], ARGV[1])" });
      assert.equal(await redis.add('sum', 2), 2);
      await redis.script('FLUSH');
      assert.equal(await redis.add('sum', 3), 5);
    });

    test('a subscription outlives its connection', async (t) => {
      const [redis, listener] = [await connect(t), await connect(t)];
      const id = await listener.client('ID');
      await listener.psubscribe('news.*');
      const back = once(listener, 'ready');
      assert.equal(await redis.client('KILL', 'ID', id), 1);
      await back;
      await listener.ping();
      const message = once(listener, 'pmessage');
      assert.equal(await redis.publish('news.sport', 'goal'), 1);
      assert.deepEqual(await message, ['news.*', 'news.sport', 'goal']);
    });
  });
}
