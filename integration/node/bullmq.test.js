import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { FlowProducer, Queue, QueueEvents, Worker } from 'bullmq';

const connection = { url: process.env.REDIS_URL };

// Each test has a queue of its own. BullMQ reports many failures only as events.
async function open(t) {
  const name = t.name.replaceAll(' ', '-');
  const opened = [];
  const errors = [];
  const keep = (part) => {
    opened.push(part.on('error', (error) => errors.push(error)));
    return part;
  };
  t.after(async () => {
    const whileWorking = [...errors];
    await Promise.all(opened.map((part) => part.close()));
    assert.deepEqual(whileWorking, []);
  });
  const queue = keep(new Queue(name, { connection }));
  const events = keep(new QueueEvents(name, { connection, lastEventId: '0' }));
  await events.waitUntilReady();
  const work = (processor, options) => keep(new Worker(name, processor, { connection, ...options }));
  return { queue, events, work, keep };
}

test('jobs run by priority and keep their data', async (t) => {
  const { queue, events, work } = await open(t);
  const data = { text: 'é\u0000"', numbers: [1.5, -1, 2 ** 53 - 1], nothing: null };
  const jobs = await queue.addBulk([3, 1, 2].map((priority) => ({ name: `p${priority}`, data, opts: { priority } })));
  const order = [];
  work(async (job) => {
    order.push(job.name);
    await job.updateProgress(50);
    await job.log('half way');
    return job.data;
  });
  assert.deepEqual(await jobs[0].waitUntilFinished(events), data);
  assert.deepEqual(order, ['p1', 'p2', 'p3']);
  assert.deepEqual(await queue.getJobCounts('completed', 'prioritized'), { completed: 3, prioritized: 0 });
  assert.deepEqual(await queue.getJobLogs(jobs[0].id), { logs: ['half way'], count: 1 });
  assert.equal((await queue.getJob(jobs[0].id)).progress, 50);
  assert.equal((await queue.clean(0, 10, 'failed')).length, 0);
  await queue.obliterate();
  assert.equal(await queue.getJob(jobs[0].id), undefined);
});

test('a delayed job waits for its time', async (t) => {
  const { queue, events, work } = await open(t);
  work(async () => Date.now());
  const later = await queue.add('later', {}, { delay: 3_600_000 });
  const soon = await queue.add('soon', {}, { delay: 300 });
  assert.ok((await soon.waitUntilFinished(events)) >= soon.timestamp + 300);
  assert.equal(await later.getState(), 'delayed');
  await later.promote();
  await later.waitUntilFinished(events);
});

test('a failing job is retried until its attempts are used up', async (t) => {
  const { queue, events, work } = await open(t);
  work(async (job) => {
    if (job.attemptsMade < job.data.failures) throw new Error(`failure ${job.attemptsMade + 1}`);
    return 'done';
  });
  const options = { attempts: 3, backoff: { type: 'exponential', delay: 20 } };
  const lucky = await queue.add('lucky', { failures: 2 }, options);
  assert.equal(await lucky.waitUntilFinished(events), 'done');
  assert.equal((await queue.getJob(lucky.id)).attemptsMade, 3);
  const doomed = await queue.add('doomed', { failures: 3 }, options);
  await assert.rejects(doomed.waitUntilFinished(events), /failure 3/);
  assert.deepEqual((await queue.getFailed()).map((job) => job.name), ['doomed']);
});

test('a stalled job goes to another worker', async (t) => {
  const { queue, events, work } = await open(t);
  // By default both the lock and the check for stalled jobs take 30 seconds.
  const dying = work(() => new Promise(() => {}), { lockDuration: 200, skipLockRenewal: true, skipStalledCheck: true });
  const taken = once(dying, 'active');
  const job = await queue.add('job', {});
  await taken;
  await dying.close(true);
  assert.equal(await job.getState(), 'active');

  const stalled = once(events, 'stalled');
  work(async () => 'rescued', { stalledInterval: 100 });
  assert.equal((await stalled)[0].jobId, job.id);
  assert.equal(await job.waitUntilFinished(events), 'rescued');
  assert.equal((await queue.getJob(job.id)).stalledCounter, 1);
});

test('a parent waits for its children', async (t) => {
  const { queue, events, work, keep } = await open(t);
  const children = [1, 2, 3].map((n) => ({ name: 'square', queueName: queue.name, data: { n } }));
  const { job } = await keep(new FlowProducer({ connection })).add({ name: 'sum', queueName: queue.name, children });
  assert.equal(await job.getState(), 'waiting-children');
  work(async (job) => {
    if (job.name === 'square') return job.data.n ** 2;
    return Object.values(await job.getChildrenValues()).reduce((a, b) => a + b);
  });
  assert.equal(await job.waitUntilFinished(events), 14);
});

test('a scheduler repeats a job', async (t) => {
  const { queue, work } = await open(t);
  await queue.upsertJobScheduler('tick', { every: 50, limit: 3 });
  const worker = work(async () => {});
  const ids = new Set();
  await new Promise((resolve) => worker.on('completed', (job) => ids.add(job.id).size === 3 && resolve()));
  assert.deepEqual(await queue.getJobCounts('completed', 'delayed'), { completed: 3, delayed: 0 });
  assert.equal(await queue.removeJobScheduler('tick'), true);
});

test('duplicates are dropped and the rate is limited', async (t) => {
  const { queue, events, work } = await open(t);
  const first = await queue.add('first', {}, { deduplication: { id: 'same' } });
  await queue.add('duplicate', {}, { deduplication: { id: 'same' } });
  const second = await queue.add('second', {});
  assert.equal(await queue.getWaitingCount(), 2);
  work(async () => {}, { limiter: { max: 1, duration: 3_600_000 } });
  await first.waitUntilFinished(events);
  assert.ok((await queue.getRateLimitTtl()) > 3_000_000);
  assert.equal(await second.getState(), 'waiting');
});
