"""Noticing that a file holds less than it should, without believing every header that overstates."""

import struct
from pathlib import Path

from media.probe import ratio
from media.survey import JUMPY, Survey
from media.timeline import MAX_HOURS, clock
from media.tracks import Tracks

ASF_FILE_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
UNKNOWN_RIFF_SIZE = 0x7FFF0000  # or more, from a recorder that could not go back to fill it in


def shortfall(source: Path, survey: Survey, tracks: Tracks, duration: float) -> str | None:
    """A warning, if less will play than the file's owner expects."""
    if _goes_on_in_other_tracks(survey, tracks) or _starts_over(survey, tracks):
        return (
            f"The file joins recordings that cannot play as one, and only {clock(duration)} of it was kept."
        )
    # A cut may fall inside a packet, or between two that an index or a fragment lists.
    signs = ("partial file", "ended prematurely", "Packet corrupt")
    broken_off = survey.blank_from is not None or any(sign in survey.log for sign in signs)
    promised = _promised(source, survey, tracks, duration, broken_off=broken_off)
    if promised - duration >= (0.1 if broken_off else 1) and promised <= MAX_HOURS * 3600:
        return (
            f"The file is cut short: it should last {clock(promised)}, but only {clock(duration)} is there."
        )
    # A fragmented MP4 has no length. Nor has a browser's WebM, but whole ones end inside a block too.
    if broken_off and survey.header.container == "mov":
        return f"The file is cut short: it breaks off after {clock(duration)}."
    return None


def _promised(source: Path, survey: Survey, tracks: Tracks, duration: float, *, broken_off: bool) -> float:
    """The length that the header gives, or 0 if it gives none to go by."""
    header = survey.header
    if header.container == "mov":  # the index outlives the data, and an intact file's lengths may be wild
        return max(stream.duration or 0 for stream in tracks.timed) if broken_off else 0
    # For these three, FFmpeg reports a length that fits the bytes present.
    if header.container == "avi" and tracks.video:
        return tracks.video.nb_frames * ratio(tracks.video.time_base)
    if header.container in ("asf", "wav"):
        with source.open("rb") as file:
            return _stated_length(file.read(1 << 20), header.format.size, header.format.duration or duration)
    if "Estimating duration" in survey.log or header.container in JUMPY:
        return 0
    # The header's length may count from 0, and cover subtitles.
    return duration + (header.format.duration or 0) - max(trace.end for trace in survey.stretches[0].values())


def _stated_length(start: bytes, size: int, duration: float) -> float:
    """Of a WAV or ASF file that has fewer bytes than it says."""
    if start.startswith(b"RIFF"):
        stated = int.from_bytes(start[4:8], "little")
        return duration * stated / size if stated < UNKNOWN_RIFF_SIZE else 0
    properties = start.partition(ASF_FILE_PROPERTIES)[2][:72].ljust(72, b"\0")
    stated, ticks, preroll = struct.unpack("<24xQ16xQ8xQ", properties)
    return ticks / 1e7 - preroll / 1e3 if stated > size else 0


def _starts_over(survey: Survey, tracks: Tracks) -> bool:
    """Two files, end to end, in a container that has no takes. In MP4 it is an edit list at work."""
    if survey.header.container in (*JUMPY, "mov"):
        return False
    return "multistream ogg" in survey.log or survey.stretches[0][tracks.timed[0].index].starts_over


def _goes_on_in_other_tracks(survey: Survey, tracks: Tracks) -> bool:
    """As in transport streams from two recorders, joined: one's picture ends before the other's begins."""
    if survey.header.container not in JUMPY:
        return False
    lead = tracks.timed[0]
    alike = {stream.index for stream in survey.header.streams if stream.codec_type == lead.codec_type}
    traces = [(at, trace) for stretch in survey.stretches for at, trace in stretch.items() if at in alike]
    first = min(trace.first_byte for at, trace in traces if at == lead.index)
    last = max(trace.last_byte for at, trace in traces if at == lead.index)
    return any(
        (trace.first_byte > last or trace.last_byte < first) and trace.end - trace.start >= 1
        for _, trace in traces
    )
