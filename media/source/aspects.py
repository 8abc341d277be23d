"""Finding when a picture's pixels change their aspect, as between the programmes of a broadcast."""

from contextlib import suppress
from itertools import groupby

from media.errors import UnusableMedia
from media.ffmpeg.reading import Window
from media.source.formats.format_headers import RESTATING, format_changes, may_change_aspect, stated_aspect
from media.source.packet_scan import Survey
from media.source.picture import pixel_aspect
from media.source.probe import Stream, ratio
from media.source.probing import probe_streams

MAX_FORMATS = 32  # each may cost launches of ffprobe
PROBED_BYTES = 8 << 20


def add_aspects(survey: Survey) -> None:
    """Give the traces of each picture whose pixels change their aspect the times at which they do."""
    for stream in survey.header.streams:
        if stream.codec_type == "video" and (
            survey.header.container in RESTATING or may_change_aspect(stream)
        ):
            _add_aspects(survey, stream)


def _add_aspects(survey: Survey, stream: Stream) -> None:
    traces = survey.traces(stream.index)
    with survey.source.path.open("rb") as file:
        changes = [format_changes(file, each, survey.header.container, stream.codec_name) for each in traces]
    flat = [change for own in changes for change in own]
    ends = [*(position for _, position, _ in flat[1:]), survey.end_byte]
    windows = {header: (start, end) for (_, start, header), end in zip(flat, ends, strict=False)}
    if len(windows) < 2:
        return
    aspects = {
        header: pixel_aspect(aspect)
        for header, window in list(windows.items())[:MAX_FORMATS]
        if (aspect := stated_aspect(stream, header) or _probed_aspect(survey, stream, window))
    }
    if len(set(aspects.values())) > 1:
        for trace, own in zip(traces, changes, strict=True):
            known = ((time, aspects[header]) for time, _, header in own if header in aspects)
            trace.aspects = [next(run) for _, run in groupby(known, key=lambda change: change[1])]


def _probed_aspect(survey: Survey, stream: Stream, window: Window) -> float | None:
    start, end = window
    if survey.header.container in RESTATING:
        with suppress(UnusableMedia):
            for found in probe_streams(
                survey.source.within((start, min(end, start + PROBED_BYTES))), PROBED_BYTES
            ):
                if (found.id, found.codec_name) == (stream.id, stream.codec_name) and found.width:
                    return ratio(found.sample_aspect_ratio) or 1.0
    return None
