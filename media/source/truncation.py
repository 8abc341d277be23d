"""Noticing that a file holds less than it should, without believing every header that overstates."""

from media.ffmpeg.inputs import DISCONTINUOUS
from media.plan.timeline import MAX_HOURS, as_clock
from media.source.joined_files import asf_properties
from media.source.packet_scan import PacketScan
from media.source.probe import ProbedStream, ratio
from media.source.tracks import Tracks

UNKNOWN_RIFF_SIZE = 0x7FFF0000  # or more, from a recorder that could not go back to fill it in


def truncation_warning(scan: PacketScan, tracks: Tracks, duration: float) -> str | None:
    """A warning, if less of one file will play than its owner expects."""
    kept = as_clock(duration)
    if _restarts(scan, tracks):
        return f"The file's clock starts over part way, and only {kept} of it was kept."
    if scan.stops_short:
        return f"The file is damaged, and only {kept} of it could be read."
    # A cut may fall inside a packet, or between two that an index or a fragment lists.
    phrases = ("partial file", "ended prematurely", "Packet corrupt")
    broken_off = scan.is_unfinished or any(phrase in scan.log for phrase in phrases)
    declared = _declared_duration(scan, tracks, duration, broken_off=broken_off)
    if declared - duration >= (0.1 if broken_off else 1) and declared <= MAX_HOURS * 3600:
        return f"The file is cut short: it should last {as_clock(declared)}, but only {kept} is there."
    # A fragmented MP4 has no length. Nor has a browser's WebM, but whole ones end inside a block too.
    if broken_off and scan.header.container == "mov":
        return f"The file is cut short: it breaks off after {kept}."
    if scan.header.container == "mov" and any(_lacks_packets(scan, each, duration) for each in tracks.audio):
        return "The end of the sound is damaged, and is silent."
    return None


def _lacks_packets(scan: PacketScan, stream: ProbedStream, duration: float) -> bool:
    """Some codecs' parsers swallow damage, so that no decoder gets to complain of what the index lists."""
    stated = stream.duration if stream.nb_frames and stream.duration else 0
    return any(each.end - each.start + 1 <= stated < duration + 0.5 for each in scan.stats_of(stream.index))


def _declared_duration(scan: PacketScan, tracks: Tracks, duration: float, *, broken_off: bool) -> float:
    """The length that the header gives, or 0 if it gives none to go by."""
    header = scan.header
    if header.container == "mov":  # the index outlives the data, and an intact file's lengths may be wild
        return max(stream.duration or 0 for stream in tracks.timed) if broken_off else 0
    # For these three, FFmpeg reports a length that fits the bytes present.
    if header.container == "avi" and tracks.video:
        return tracks.video.nb_frames * ratio(tracks.video.time_base)
    if header.container in ("asf", "wav"):
        with scan.source.path.open("rb") as file:
            file.seek(scan.source.offset)
            return _stated_length(file.read(1 << 20), header.format.size, header.format.duration or duration)
    if "Estimating duration" in scan.log or header.container in DISCONTINUOUS:
        return 0
    # The header's length may count from 0, and cover subtitles.
    return duration + (header.format.duration or 0) - max(stats.end for stats in scan.sections[0].values())


def _stated_length(start: bytes, size: int, duration: float) -> float:
    """Of a WAV or ASF file that has fewer bytes than it says."""
    if start.startswith(b"RIFF"):
        stated = int.from_bytes(start[4:8], "little")
        return duration * stated / size if stated < UNKNOWN_RIFF_SIZE else 0
    stated, length = asf_properties(start)
    return length if stated > size else 0


def _restarts(scan: PacketScan, tracks: Tracks) -> bool:
    """In a container that has no periods, and with no header to mark a join. In MP4 it is an edit list."""
    is_seamless = scan.header.container not in (*DISCONTINUOUS, "mov")
    return is_seamless and scan.sections[0][tracks.timed[0].index].restarts
