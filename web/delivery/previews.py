"""A draft, as viewers get it: whole from the start, though its segments are made as they are asked for."""

import re
from functools import lru_cache

from media.package.fmp4 import codecs
from media.package.playlists import master_playlist, media_playlist
from media.package.variants import expected
from media.plan import Plan
from models.queue.attempts import Attempt
from models.streams import still_missing
from runtime.viewers import Place
from web.delivery import playlists
from web.delivery.texts import Text
from web.errors import or_404
from web.views.streams import plan_of

MASTER = "preview.m3u8"
SEGMENT = re.compile(r"(\w+)/([\w-]{1,64})/(0|[1-9][0-9]{0,5})\.m4s", re.ASCII)


def master(stream_id: str) -> str:
    """Its address goes on working once the stream is published."""
    offered = _offered()  # Before the stream, so that one which is still a draft afterwards was being made.
    if not (stream := playlists.stream_or_404(stream_id)).is_draft:
        return playlists.master(stream_id, up="../")
    plan, headers = _plan(stream_id), stream.configurations
    ready = [each for each in plan.only(offered).renditions if each.name in headers]
    variants = [expected(plan, each, codecs(each, headers[each.name])) for each in ready]
    return master_playlist(or_404(variants, "Nothing is ready to play yet."))


@lru_cache(maxsize=32)  # More than a plan has renditions: a day of sound takes a quarter of a second.
def playlist(stream_id: str, name: str) -> Text:
    (rendition,) = or_404(_plan(stream_id).only([name]).renditions)
    return Text(media_playlist(_plan(stream_id), rendition), is_shared=True)


def awaited(name: str) -> Place | None:
    """The segment that a draft's file is, if it is still to be made. Only those on offer are waited for."""
    if not (match := SEGMENT.fullmatch(name)):
        return None
    place = stream_id, rendition, number = match[1], match[2], int(match[3])
    offered = _offered()
    if not still_missing([place]):
        return None
    or_404(rendition in offered and number < _plan(stream_id).segment_count)
    return place


def _offered() -> list[str]:
    attempt = Attempt.open()
    return attempt.preview if attempt else []


@lru_cache(maxsize=2)
def _plan(stream_id: str) -> Plan:
    """A revision may drop a rendition, but moves no boundary."""
    return plan_of(playlists.stream_or_404(stream_id))
