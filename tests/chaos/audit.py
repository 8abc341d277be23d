"""What must hold through the chaos run, judged from outside the worker."""

import os
import random
import re
import threading
import time
from collections import Counter
from contextlib import suppress

import httpx
import psutil
import psycopg2

from tests.chaos.edits import is_outage
from tests.chaos.seekers import Seekers
from tests.chaos.uploader import Uploader
from tests.chaos.viewer import download, play
from tests.support.rig import CONSUMER, Rig
from tests.support.waiting import wait_for

# The database itself notes each completion and each start, with what it jumped or overlapped. A video
# queued in the last moment may not have been visible to the worker yet.
TRIGGER = """
CREATE TABLE arrivals (id TEXT, at TIMESTAMPTZ DEFAULT clock_timestamp());
CREATE TABLE starts (id TEXT, jumped TEXT, overlapped TEXT);
CREATE TABLE completions (id TEXT, source_id TEXT);
CREATE FUNCTION audit() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    IF NEW.processing_status = 'queued' THEN
        INSERT INTO arrivals VALUES (NEW.id);
    ELSIF NEW.processing_status = 'completed' THEN
        INSERT INTO completions VALUES (NEW.id, NEW.source_id);
    ELSIF NEW.processing_status = 'preparing' THEN
        INSERT INTO starts VALUES (
            NEW.id,
            (SELECT MIN(id) FROM videos WHERE processing_status = 'queued'
                AND (queue_rank, COALESCE(queued_at, created_at))
                    < (OLD.queue_rank, COALESCE(OLD.queued_at, OLD.created_at))
                AND id NOT IN (SELECT id FROM arrivals WHERE at > clock_timestamp() - INTERVAL '0.2 s')),
            (SELECT MIN(id) FROM videos
                WHERE id != NEW.id AND processing_status NOT IN ('queued', 'completed', 'failed')));
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER audit AFTER INSERT OR UPDATE OF processing_status, queue_rank ON videos
    FOR EACH ROW EXECUTE FUNCTION audit();
"""
UNFINISHED = "SELECT id FROM videos WHERE processing_status NOT IN ('completed', 'failed')"
PROGRESS = "SELECT COALESCE(EXTRACT(EPOCH FROM MAX(GREATEST(started_at, progressed_at))), 0) FROM attempts"
ONCE_COMPLETED = "SELECT id, source_id FROM videos WHERE id IN (SELECT id FROM completions)"
UNINDEXED = "SELECT 1 FROM videos v JOIN streams s ON s.id = stream_id WHERE downloadable AND NOT is_indexed"
FAIR_REASONS = re.compile("interrupted by a worker restart|By hand|was cancelled|Gave up after 3 retries")
SURPRISES = ("Unexpected error", "Pipeline stopped during", "no worker had claimed", "died!", "turned away")


class Audit:
    def __init__(self, rig: Rig, uploader: Uploader, seed: int) -> None:
        self.rig, self.site, self.uploader = rig, rig.site, uploader
        self.violations: list[str] = []
        self.longest_wait, self.plays, self.swaps = 0.0, 0, 0
        self.site.sql(TRIGGER)
        self.seekers = Seekers(self.site, self.require, seed)
        self._is_over = threading.Event()
        self._watchers = [
            threading.Thread(target=watch, daemon=True)
            for watch in (self._watch_processes, self._watch_videos)
        ]
        for watcher in self._watchers:
            watcher.start()

    def require(self, holds: object, violation: str) -> None:
        if not holds:
            self.violations.append(violation)

    def expect(self, condition, what: str) -> None:
        started = time.monotonic()
        try:
            wait_for(condition, 30, what)
        except AssertionError as error:
            self.violations.append(str(error))
        self.longest_wait = max(self.longest_wait, time.monotonic() - started)

    def await_work(self) -> None:
        before = self.site.sql(PROGRESS)
        self.expect(lambda: self.site.sql(PROGRESS) > before, "work to go on")

    def conclude(self) -> Counter[str]:
        """Returns the attempts' outcomes."""
        self._check_endings(FAIR_REASONS)
        # Left in peace, every good file must now complete, from whatever segments it has.
        self.site.sql("UPDATE videos SET processing_status = 'queued' WHERE processing_status = 'failed'")
        self._check_endings(None)
        self.require(all(watcher.is_alive() for watcher in self._watchers), "the audit stopped watching")
        self._is_over.set()
        self.seekers.conclude()
        for video_id, source_id in self.site.sql(ONCE_COMPLETED):
            found, count = download(self.site, video_id), self.uploader.frames(source_id)
            self.require(found == count, f"{video_id} was downloaded with {found}, not {count} frames")
        wait_for(lambda: not self.site.sql(UNINDEXED), what="the sample indexes")
        self._check_storage([url for video in self.site.sql(ONCE_COMPLETED) for url in self._play(*video)])

        unrecorded = self.site.sql("SELECT id FROM videos EXCEPT SELECT id FROM starts")
        self.require(not unrecorded, f"starts went unrecorded: {unrecorded}")
        for video_id, jumped, overlapped in self.site.sql("SELECT * FROM starts"):
            self.require(not jumped, f"{video_id} started before {jumped}")
            self.require(not overlapped, f"{video_id} started while {overlapped} ran")
        with suppress(AssertionError):  # The worker sweeps once a minute.
            wait_for(lambda: not (self.rig.remote_encodes() or self.rig.encoders_files()), 90)
        self.require(not (left := self.rig.encoders_files()), f"encoders left {left}")
        self.require(self.rig.is_tidy(), "an FFmpeg or a scratch file is left")
        for words in SURPRISES:
            self.require(words not in self.site.log, f"the log has {words!r}")
        [(self.swaps,)] = self.site.sql(
            "SELECT COUNT(DISTINCT source_id) FROM completions WHERE source_id != id"
        )
        outcomes = Counter(outcome for _, outcome in self.rig.attempts())
        for watcher in self._watchers:
            watcher.join()
        self.site.close()
        self.require(not self.rig.processes(), "a process outlived the site")
        self.require(not list(self.site.data.glob("encoders/*")), "a folder outlived its encoder")
        return outcomes

    def _check_endings(self, fair: re.Pattern[str] | None) -> None:
        wait_for(lambda: not self.site.sql(UNFINISHED), 600, "the queue to drain")
        rows = self.site.sql(
            "SELECT id, processing_status, processing_error, source_id, next_source_id FROM videos"
        )
        odd = {row[0] for row in rows} ^ (self.uploader.videos - self.uploader.deleted)
        self.require(not odd, f"lost or invented: {odd}")
        for video_id, status, error, source_id, next_id in rows:
            is_good = self.uploader.frames(next_id or source_id)
            if status == "completed":
                self.require(is_good and not error and not next_id, f"{video_id} should not have completed")
            else:
                is_fair = error and (not is_good or (fair and fair.search(error)))
                self.require(is_fair, f"{video_id} failed with {error!r}")

    def _play(self, video_id: str, source_id: str) -> list[str]:
        """Returns the URLs of its segments. It may be swapped or deleted meanwhile, and the site be down."""
        try:
            found, urls = play(self.site, video_id)
        except httpx.HTTPError as error:
            if is_outage(error) and not self._is_over.is_set():
                return []
            found, urls = repr(error), []
        if (video_id, source_id) in self.site.sql(ONCE_COMPLETED):
            count = self.uploader.frames(source_id)
            self.require(count and found == [count, count], f"{video_id} played {found}, not {count} frames")
            self.plays += 1
        return urls

    def _check_storage(self, played: list[str]) -> None:
        """It has the originals and the streams that the videos name, and nothing else."""
        self.site.sql("UPDATE streams SET expires_at = now() WHERE expires_at IS NOT NULL")
        wait_for(lambda: not self.site.sql("SELECT 1 FROM streams WHERE expires_at IS NOT NULL"))
        self.rig.is_tidy()
        root = self.site.data / "storage"
        stored = {path.relative_to(root).as_posix() for path in root.glob("videos/**/*") if path.is_file()}

        pointers = self.site.sql("SELECT source_id, next_source_id, previous_source_id FROM videos")
        keys = dict(self.site.sql("SELECT id, key FROM sources"))
        odd = keys.keys() ^ {source_id for row in pointers for source_id in row if source_id}
        self.require(not odd, f"sources that are lost or unused: {odd}")
        for source_id, key in keys.items():
            sent = self.uploader.sources[source_id].read_bytes()
            self.require(key in stored and (root / key).read_bytes() == sent, f"{key} is not what was sent")

        named = {*keys.values(), *(url.replace("/media/", "videos/") for url in played)}
        for video_id, *pictures in self.site.sql("SELECT id, poster, storyboard FROM videos"):
            named |= {f"videos/{video_id}/{name}" for name in pictures if name}
        streams = tuple(f"videos/{v}/{s}/" for v, s in self.site.sql("SELECT id, stream_id FROM videos"))
        beside = {key for key in stored if key.startswith(streams) and not key.endswith((".m4s", ".mp4"))}
        self.require(named <= stored, f"missing from storage: {named - stored}")
        self.require(stored <= named | beside, f"stray in storage: {stored - named - beside}")

    def _watch_videos(self) -> None:
        """A video that has once completed always plays. Those that are being changed get most looks."""
        while not self._is_over.wait(1):
            with suppress(psycopg2.Error):
                changing = self.site.sql(f"{ONCE_COMPLETED} AND processing_status != 'completed'")
                if videos := changing * 5 + self.site.sql(ONCE_COMPLETED):
                    self._play(*random.choice(videos))

    def _watch_processes(self) -> None:
        while not self._is_over.wait(0.2):
            with suppress(psutil.Error, ProcessLookupError):
                workers = [*self.rig.processes(CONSUMER), *self.rig.encodes()]
                # A consumer shares its process group with its FFmpegs. One that has died since raises here.
                groups = {os.getpgid(p.pid) for p in workers if p.status() != psutil.STATUS_ZOMBIE}
                self.require(len(groups) <= 1, f"two workers' processes ran together: {workers}")
