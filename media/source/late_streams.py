"""Streams that start after FFmpeg has stopped analysing a file, so that it lists them bare or not at all.

A longer analysis would hold all that it reads in memory. So each is read from its own first byte instead.
"""

from functools import partial
from pathlib import Path

from msgspec.structs import replace

from media.ffmpeg.inputs import DISCONTINUOUS, STREAMED, Input
from media.ffmpeg.read_check import demux_command, run_checked
from media.source.ffprobe import confirmed, probe_streams, read_packets
from media.source.packet_scan import PacketScan, PacketStats
from media.source.probe import Probe
from media.source.tracks import is_decodable, stream_specifiers

# Safely within `inputs.ANALYSIS`.
ANALYSED_SECONDS, ANALYSED_BYTES = 15, 48 << 20
FLV_LEAD = 16  # tags. A decoder's configuration is a tag of its own, just before the first frame.


def late_streams(scan: PacketScan) -> dict[int, int]:
    """Each one's first byte, by its number."""
    if scan.length < ANALYSED_SECONDS and scan.header.format.size < ANALYSED_BYTES:
        return {}
    known = [at for at in sorted(scan.timed) if is_decodable(scan.streams[at])]
    bare = {at: own[0] for at in scan.timed if at not in known and (own := scan.stats_of(at))}
    late = {at: stats.first_byte for at, stats in bare.items() if _starts_late(scan, stats)}
    container = scan.header.container
    if known and (container in DISCONTINUOUS or (container == "flv" and len(scan.timed) < 2)):
        # ffprobe passes over a stream that it has not listed, where FFmpeg logs it.
        stream = str(known[0])
        child = run_checked(demux_command(scan.source, stream), scan.source, [stream])
        late |= {at: scan.source.offset + position for at, position in child.log.new_streams.items()}
    return late


def header_with(scan: PacketScan, late: dict[int, int]) -> Probe:
    """The header, with these late streams in it."""
    size = max(late.values()) - scan.source.offset + ANALYSED_BYTES
    found = probe_streams(scan.source, size)
    # Streams are numbered as they appear, and ffprobe also looks at an MPEG file's end for its length.
    by_id = {stream.id: stream for stream in found if stream.id}
    streams = {
        at: replace(by_id[stream.id], index=at) if at in late and stream.id in by_id else stream
        for at, stream in scan.streams.items()
        if at not in late or stream.id
    }
    taken = {stream.id for stream in streams.values()} - {""}
    others = [each for each in found if each.id not in taken and (each.id or each.index not in streams)]
    free = (at for at in range(len(streams) + len(found)) if at not in streams)
    streams |= {at: replace(stream, index=at) for at, stream in zip(free, others, strict=False)}
    return replace(scan.header, streams=tuple(streams[at] for at in sorted(streams)))


def add_late_streams(scan: PacketScan, late: dict[int, int]) -> None:
    """Note how to read each, and add the packets of those that the scan has passed over."""
    if scan.header.container not in STREAMED:
        return
    specifiers = stream_specifiers(scan.header, is_joined=False)
    for stream, first_byte in late.items():
        if stream in scan.timed:
            scan.late[stream] = _from(scan, first_byte)
            if not scan.stats_of(stream):
                confirmed(scan.late[stream], partial(_read_alone, scan, stream, specifiers[stream]))


def _read_alone(scan: PacketScan, stream: int, specifier: str) -> int:
    """Put its packets in place of any that were read before, and say how many they are."""
    scan.forget(stream)
    read_packets(scan.late[stream], partial(scan.add_afterwards, stream), stream=specifier)
    return scan.packet_counts[stream]


def _starts_late(scan: PacketScan, stats: PacketStats) -> bool:
    """Otherwise it is bare because it cannot be decoded."""
    opening = scan.sections[0].values()
    return (
        stats not in opening
        or stats.start - min(each.start for each in opening) > ANALYSED_SECONDS
        or (scan.header.container in STREAMED and stats.first_byte - scan.source.offset > ANALYSED_BYTES)
    )


def _from(scan: PacketScan, first_byte: int) -> Input:
    if scan.header.container != "flv":
        return scan.source.within((first_byte, scan.end_byte))
    header_end = min(stats.first_byte for stats in scan.sections[0].values())
    start = _tags_back(scan.source.path, first_byte, header_end)
    return scan.source.within((scan.source.offset, header_end), (start, scan.end_byte))


def _tags_back(path: Path, position: int, earliest: int) -> int:
    """Each FLV tag is followed by its size."""
    with path.open("rb") as file:
        for _ in range(FLV_LEAD):
            file.seek(position - 4)
            if (previous := position - 4 - int.from_bytes(file.read(4))) < earliest:
                break
            position = previous
    return position
