"""The faults that the chaos run deals. Each leaves the site as a process manager would."""

import random
import signal
import subprocess
import time
from contextlib import suppress
from itertools import cycle

import psutil

from tests.chaos.audit import Audit
from tests.chaos.edits import Edits
from tests.support.rig import CONSUMER, LOCK, Rig
from tests.support.servers import Postgres
from tests.support.waiting import wait_for


class Faults:
    def __init__(self, rig: Rig, postgres: Postgres, audit: Audit, seed: int, encoders: int) -> None:
        self.rig, self.site, self.postgres, self.random = rig, rig.site, postgres, random.Random(seed)
        self.audit, self.edits = audit, Edits(self.site, audit.uploader, self.random)
        self._span_seconds = cycle([2, 20])
        self.web, self.worker = self.site.start("web"), self._start_worker()
        self.encoders = [rig.start_encoder() for _ in range(encoders)]

    def deal(self) -> str:
        fault = self.random.choice(
            [
                self.deploy,
                self.rolling_deploy,
                self.kill_worker,
                self.kill_consumer,
                self.kill_ffmpeg,
                self.freeze_worker,
                self.kill_encoder,
                self.restart_encoder,
                self.freeze_encoder,
                self.kill_encoders_ffmpeg,
                self.freeze_encoders_ffmpeg,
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
        self.worker = self._start_worker()

    def rolling_deploy(self) -> None:
        old, self.worker = self.worker, self._start_worker()
        self._pause(3)
        old.terminate()
        old.wait(10)

    def kill_worker(self) -> None:
        self.worker.kill()
        self.worker.wait()
        self.worker = self._start_worker()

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

    def kill_encoder(self) -> None:
        self._replace_encoder(signal.SIGKILL)

    def restart_encoder(self) -> None:
        self._replace_encoder(signal.SIGTERM)

    def freeze_encoder(self) -> None:
        """Often for long enough that its span is made again, and its own result is late."""
        encoder = self._busy_encoder()
        encoder.send_signal(signal.SIGSTOP)
        self._pause(10)
        encoder.send_signal(signal.SIGCONT)

    def kill_encoders_ffmpeg(self) -> None:
        self._kill(self._remote_encodes())

    def freeze_encoders_ffmpeg(self) -> None:
        """For good. The next fault waits, since only a living encoder can end it."""
        self._kill(frozen := self._remote_encodes()[:1], signal.SIGSTOP)
        self.audit.expect(lambda: not set(frozen) & set(self.rig.remote_encodes()), "a frozen FFmpeg's end")

    def kill_web(self) -> None:
        with self.audit.seekers.outage():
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
        with self.audit.seekers.outage():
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

    def _start_worker(self) -> subprocess.Popen[bytes]:
        """Short steps end often. Only long ones last until a silent encoder is given up."""
        return self.site.start("worker", ONEREEL_SPAN_SECONDS=next(self._span_seconds))

    def _replace_encoder(self, number: int) -> None:
        encoder = self._busy_encoder()
        self.audit.require(encoder.poll() is None, "an encoder ended by itself")
        encoder.send_signal(number)
        encoder.wait(10)
        self.encoders[self.encoders.index(encoder)] = self.rig.start_encoder()

    def _busy_encoder(self) -> subprocess.Popen[bytes]:
        """Or any, if none is."""
        parents = set()
        for process in self._remote_encodes():
            with suppress(psutil.NoSuchProcess):
                parents.add(process.ppid())
        return max(self.encoders, key=lambda each: each.pid in parents)

    def _remote_encodes(self) -> list[psutil.Process]:
        """It waits a little for one, since most files are too short to be shared."""
        with suppress(AssertionError):
            return wait_for(self.rig.remote_encodes, 5)
        return []

    def _kill(self, processes: list[psutil.Process], number: int = signal.SIGKILL) -> None:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)

    def _pause(self, longest: float) -> None:
        time.sleep(self.random.uniform(0, longest))
