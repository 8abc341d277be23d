"""Comparing a stream whose spans were made backwards with one that was made in order."""

import math

import numpy as np

from media.plan.spans import can_seek, groups
from tests.support.streams import Stream


def in_order_and_backwards(plan, source, folder):
    backwards = Stream(plan, folder / "backwards", [])
    for group in groups(plan):
        if can_seek(plan, group):
            for number in reversed(range(plan.segment_count)):
                backwards.make(source, group, number, number + 1)
    return Stream(plan, folder / "in order", []).finish(source), backwards.finish(source)


def sound_difference(in_order, backwards, name="audio0"):
    """In dB against the sound's own level, in the worst tenth of a second."""
    one, other = (
        np.frombuffer(stream.decode(name, "-af pan=mono|c0=c0 -f f32le"), np.float32).astype(float)
        for stream in (in_order, backwards)
    )
    assert len(one) == len(other)
    tenths = [slice(start, start + 4800) for start in range(0, len(one), 4800)]
    floor = np.mean(one**2) + 1e-6  # In a quiet stretch, it is against the whole.
    worst = max(np.mean((one[at] - other[at]) ** 2) / max(np.mean(one[at] ** 2), floor) for at in tenths)
    return 10 * math.log10(worst + 1e-12)
