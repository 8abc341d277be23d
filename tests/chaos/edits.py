"""What an admin does to videos amid the faults. Where nothing is there to act on, a file is replaced."""

import httpx

from tests.support.waiting import wait_for

REPLACING = "next_source_id IS NOT NULL"
HAS_PREVIOUS = "previous_source_id IS NOT NULL"


class Edits:
    def __init__(self, site, uploader, random):
        self.site, self.uploader, self.random = site, uploader, random

    def all(self):
        return [self.replace, self.supersede, self.cancel, self.put_back, self.drop, self.delete]

    def replace(self):
        """Mostly of a video that plays, or else of one that waits, runs or has failed."""
        playing = self.random.random() < 0.8 and self._pick("stream_id IS NOT NULL")
        self._replace(playing or wait_for(lambda: self._pick("TRUE"), what="a video"))
        return "replace"

    def supersede(self):
        self._replace(self._replacing())

    def cancel(self):
        video_id, next_id, _ = self._replacing()
        self._ask(
            *self.random.choice([("POST", video_id, "cancel"), ("DELETE", video_id, "sources", next_id)])
        )

    def put_back(self):
        if not (video := self._pick(HAS_PREVIOUS)):
            return self.replace()
        self._ask("POST", video[0], "sources", video[2], "restore")
        return self._perhaps_hurry(video[0])

    def drop(self):
        if not (video := self._pick(HAS_PREVIOUS)):
            return self.replace()
        return self._ask("DELETE", video[0], "sources", video[2])

    def delete(self):
        kind = self.random.choice([REPLACING, HAS_PREVIOUS, "processing_status = 'transcoding'"])
        if not (video := self._pick(kind) or self._pick("TRUE")):
            return self.replace()
        self.uploader.deleted.add(video[0])
        return self._ask("DELETE", video[0])

    def _pick(self, condition):
        """A video's ID, with those of its next and its previous source."""
        query = "SELECT id, next_source_id, previous_source_id FROM videos WHERE {} ORDER BY created_at"
        share, rows = self.random.random(), self.site.sql(query.format(condition))
        return rows[int(share * len(rows))] if rows else None

    def _replacing(self):
        running = f"{REPLACING} AND processing_status NOT IN ('queued', 'failed')"
        while not (video := self._pick(running) or self._pick(REPLACING)):
            self.replace()
        return video

    def _replace(self, video):
        path = self.random.choice(list(self.uploader.files))
        _when_served(lambda: self.uploader.upload(path, replaces=video[0]))
        self._perhaps_hurry(video[0])

    def _perhaps_hurry(self, video_id):
        """So that the next faults find it running."""
        if self.random.random() < 0.6:
            self._ask("POST", video_id, "process-next")

    def _ask(self, method, *parts):
        """The worker may have got there first, so a conflict is a fair answer."""

        def ask():
            answer = self.site.api.request(method, "/".join(["/api/videos", *parts]))
            return answer.status_code in (404, 409) or answer.raise_for_status()

        _when_served(ask)


def is_outage(error):
    return isinstance(error, httpx.TransportError) or error.response.status_code == 503


def _when_served(request):
    def is_served():
        try:
            return request()
        except httpx.HTTPError as error:
            if not is_outage(error):
                raise

    wait_for(is_served, what="the web app")
