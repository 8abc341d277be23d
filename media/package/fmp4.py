"""Writing fragmented MP4 (ISO/IEC 14496-12).

FFmpeg's muxer derives its timestamps and edit list from wherever a run happens to start. Here they come from
the plan alone, so segments from any number of runs join exactly, and no tag of the source's can get through.
"""

import struct
from collections.abc import Sequence

from msgspec import Struct

from media.plan import AAC_FRAME, AudioRendition, Plan, Rendition, Rung

IDENTITY = struct.pack(">9I", 1 << 16, 0, 0, 0, 1 << 16, 0, 0, 0, 1 << 30)
SYNC, DEPENDENT = 0x02000000, 0x01010000  # sample flags
AAC_CONFIGURATIONS = {48000: b"\x11\x90", 44100: b"\x12\x10"}  # stereo AAC-LC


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


def codecs(rendition: Rendition, configuration: bytes) -> str:
    return f"avc1.{configuration[1:4].hex()}" if isinstance(rendition, Rung) else "mp4a.40.2"


def init_segment(plan: Plan, rendition: Rendition, configuration: bytes) -> bytes:
    if isinstance(rendition, Rung):
        timescale, skipped = video_clock(plan)[0], reorder_delay(plan, rendition)
        handler, header = b"vide", _box(b"vmhd", _pack("I8x", 1))
        volume, size = 0, (rendition.width << 16, rendition.height << 16)
        entry = _avc_entry(plan, rendition, configuration)
    else:
        timescale, skipped = rendition.sample_rate, AAC_FRAME
        handler, header = b"soun", _box(b"smhd", bytes(8))
        volume, size = 256, (0, 0)
        entry = _aac_entry(rendition, configuration)
    tables = _box(
        b"stbl",
        _box(b"stsd", _pack("4xI", 1), entry),
        *(_box(kind, bytes(8)) for kind in (b"stts", b"stsc", b"stco")),
        _box(b"stsz", bytes(12)),
    )
    here = _box(b"dinf", _box(b"dref", _pack("4xI", 1), _box(b"url ", _pack("I", 1))))
    track = _box(
        b"trak",
        _box(b"tkhd", _pack("I8xI20xH2x", 3, 1, volume), IDENTITY, _pack("II", *size)),
        _box(b"edts", _box(b"elst", _pack("4xIIII", 1, 0, skipped, 1 << 16))),
        _box(
            b"mdia",
            _box(b"mdhd", _pack("12xI4xH2x", timescale, 0x55C4)),  # the language "und"
            _box(b"hdlr", _pack("8x4s13x", handler)),
            _box(b"minf", header, here, tables),
        ),
    )
    movie = _box(b"mvhd", _pack("12xI4xIH10x", 1000, 1 << 16, 256), IDENTITY, _pack("24xI", 2))
    defaults = _box(b"mvex", _box(b"trex", _pack("4xII12x", 1, 1)))
    return _box(b"ftyp", b"iso6\0\0\0\0iso6mp41") + _box(b"moov", movie, track, defaults)


def media_segment(number: int, start: int, samples: Sequence[Sample]) -> list[bytes | memoryview]:
    """A segment's bytes, in pieces. `start` is its first sample's decoding time."""
    rows = b"".join(
        _pack("IIII", sample.duration, len(sample.data), SYNC if sample.keyframe else DEPENDENT, sample.delay)
        for sample in samples
    )

    def fragment(data_offset: int) -> bytes:
        track = _box(
            b"traf",
            _box(b"tfhd", _pack("II", 0x020000, 1)),  # offsets count from the moof
            _box(b"tfdt", _pack("IQ", 1 << 24, start)),
            _box(b"trun", _pack("III", 0xF01, len(samples), data_offset), rows),  # with all four columns
        )
        return _box(b"moof", _box(b"mfhd", _pack("4xI", number + 1)), track)

    data = [sample.data for sample in samples]
    return [fragment(len(fragment(0)) + 8), _pack("I4s", 8 + sum(map(len, data)), b"mdat"), *data]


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


def _avc_entry(plan: Plan, rung: Rung, configuration: bytes) -> bytes:
    matrix = 6 if plan.video.colour.output_matrix == "bt601" else 1
    return _box(
        b"avc1",
        _pack("6xH16xHHII4xH32xHh", 1, rung.width, rung.height, 72 << 16, 72 << 16, 1, 24, -1),
        _box(b"avcC", configuration),
        _box(b"colr", _pack("4sHHHx", b"nclx", 1, 1, matrix)),  # a copied stream may not say so itself
        _box(b"pasp", _pack("II", 1, 1)),
    )


def _aac_entry(track: AudioRendition, configuration: bytes) -> bytes:
    def descriptor(tag: int, body: bytes) -> bytes:
        return bytes([tag, len(body)]) + body

    decoder = descriptor(4, _pack("BB11x", 0x40, 0x15) + descriptor(5, configuration))  # MPEG-4 audio
    stream = descriptor(3, _pack("Hx", 1) + decoder + descriptor(6, b"\2"))
    return _box(
        b"mp4a", _pack("6xH8xHH4xI", 1, 2, 16, track.sample_rate << 16), _box(b"esds", bytes(4), stream)
    )


def _box(kind: bytes, *contents: bytes) -> bytes:
    body = b"".join(contents)
    return _pack("I4s", 8 + len(body), kind) + body


def _pack(layout: str, *values: int | bytes) -> bytes:
    return struct.pack(f">{layout}", *values)
