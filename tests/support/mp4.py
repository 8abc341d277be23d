"""Reading an ordinary MP4 by the standard alone, and refusing whatever in it does not add up."""

import struct
from itertools import accumulate
from types import SimpleNamespace

CONTAINERS = {"moov", "trak", "edts", "mdia", "minf", "dinf", "stbl"}


def boxes(data, start=0, end=None):
    """Each one's kind, and where its contents start and end. `data` need not hold those of `mdat`."""
    end = len(data) if end is None else end
    while start < end:
        size, kind = struct.unpack_from(">I4s", data, start)
        header = 16 if size == 1 else 8
        size = struct.unpack_from(">Q", data, start + 8)[0] if size == 1 else size
        assert header <= size <= end - start
        yield kind.decode(), start + header, start + size
        start += size


def leaves(data, start, end):
    found = {}
    for kind, *place in boxes(data, start, end):
        inner = leaves(data, *place) if kind in CONTAINERS else {kind: data[slice(*place)]}
        assert not inner.keys() & found.keys()
        found |= inner
    return found


def read_mp4(data, size=None):
    top = list(boxes(data, 0, size))
    assert [kind for kind, *_ in top] == ["ftyp", "moov", "mdat"]
    (kind, start, _), *traks = boxes(data, *top[1][1:])
    assert [kind, *{kind for kind, *_ in traks}] == ["mvhd", "trak"]
    timescale, duration = struct.unpack_from(">20xIQ" if data[start] else ">12xII", data, start)
    tracks = [_track(leaves(data, *place)) for _, *place in traks]

    position = top[2][1]
    for offset, length in sorted((each.offset, each.size) for track in tracks for each in track.samples):
        assert offset == position
        position += length
    assert position == top[2][2]
    return SimpleNamespace(timescale=timescale, duration=duration, tracks=tracks)


def _track(found):
    def table(kind, layout, skip=4):
        rows = list(struct.iter_unpack(f">{layout}", found[kind][skip + 4 :]))
        assert len(rows) == int.from_bytes(found[kind][skip : skip + 4])
        return rows if len(layout) > 1 else [value for (value,) in rows]

    def runs(kind):
        return [value for count, value in table(kind, "II") for _ in range(count)]

    sizes, durations = table("stsz", "I", skip=8), runs("stts")
    delays = runs("ctts") if "ctts" in found else [0] * len(sizes)
    keyframes = table("stss", "I") if "stss" in found else range(1, len(sizes) + 1)
    chunks = table("co64", "Q") if "co64" in found else table("stco", "I")
    counts, offsets, count = {first: count for first, count, _ in table("stsc", "III")}, [], 0
    for number, offset in enumerate(chunks, 1):
        count = counts.pop(number, count)
        assert count
        offsets += accumulate(sizes[len(offsets) : len(offsets) + count - 1], initial=offset)
    assert not counts
    samples = [
        SimpleNamespace(offset=offset, size=size, duration=duration, delay=delay, keyframe=n in keyframes)
        for n, (offset, size, duration, delay) in enumerate(
            zip(offsets, sizes, durations, delays, strict=True), 1
        )
    ]
    header, media = found["tkhd"], found["mdhd"]
    flags, number, duration, group = struct.unpack_from(
        ">2xH16xI4xQ10xH" if header[0] else ">2xH8xI4xI10xH", header
    )
    timescale, total, letters = struct.unpack_from(">20xIQH" if media[0] else ">12xIIH", media)
    [(shown, skipped, rate)] = table("elst", "QqI" if found["elst"][0] else "IiI")
    assert (total, shown, rate) == (sum(durations), duration, 1 << 16)
    return SimpleNamespace(
        samples=samples,
        boxes=set(found),
        number=number,
        is_enabled=bool(flags & 1),
        group=group,
        timescale=timescale,
        duration=duration,
        skipped=skipped,
        language="".join(chr(0x60 + (letters >> shift & 31)) for shift in (10, 5, 0)),
    )
