"""Noticing that a file holds less than it should, without believing every header that overstates."""

from media.plan.timeline import MAX_HOURS, clock
from media.source.packet_scan import JUMPY, Survey
from media.source.parts import asf_properties
from media.source.probe import Stream, ratio
from media.source.tracks import Tracks

UNKNOWN_RIFF_SIZE = 0x7FFF0000  # or more, from a recorder that could not go back to fill it in


def shortfall(survey: Survey, tracks: Tracks, duration: float) -> str | None:
    """A warning, if less of one file will play than its owner expects."""
    if _starts_over(survey, tracks):
        return f"The file's clock starts over part way, and only {clock(duration)} of it was kept."
    if survey.stops_short:
        return f"The file is damaged, and only {clock(duration)} of it could be read."
    # A cut may fall inside a packet, or between two that an index or a fragment lists.
    signs = ("partial file", "ended prematurely", "Packet corrupt")
    broken_off = survey.is_unfinished or any(sign in survey.log for sign in signs)
    promised = _promised(survey, tracks, duration, broken_off=broken_off)
    if promised - duration >= (0.1 if broken_off else 1) and promised <= MAX_HOURS * 3600:
        return (
            f"The file is cut short: it should last {clock(promised)}, but only {clock(duration)} is there."
        )
    # A fragmented MP4 has no length. Nor has a browser's WebM, but whole ones end inside a block too.
    if broken_off and survey.header.container == "mov":
        return f"The file is cut short: it breaks off after {clock(duration)}."
    if survey.header.container == "mov" and any(
        _lacks_packets(survey, each, duration) for each in tracks.audio
    ):
        return "The end of the sound is damaged, and is silent."
    return None


def _lacks_packets(survey: Survey, sound: Stream, duration: float) -> bool:
    """Some codecs' parsers swallow damage, so that no decoder gets to complain of what the index lists."""
    stated = sound.duration if sound.nb_frames and sound.duration else 0
    return any(trace.end - trace.start + 1 <= stated < duration + 0.5 for trace in survey.traces(sound.index))


def _promised(survey: Survey, tracks: Tracks, duration: float, *, broken_off: bool) -> float:
    """The length that the header gives, or 0 if it gives none to go by."""
    header = survey.header
    if header.container == "mov":  # the index outlives the data, and an intact file's lengths may be wild
        return max(stream.duration or 0 for stream in tracks.timed) if broken_off else 0
    # For these three, FFmpeg reports a length that fits the bytes present.
    if header.container == "avi" and tracks.video:
        return tracks.video.nb_frames * ratio(tracks.video.time_base)
    if header.container in ("asf", "wav"):
        with survey.source.path.open("rb") as file:
            file.seek(survey.source.offset)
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
    stated, length = asf_properties(start)
    return length if stated > size else 0


def _starts_over(survey: Survey, tracks: Tracks) -> bool:
    """In a container that has no takes, and with no header to mark a join. In MP4 it is an edit list."""
    is_seamless = survey.header.container not in (*JUMPY, "mov")
    return is_seamless and survey.stretches[0][tracks.timed[0].index].starts_over
