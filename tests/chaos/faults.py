"""The faults that the chaos run deals. Each leaves the site as a process manager would."""

import random
import signal
import time
from contextlib import suppress

import psutil

from tests.chaos.audit import Audit
from tests.chaos.edits import Edits
from tests.support.rig import CONSUMER, LOCK, Rig
from tests.support.servers import Postgres


class Faults:
    def __init__(self, rig: Rig, postgres: Postgres, audit: Audit, seed: int) -> None:
        self.rig, self.site, self.postgres, self.random = rig, rig.site, postgres, random.Random(seed)
        self.audit, self.edits = audit, Edits(self.site, audit.uploader, self.random)
        self.web, self.worker = self.site.start("web"), self.site.start("worker")

    def deal(self) -> str:
        fault = self.random.choice(
            [
                self.deploy,
                self.rolling_deploy,
                self.kill_worker,
                self.kill_consumer,
                self.kill_ffmpeg,
                self.freeze_worker,
                self.kill_web,
                self.wipe_redis,
                self.restart_redis,
                self.lose_messages,
                self.restart_database,
                self.break_scratch,
                self.retry_by_sql,
                self.cancel_by_sql,
                self.foreign_lock,
                self.stale_lock,
                self.edits.replace,
                *self.edits.all(),
            ]
        )
        return fault() or fault.__name__

    def deploy(self) -> None:
        self.worker.terminate()
        self.worker.wait(10)
        self.worker = self.site.start("worker")

    def rolling_deploy(self) -> None:
        old, self.worker = self.worker, self.site.start("worker")
        self._pause(3)
        old.terminate()
        old.wait(10)

    def kill_worker(self) -> None:
        self.worker.kill()
        self.worker.wait()
        self.worker = self.site.start("worker")

    def kill_consumer(self) -> None:
        """Huey's main process, its scheduler or its worker."""
        place = self.random.randrange(3)
        self._kill(self.rig.processes(CONSUMER)[place : place + 1])

    def kill_ffmpeg(self) -> None:
        self._kill(self.rig.encodes())

    def freeze_worker(self) -> None:
        self.worker.send_signal(signal.SIGSTOP)
        self._pause(7)
        self.worker.send_signal(signal.SIGCONT)

    def kill_web(self) -> None:
        self.web.kill()
        self.web.wait()
        self.web = self.site.start("web")

    def wipe_redis(self) -> None:
        self.site.redis.client.flushall()

    def restart_redis(self) -> None:
        self.site.redis.stop()
        self._pause(3)
        self.site.redis.start()

    def lose_messages(self) -> None:
        """Race the consumer for the next one."""
        self.site.redis.client.delete("huey.schedule.onereel")
        self.site.redis.client.brpop("huey.redis.onereel", timeout=3)

    def foreign_lock(self) -> None:
        """It must stand until the lease's holder clears it and says so."""
        self.site.redis.client.set(LOCK, owner := f"foreign-{time.monotonic_ns()}", ex=21600)
        self.audit.expect(lambda: f"stale lock of video_id: {owner}" in self.site.log, "a lock to be cleared")

    def stale_lock(self) -> None:
        """That of the oldest video, with no expiry. The next fault may land on top of it."""
        for (video_id,) in self.site.sql("SELECT id FROM videos ORDER BY created_at LIMIT 1"):
            self.site.redis.client.set(LOCK, video_id)

    def restart_database(self) -> None:
        self.postgres.stop()
        self._pause(6)
        self.postgres.start()

    def break_scratch(self) -> None:
        for path in self.site.data.glob("work/*/*/span"):
            with suppress(OSError):
                path.rename(path.with_name(f"lost-{time.monotonic_ns()}"))

    def retry_by_sql(self) -> None:
        ids = self.site.sql("SELECT id FROM videos WHERE processing_status != 'queued' ORDER BY created_at")
        place = self.random.randrange(3)
        for (video_id,) in ids[::-1][place : place + 1]:
            self.rig.requeue(video_id)

    def cancel_by_sql(self) -> None:
        cancel = "UPDATE videos SET processing_status = 'failed', processing_error = 'By hand.'"
        self.site.sql(f"{cancel} WHERE processing_status = 'transcoding'")

    def _kill(self, processes: list[psutil.Process]) -> None:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.kill()

    def _pause(self, longest: float) -> None:
        time.sleep(self.random.uniform(0, longest))
