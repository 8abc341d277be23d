"""The client of the chaos run, which remembers what it has sent and deleted."""

import random
import threading
import time
from contextlib import suppress

import httpx
import psycopg2

from tests.support.clips import make_clip
from tests.support.tus import Tus

BACKLOG = 3


def make_files(folder):
    """Each with its number of frames, which no other has, or 0 for a bad file."""
    (folder / "noise").write_bytes(random.Random(0).randbytes(20_000))
    (folder / "text").write_text("Not a video.\n")
    return {
        make_clip(folder / "short", seconds=1, size="320x64", rate=10): 10,
        make_clip(folder / "brief", seconds=2, size="320x64", rate=10): 20,
        make_clip(folder / "long", seconds=48, size="320x64", rate=10): 480,
        make_clip(folder / "silent", seconds=90, size="320x64", rate=10, audio=False): 900,
        make_clip(folder / "copied", seconds=16, rate=10, copyable=True): 160,
        folder / "noise": 0,
        folder / "text": 0,
    }


class Uploader(threading.Thread):
    """Keeps a few videos waiting. Like a real client, it resumes an upload until the server has it all."""

    def __init__(self, site, files, seed):
        super().__init__(daemon=True)
        self.site, self.files, self.random, self.tus = site, files, random.Random(seed), Tus(site)
        self.sources = {}  # The file of each accepted upload.
        self.videos, self.deleted = set(), set()
        self.enough = threading.Event()

    def fill_library(self):
        """With videos that have a previous source, so that the first faults can put one back or drop it."""
        for _ in range(3):
            first, second, *_ = self.files
            self.videos.add(video_id := self.upload(first))
            self.site.finished(video_id)
            self.upload(second, replaces=video_id)

    def run(self):
        while not self.enough.wait(0.2):
            with suppress(httpx.HTTPError, psycopg2.Error):
                if len(self.site.sql("SELECT 1 FROM videos WHERE processing_status = 'queued'")) < BACKLOG:
                    self.videos.add(self.upload(self.random.choice(list(self.files))))

    def frames(self, source_id):
        return self.files[self.sources[source_id]]

    def upload(self, path, **metadata):
        data = path.read_bytes()
        created = self.tus.post(len(data), filename=path.name, **metadata).raise_for_status()
        self.sources[upload_id := created.headers["Location"].rpartition("/")[2]] = path
        while upload_id not in self.deleted:
            try:
                if (offset := self.tus.offset(upload_id)) == len(data):
                    break
                self.tus.patch(upload_id, offset, data[offset:][:50_000])
            except httpx.HTTPError:
                time.sleep(0.2)
        return upload_id
