import os
import time
import unittest
from datetime import datetime, timedelta, timezone

import redis
from rq import Queue, Retry, Worker, get_current_job


def fail_at_first(failures):
    attempt = get_current_job().connection.incr("attempts")
    if attempt <= failures:
        raise ValueError(f"failure {attempt}")
    return attempt


def die():
    os._exit(1)


class RQ(unittest.TestCase):
    def setUp(self):
        self.redis = redis.from_url(os.environ["REDIS_URL"])
        self.addCleanup(self.redis.connection_pool.disconnect)
        self.redis.flushall()
        self.queue = Queue(connection=self.redis)

    def work(self, **options):
        """Runs the usual worker, which forks for each job, until the queue is empty."""
        Worker([self.queue], connection=self.redis).work(burst=True, logging_level="CRITICAL", **options)

    def test_a_job_waits_for_the_one_it_depends_on(self):
        first = self.queue.enqueue(sum, [1, 2, 3])
        second = self.queue.enqueue(sorted, "cab", depends_on=first)
        self.assertEqual((first.get_status(), second.get_status()), ("queued", "deferred"))
        self.work()
        self.assertEqual((first.return_value(), second.return_value()), (6, ["a", "b", "c"]))
        self.assertEqual(self.queue.finished_job_registry.count, 2)

    def test_a_failed_job_is_retried_and_then_requeued(self):
        job = self.queue.enqueue(fail_at_first, 3, retry=Retry(max=2))
        self.work()
        self.assertEqual(job.get_status(), "failed")
        self.assertIn("failure 3", job.latest_result().exc_string)
        self.queue.failed_job_registry.requeue(job.id)
        self.work()
        self.assertEqual(job.return_value(), 4)

    def test_a_job_whose_process_dies_has_failed(self):
        job = self.queue.enqueue(die)
        self.work()
        self.assertEqual(self.queue.failed_job_registry.get_job_ids(), [job.id])

    def test_only_a_job_that_is_due_runs(self):
        due = self.queue.enqueue_at(datetime.now(timezone.utc) - timedelta(seconds=5), abs, -1)
        later = self.queue.enqueue_in(timedelta(hours=1), time.time)
        self.work(with_scheduler=True)
        self.assertEqual((due.return_value(), later.get_status()), (1, "scheduled"))
