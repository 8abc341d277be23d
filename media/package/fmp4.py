"""Writing fragmented MP4 (ISO/IEC 14496-12).

FFmpeg's muxer derives its timestamps and edit list from wherever a run happens to start. Here they come from
the plan alone, so segments from any number of runs join exactly, and no tag of the source's can get through.
"""

import struct
from collections.abc import Sequence

from msgspec import Struct

from media.package.boxes import (
    box,
    edit,
    information_headers,
    media_headers,
    movie_header,
    pack,
    track_header,
)
from media.plan import AAC_FRAME, AudioRendition, Plan, Rendition, Rung

SYNC, DEPENDENT = 0x02000000, 0x01010000  # sample flags
AAC_CONFIGURATIONS = {48000: b"\x11\x90", 44100: b"\x12\x10"}  # stereo AAC-LC
ROWS_START, ROW_SIZE = 88, 16  # In a segment: where the first sample is described, and in how many bytes.


class Sample(Struct, frozen=True, gc=False):
    data: bytes | memoryview
    duration: int
    delay: int = 0  # from decoding it to showing it
    keyframe: bool = True


def video_clock(plan: Plan) -> tuple[int, int]:
    """Ticks in a second, and in one frame of the timeline."""
    frames, seconds = plan.frame_rate
    return (frames, seconds) if frames >= 1000 else (frames * 1000, seconds * 1000)


def reorder_delay(plan: Plan, rung: Rung) -> int:
    """Ticks by which every frame is stamped late, so that none precedes its decoding. The edit undoes it."""
    return rung.reorder * rung.step * video_clock(plan)[1]


def track_clock(plan: Plan, rendition: Rendition) -> tuple[int, int]:
    """Ticks in a second, and before the timeline's start. Sound's first packet only primes its decoder."""
    if isinstance(rendition, Rung):
        return video_clock(plan)[0], reorder_delay(plan, rendition)
    return rendition.sample_rate, AAC_FRAME


def codecs(rendition: Rendition, configuration: bytes) -> str:
    return f"avc1.{configuration[1:4].hex()}" if isinstance(rendition, Rung) else "mp4a.40.2"


def init_segment(plan: Plan, rendition: Rendition, configuration: bytes) -> bytes:
    if isinstance(rendition, Rung):
        size, entry = (rendition.width, rendition.height), _avc_entry(plan, rendition, configuration)
    else:
        size, entry = (0, 0), _aac_entry(rendition, configuration)
    kind, (timescale, skipped) = rendition.kind, track_clock(plan, rendition)
    tables = box(
        b"stbl",
        box(b"stsd", pack("4xI", 1), entry),
        *(box(table, bytes(8)) for table in (b"stts", b"stsc", b"stco")),
        box(b"stsz", bytes(12)),
    )
    media = box(b"mdia", media_headers(kind, timescale), box(b"minf", information_headers(kind), tables))
    track = box(b"trak", track_header(kind, size), edit(skipped), media)
    defaults = box(b"mvex", box(b"trex", pack("4xII12x", 1, 1)))
    return box(b"ftyp", b"iso6\0\0\0\0iso6mp41") + box(b"moov", movie_header(1000), track, defaults)


def media_segment(number: int, start: int, samples: Sequence[Sample]) -> list[bytes | memoryview]:
    """A segment's bytes, in pieces. `start` is its first sample's decoding time."""
    rows = b"".join(
        pack("IIII", sample.duration, len(sample.data), SYNC if sample.keyframe else DEPENDENT, sample.delay)
        for sample in samples
    )

    def fragment(data_offset: int) -> bytes:
        track = box(
            b"traf",
            box(b"tfhd", pack("II", 0x020000, 1)),  # offsets count from the moof
            box(b"tfdt", pack("IQ", 1 << 24, start)),
            box(b"trun", pack("III", 0xF01, len(samples), data_offset), rows),  # with all four columns
        )
        return box(b"moof", box(b"mfhd", pack("4xI", number + 1)), track)

    data = [sample.data for sample in samples]
    return [fragment(len(fragment(0)) + 8), pack("I4s", 8 + sum(map(len, data)), b"mdat"), *data]


def is_as_planned(plan: Plan, rendition: Rendition, number: int, segment: bytes) -> bool:
    """Whether these bytes are whole, and hold that segment's samples at its time."""
    try:
        (start,) = struct.unpack_from(">Q", segment, segment.index(b"tfdt") + 8)
        count, offset = struct.unpack_from(">II", segment, segment.index(b"trun") + 8)
        (data_size,) = struct.unpack_from(">I", segment, offset - 8)
    except (ValueError, struct.error):
        return False
    first, end = plan.first_packet(rendition, number), plan.first_packet(rendition, number + 1)
    time = (
        plan.boundaries[number] * video_clock(plan)[1] if isinstance(rendition, Rung) else first * AAC_FRAME
    )
    return (start, count, offset - 8 + data_size) == (time, end - first, len(segment))


def first_frame(segment: bytes) -> Sample:
    """The keyframe that one of our own segments starts with."""
    offset, duration, size, _, delay = struct.unpack_from(">IIIII", segment, segment.index(b"trun") + 12)
    return Sample(segment[offset : offset + size], duration, delay)


def head_size(plan: Plan, rendition: Rendition, number: int) -> int:
    """The bytes of a segment that come before its samples."""
    count = plan.first_packet(rendition, number + 1) - plan.first_packet(rendition, number)
    return ROWS_START + ROW_SIZE * count + 8


def sample_columns(head: bytes) -> list[tuple[int, ...]]:
    """The samples' durations, sizes, flags and delays. Raises ValueError unless it is one of our heads."""
    count = max(0, len(head) - ROWS_START - 8) // ROW_SIZE
    if head[ROWS_START - 16 : ROWS_START] != pack("4sIII", b"trun", 0xF01, count, len(head)):
        raise ValueError("A segment does not hold the samples that were planned.")
    *rows, data_size = struct.unpack_from(f">{4 * count + 1}I", head, ROWS_START)
    columns = [tuple(rows[column::4]) for column in range(4)]
    if data_size != 8 + sum(columns[1]):
        raise ValueError("A segment's samples do not fill it.")
    return columns


def sample_description(init: bytes) -> bytes:
    """The `stsd` box of one of our own init segments, or a ValueError."""
    start = init.index(b"stsd") - 4
    if len(found := init[start : start + (size := int.from_bytes(init[start : start + 4]))]) != size:
        raise ValueError("An init segment is cut short.")
    return found


def _avc_entry(plan: Plan, rung: Rung, configuration: bytes) -> bytes:
    matrix = 6 if plan.video.colour.output_matrix == "bt601" else 1
    return box(
        b"avc1",
        pack("6xH16xHHII4xH32xHh", 1, rung.width, rung.height, 72 << 16, 72 << 16, 1, 24, -1),
        box(b"avcC", configuration),
        box(b"colr", pack("4sHHHx", b"nclx", 1, 1, matrix)),  # a copied stream may not say so itself
        box(b"pasp", pack("II", 1, 1)),
    )


def _aac_entry(track: AudioRendition, configuration: bytes) -> bytes:
    def descriptor(tag: int, body: bytes) -> bytes:
        return bytes([tag, len(body)]) + body

    decoder = descriptor(4, pack("BB11x", 0x40, 0x15) + descriptor(5, configuration))  # MPEG-4 audio
    stream = descriptor(3, pack("Hx", 1) + decoder + descriptor(6, b"\2"))
    return box(b"mp4a", pack("6xH8xHH4xI", 1, 2, 16, track.sample_rate << 16), box(b"esds", bytes(4), stream))
