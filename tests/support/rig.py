"""A site whose FFmpeg can be slowed or broken, watched through SQL, Redis and the process table."""

import os
import re
import shlex
import shutil
from contextlib import suppress

import psutil

from models.database import db, open_database
from models.schema import migrate
from tests.support.clips import ffmpeg
from tests.support.seeking import seek_to_the_end
from tests.support.waiting import wait_for

CONSUMER = "tasks.worker.consumer"
LOCK = "video_processing:active_lock"
QUICK = {"ONEREEL_RETRY_DELAY": 0.3, "ONEREEL_SPAN_SECONDS": 2, "ONEREEL_LEASE_TTL": 6}

WRAPPER = """#!/bin/sh
here=${{0%/*}}
if [ -e "$here/broken" ] && echo "$*" | grep -Eqf "$here/broken"; then
    echo "The injected fault" >&2
    exit 1
fi
for doom in "$here"/doomed*; do
    [ -e "$doom" ] && echo "$*" | grep -q "f flv" && rm "$doom" && kill -9 $$
done
{{ read -r rate < "$here/slow"; }} 2> /dev/null && set -- -readrate "$rate" "$@"
exec {real} "$@"
"""


class Rig:
    def __init__(self, site):
        self.site = site
        self.worker = None
        self._strangers = set(psutil.process_iter())  # Older than the rig, and so not worth a look.
        self.bin = site.folder / "bin"
        self.bin.mkdir()
        real = shutil.which("ffmpeg", path=site.env["PATH"])
        (self.bin / "ffmpeg").write_text(WRAPPER.format(real=shlex.quote(real)))
        (self.bin / "ffmpeg").chmod(0o755)
        site.env = QUICK | site.env | {"PATH": f"{self.bin}{os.pathsep}{site.env['PATH']}"}
        open_database(site.env.get("DATABASE_URL") or f"sqlite:///{site.data}/onereel.db")
        migrate()
        db.close_all()

    def slow(self, rate=2):
        """Each new FFmpeg reads at this multiple of real time, so a video stays in progress at no cost."""
        (self.bin / "slow").write_text(f"{rate}\n")

    def full_speed(self):
        (self.bin / "slow").unlink(missing_ok=True)

    def break_ffmpeg(self, pattern):
        """Each FFmpeg whose arguments match fails."""
        (self.bin / "broken").write_text(pattern)

    def kill_next_encodes(self, count):
        for number in range(count):
            (self.bin / f"doomed{number}").touch()

    def crawling_ffmpeg(self):
        """The next FFmpeg, which gets nowhere and so never ends its span. Later ones run at full speed."""
        self.slow(0.001)
        found = wait_for(lambda: [each for each in self.encodes() if "-readrate 0.001" in _command(each)])
        self.full_speed()
        return found[0]

    def start_worker(self, **env):
        """Unless the last one still runs."""
        if self.worker is None or self.worker.poll() is not None:
            self.worker = self.site.start("worker", **env)

    def stop_worker(self):
        if self.worker:
            self.worker.terminate()
            self.worker.wait(30)

    def start_encoder(self, **env):
        return self.site.start("encoder", IS_ENCODER=1, **env)  # Its FFmpegs inherit that.

    def begin(self, clip, *waiting, with_hole=False):
        """Have a worker on a slow video that has segments stored, with others behind it."""
        self.slow()
        ids = [self.add(path) for path in (clip, *waiting)]
        self.start_worker()
        if with_hole:
            seek_to_the_end(self, ids[0])
        wait_for(lambda: self.segments(ids[0]), what="a stored segment")
        return ids if waiting else ids[0]

    def add(self, clip, **columns):
        """Queue a video, younger than all before it."""
        [(count,)] = self.site.sql("SELECT COUNT(*) FROM videos")
        return self.site.insert(clip, created_at=f"2026-01-01 00:00:{count:02}", **columns)

    def requeue(self, video_id):
        self.site.sql("UPDATE videos SET processing_status = 'queued' WHERE id = %s", video_id)

    def column(self, video_id, name):
        return self.site.sql(f"SELECT {name} FROM videos WHERE id = %s", video_id)[0][0]

    def status(self, video_id):
        return self.column(video_id, "processing_status")

    def ending(self, video_id):
        """Wait for a video to complete or fail, and return its error."""
        wait_for(lambda: self.status(video_id) in ("completed", "failed"), 120, "the video's end")
        return self.column(video_id, "processing_error")

    def completes(self, video_id):
        assert (self.ending(video_id), self.status(video_id)) == (None, "completed")

    def attempts(self):
        """(video ID, outcome) in the order of their starts."""
        return self.site.sql("SELECT video_id, outcome FROM attempts ORDER BY started_at")

    def hold_reason(self):
        return self.site.sql("SELECT hold_reason FROM queue_state")[0][0]

    def lock(self):
        return self.site.redis.client.get(LOCK)

    def segments(self, video_id):
        """The inode of each segment that the database calls stored, which tells if it is made again."""
        query = (
            "SELECT id, rendition, number FROM segments JOIN streams ON id = stream_id WHERE video_id = %s"
        )
        paths = [
            self.site.stored(video_id) / "{}/{}/{}.m4s".format(*row) for row in self.site.sql(query, video_id)
        ]
        return inodes(paths)

    def frames(self, video_id, rendition="36p"):
        playlist = self.site.stored(video_id) / self.column(video_id, "stream_id") / rendition / "index.m3u8"
        return len(
            re.findall(rb"^0,", ffmpeg(f"-i {playlist} -fps_mode passthrough -f framecrc -"), re.MULTILINE)
        )

    def log_of(self, video_id):
        return "\n".join(line for line in self.site.log.splitlines() if video_id in line)

    def processes(self, word="", **env):
        """This site's living processes, orphans too, with the word in their command and these variables."""
        found, env = [], env | {"ONEREEL_DATA_DIR": str(self.site.data)}
        for process in sorted(set(psutil.process_iter()) - self._strangers, key=lambda each: each.pid):
            with suppress(psutil.Error):
                if word in _command(process) and [*map(process.environ().get, env)] == [*env.values()]:
                    found.append(process)
        return found

    def encodes(self):
        """The workers' FFmpegs that make segments, and not those that only report their version."""
        return self.processes("-f flv", IS_ENCODER=None)

    def remote_encodes(self):
        return self.processes("-f flv", IS_ENCODER="1")

    def remote_spans(self):
        """How many came back from encoders."""
        return self.site.log.count("made a span from segment")

    def encoders_files(self):
        """In storage and in their working folders."""
        folders = (self.site.data / "storage/incoming/spans", self.site.data / "encoders")
        names = (name for folder in folders for *_, names in os.walk(folder) for name in names)
        return [name for name in names if not name.endswith(".lock")]

    def ffmpegs(self):
        return wait_for(self.encodes, what="FFmpeg")

    def consumers(self):
        """Huey's main processes. Each has a scheduler and a worker as its children."""
        found = self.processes(CONSUMER)
        return [process for process in found if process.parent() not in found]

    def is_tidy(self):
        """Wait until no attempt, lock, FFmpeg, working file or discarded file is left."""
        wait_for(lambda: not self.site.sql("SELECT 1 FROM attempts WHERE is_open"), what="the attempt's end")
        wait_for(lambda: self.lock() is None, what="the lock's release")
        wait_for(lambda: not self.site.sql("SELECT 1 FROM discards"), what="the sweep")
        return not self.processes("ffmpeg") and not list(self.site.data.glob("work/*"))


def _command(process):
    with suppress(psutil.Error):
        return " ".join(process.cmdline())
    return ""


def inodes(paths):
    return {path: path.stat().st_ino for path in paths if path.exists()}


def are_gone(processes):
    def is_gone(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() == psutil.STATUS_ZOMBIE
        return True

    return wait_for(lambda: all(map(is_gone, processes)), 20, "processes to end")
