"""Viewers who keep asking for random segments of the running video's preview."""

import math
import random
import re
import threading
import time
from collections import Counter
from contextlib import contextmanager, suppress
from urllib.parse import urljoin

import httpx
import msgspec
import psycopg2

from media.package.fmp4 import is_as_planned
from media.plan import Plan

VIEWERS = 3
PATIENCE = 15  # seconds. The server promises an answer in 9.
PREVIEWED = """
SELECT streams.id, streams.video_id, plan FROM streams JOIN attempts USING (video_id)
WHERE is_open AND is_draft AND preview != '[]'
"""


class Seekers:
    def __init__(self, site, require, seed):
        self.site, self.require = site, require
        self.answers = Counter()  # To requests for segments.
        self.compared, self.slowest = 0, 0.0
        self._given = {}  # By stream and URL, until they are compared with the finished stream's.
        self._outage_until = 0.0
        self._lock, self._is_over = threading.Lock(), threading.Event()
        # No connection is kept, so none fails for having outlived its server.
        self._client = site.client(limits=httpx.Limits(max_keepalive_connections=0))
        self._viewers = [
            threading.Thread(target=self._keep_seeking, args=[random.Random(f"{seed} {number}")], daemon=True)
            for number in range(VIEWERS)
        ]

    def start(self):
        for viewer in self._viewers:
            viewer.start()

    @contextmanager
    def outage(self):
        """A request that overlaps it may get no answer, or a late one."""
        self._outage_until = math.inf
        yield
        self._outage_until = time.monotonic()

    def conclude(self):
        self.require(all(viewer.is_alive() for viewer in self._viewers), "a viewer stopped seeking")
        self._is_over.set()
        for viewer in self._viewers:
            viewer.join()
        self._compare_finished()

    def summary(self):
        return (
            f"Viewers were given {self.answers['given']} segments, and {self.compared} distinct ones were "
            f"compared with the finished stream's. Slowest answer: {self.slowest:.1f} s"
        )

    def _keep_seeking(self, dice):
        while not self._is_over.wait(dice.uniform(0.1, 0.8)):
            with suppress(psycopg2.Error):
                self._compare_finished()
                for stream_id, video_id, plan in self.site.sql(PREVIEWED):
                    self._seek(stream_id, video_id, msgspec.json.decode(plan, type=Plan), dice)

    def _seek(self, stream_id, video_id, plan, dice):
        master = self._get(url := f"/media/{video_id}/{stream_id}/preview.m3u8")
        if not (master and master.is_success):
            return
        name = dice.choice(re.findall(r"(\w+)/index\.m3u8", master.text))
        number = dice.randrange(plan.segment_count)
        answer = self._get(url := urljoin(url, f"{name}/{number}.m4s"))
        with self._lock:
            outcomes = {200: "given", 404: "gone", 503: "put off"}
            self.answers[outcomes.get(answer and answer.status_code, "unanswered")] += 1
            if answer and answer.is_success:
                (rendition,) = plan.only([name]).renditions
                self.require(
                    is_as_planned(plan, rendition, number, answer.content), f"{url} is not as planned"
                )
                earlier = self._given.setdefault(stream_id, {}).setdefault(url, answer.content)
                self.require(answer.content == earlier, f"{url} changed between two viewers")

    def _compare_finished(self):
        """Soon, since a stream may be replaced. One that was discarded has nothing to compare."""
        with self._lock:
            drafts = {each for (each,) in self.site.sql("SELECT id FROM streams WHERE is_draft")}
            ended = [self._given.pop(stream_id) for stream_id in self._given.keys() - drafts]
        for url, content in (pair for given in ended for pair in given.items()):
            if (answer := self._get(url)) and answer.is_success:
                self.require(answer.content == content, f"{url} differs from its preview")
                self.compared += 1

    def _get(self, url):
        """None if there is no answer."""
        started = time.monotonic()
        try:
            answer = self._client.get(url)
        except httpx.TransportError as error:
            self.require(started < self._outage_until, f"{url} got no answer: {error!r}")
            return None
        is_put_off = answer.status_code == 503 and "Retry-After" in answer.headers
        self.require(is_put_off or answer.status_code in (200, 404), f"{url} got {answer.status_code}")
        if started > self._outage_until:
            seconds = time.monotonic() - started
            self.slowest = max(self.slowest, seconds)
            self.require(seconds < PATIENCE, f"{url} took {seconds:.0f} s")
        return answer
