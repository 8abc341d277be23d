"""Comparing a stream whose spans were made backwards with one that was made in order."""

from itertools import pairwise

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
    errors = (
        np.mean((one[start:end] - other[start:end]) ** 2) for start, end in pairwise(range(0, len(one), 4800))
    )
    return 10 * np.log10((max(errors) + 1e-12) / (np.mean(one**2) + 1e-6))
