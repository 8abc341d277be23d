"""What must hold through tests/chaos/__main__.py, judged from outside the worker."""

import os
import re
import threading
import time
from collections import Counter
from contextlib import suppress

import psutil

from tests.support.clips import ffmpeg
from tests.support.rig import Rig
from tests.support.waiting import wait_for

# The database itself notes each start, and what it jumped or overlapped. A video queued in the last
# moment may not have been visible to the worker yet.
TRIGGER = """
CREATE TABLE queued_at (id TEXT, at TIMESTAMPTZ DEFAULT clock_timestamp());
CREATE TABLE starts (id TEXT, jumped TEXT, overlapped TEXT);
CREATE FUNCTION audit() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    IF NEW.processing_status = 'queued' THEN
        INSERT INTO queued_at VALUES (NEW.id);
    ELSIF NEW.processing_status = 'preparing' THEN
        INSERT INTO starts VALUES (
            NEW.id,
            (SELECT MIN(id) FROM videos WHERE processing_status = 'queued'
                AND (queue_rank, created_at) < (OLD.queue_rank, OLD.created_at)
                AND id NOT IN (SELECT id FROM queued_at WHERE at > clock_timestamp() - INTERVAL '0.2 s')),
            (SELECT MIN(id) FROM videos
                WHERE id != NEW.id AND processing_status NOT IN ('queued', 'completed', 'failed')));
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER audit AFTER INSERT OR UPDATE OF processing_status ON videos
    FOR EACH ROW EXECUTE FUNCTION audit();
"""
UNFINISHED = "SELECT id FROM videos WHERE processing_status NOT IN ('completed', 'failed')"
PROGRESS = "SELECT COUNT(*), MAX(progressed_at) FROM attempts"
FAIR_REASONS = re.compile("interrupted by a worker restart|By hand|Gave up after 3 retries")


class Audit:
    def __init__(self, rig: Rig) -> None:
        self.rig, self.site = rig, rig.site
        self.violations: list[str] = []
        self.longest_wait = 0.0
        self.site.sql(TRIGGER)
        threading.Thread(target=self._watch_processes, daemon=True).start()

    def await_work(self) -> None:
        before, started = self.site.sql(PROGRESS), time.monotonic()
        try:
            wait_for(lambda: self.site.sql(PROGRESS) != before, 30, "work to go on")
        except AssertionError as error:
            self.violations.append(str(error))
        self.longest_wait = max(self.longest_wait, time.monotonic() - started)

    def conclude(self, frames: dict[str, int]) -> Counter[str]:
        """`frames` has each upload's frame count, or 0 for a bad file. Returns the attempts' outcomes."""
        self._check_endings(frames, FAIR_REASONS)
        # Left in peace, every good file must now complete, from whatever segments it has.
        self.site.sql("UPDATE videos SET processing_status = 'queued' WHERE processing_status = 'failed'")
        self._check_endings(frames, None)
        for video_id, count in frames.items():
            if count and self.rig.status(video_id) == "completed":
                self._check_stream(video_id, count)

        starts = self.site.sql("SELECT * FROM starts")
        self._require(len(starts) >= len(frames), "starts went unrecorded")
        for video_id, jumped, overlapped in starts:
            self._require(not jumped, f"{video_id} started before {jumped}")
            self._require(not overlapped, f"{video_id} started while {overlapped} ran")
        self._require(self.rig.is_tidy(), "an FFmpeg or a scratch file is left")
        self._require("Unexpected error" not in self.site.log, "the worker logged an unexpected error")
        self._check_storage()
        outcomes = Counter(outcome for _, outcome in self.rig.attempts())
        self.site.close()
        self._require(not self.rig.processes(), "a process outlived the site")
        return outcomes

    def _check_endings(self, frames: dict[str, int], fair: re.Pattern[str] | None) -> None:
        wait_for(lambda: not self.site.sql(UNFINISHED), 600, "the queue to drain")
        errors = dict(self.site.sql("SELECT id, processing_error FROM videos"))
        self._require(errors.keys() == frames.keys(), f"lost or invented: {errors.keys() ^ frames.keys()}")
        for video_id, error in errors.items():
            if self.rig.status(video_id) == "completed":
                self._require(frames.get(video_id) and not error, f"{video_id} should not have completed")
            else:
                is_fair = error and (not frames.get(video_id) or (fair and fair.search(error)))
                self._require(is_fair, f"{video_id} failed with {error!r}")

    def _check_stream(self, video_id: str, count: int) -> None:
        """Decode every rendition through the web app."""
        url = self.site.url + self.rig.column(video_id, "manifest_url")
        report = ffmpeg(f"-xerror -i {url} -map 0 -fps_mode passthrough -f framecrc -").decode()
        pictures = re.findall(r"^#media_type (\d+): video", report, re.MULTILINE)
        found = [len(re.findall(rf"^{stream},", report, re.MULTILINE)) for stream in pictures]
        self._require(found == [count, count], f"{video_id} has {found} frames, not {count} on both rungs")

    def _check_storage(self) -> None:
        self.site.sql("UPDATE streams SET expires_at = now() WHERE expires_at IS NOT NULL")
        wait_for(lambda: not self.site.sql("SELECT 1 FROM streams WHERE expires_at IS NOT NULL"))
        self.rig.is_tidy()
        for video_id, stream_id in self.site.sql("SELECT id, stream_id FROM videos"):
            names = {path.name for path in self.site.stored(video_id).iterdir()}
            self._require(names == {"original", stream_id} - {None}, f"{video_id} has stored {names}")

    def _watch_processes(self) -> None:
        while True:
            with suppress(psutil.Error, ProcessLookupError):
                workers = [*self.rig.processes("tasks.worker.consumer"), *self.rig.encodes()]
                # A consumer shares its process group with its FFmpegs. One that has died since raises here.
                groups = {os.getpgid(p.pid) for p in workers if p.status() != psutil.STATUS_ZOMBIE}
                self._require(len(groups) <= 1, f"two workers' processes ran together: {workers}")
            time.sleep(0.2)

    def _require(self, holds: object, violation: str) -> None:
        if not holds:
            self.violations.append(violation)
