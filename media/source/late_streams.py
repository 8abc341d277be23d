"""Streams that start after FFmpeg has stopped analysing a file, so that it lists them bare or not at all.

A longer analysis would hold all that it reads in memory. So each is read from its own first byte instead.
"""

from itertools import count
from pathlib import Path

from msgspec.structs import replace

from media.errors import ReadFailed
from media.ffmpeg.reading import READ_FAILED, Input, demux_command, run_checked
from media.source.packet_scan import JUMPY, STREAMED, Survey, Trace
from media.source.probe import Packet, Probe
from media.source.probing import probe_streams, read_packets, require_readable
from media.source.tracks import is_decodable, stream_specifiers

# Safely within `reading.ANALYSIS`.
ANALYSED_SECONDS, ANALYSED_BYTES = 15, 48 << 20
FLV_LEAD = 16  # tags. A decoder's configuration is a tag of its own, just before the first frame.


def late_streams(survey: Survey) -> dict[int, int]:
    """Each one's first byte, by its number."""
    if survey.length < ANALYSED_SECONDS and survey.header.format.size < ANALYSED_BYTES:
        return {}
    known = [at for at in sorted(survey.timed) if is_decodable(survey.streams[at])]
    bare = {at: own[0] for at in survey.timed if at not in known and (own := survey.traces(at))}
    late = {at: trace.first_byte for at, trace in bare.items() if _starts_late(survey, trace)}
    container = survey.header.container
    if known and (container in JUMPY or (container == "flv" and len(survey.timed) < 2)):
        # ffprobe passes over a stream that it has not listed, where FFmpeg logs it.
        stream = str(known[0])
        child = run_checked(demux_command(survey.source, stream), survey.source, [stream])
        late |= {at: survey.source.offset + position for at, position in child.log.new_streams.items()}
    return late


def described(survey: Survey, late: dict[int, int]) -> Probe:
    """The header, with these streams in it."""
    size = max(late.values()) - survey.source.offset + ANALYSED_BYTES
    found = probe_streams(survey.source, size)
    # Streams are numbered as they appear, and ffprobe also looks at an MPEG file's end for its length.
    by_id = {stream.id: stream for stream in found if stream.id}
    streams = {
        at: replace(by_id[stream.id], index=at) if at in late and stream.id in by_id else stream
        for at, stream in survey.streams.items()
        if at not in late or stream.id
    }
    taken = {stream.id for stream in streams.values()} - {""}
    others = [each for each in found if each.id not in taken and (each.id or each.index not in streams)]
    free = (at for at in range(len(streams) + len(found)) if at not in streams)
    streams |= {at: replace(stream, index=at) for at, stream in zip(free, others, strict=False)}
    return replace(survey.header, streams=tuple(streams[at] for at in sorted(streams)))


def add_late_streams(survey: Survey, late: dict[int, int]) -> None:
    """Note how to read each, and add the packets of those that the survey has passed over."""
    if survey.header.container not in STREAMED:
        return
    specifiers = stream_specifiers(survey.header, is_joined=False)
    for stream, first_byte in late.items():
        if stream in survey.timed:
            survey.late[stream] = _from(survey, first_byte)
            if not survey.traces(stream):
                _add_packets(survey, stream, specifiers[stream])


def _add_packets(survey: Survey, stream: int, specifier: str) -> None:
    """ffprobe may stop at a failed read, so they are counted a second time."""
    source, added, again = survey.late[stream], count(), count()

    def add(packet: Packet) -> None:
        survey.add_afterwards(replace(packet, stream_index=stream))
        next(added)

    read_packets(source, add, stream=specifier)
    require_readable(source)
    read_packets(source, lambda _: next(again), stream=specifier)
    if next(added) != next(again):
        raise ReadFailed(READ_FAILED)


def _starts_late(survey: Survey, trace: Trace) -> bool:
    """Otherwise it is bare because it cannot be decoded."""
    opening = survey.stretches[0].values()
    return (
        trace not in opening
        or trace.start - min(each.start for each in opening) > ANALYSED_SECONDS
        or (survey.header.container in STREAMED and trace.first_byte - survey.source.offset > ANALYSED_BYTES)
    )


def _from(survey: Survey, first_byte: int) -> Input:
    if survey.header.container != "flv":
        return survey.source.within((first_byte, survey.end_byte))
    header_end = min(trace.first_byte for trace in survey.stretches[0].values())
    start = _tags_back(survey.source.path, first_byte, header_end)
    return survey.source.within((survey.source.offset, header_end), (start, survey.end_byte))


def _tags_back(path: Path, position: int, earliest: int) -> int:
    """Each FLV tag is followed by its size."""
    with path.open("rb") as file:
        for _ in range(FLV_LEAD):
            file.seek(position - 4)
            if (previous := position - 4 - int.from_bytes(file.read(4))) < earliest:
                break
            position = previous
    return position
