"""Keeping sound in step with its timestamps."""

from itertools import islice
from types import SimpleNamespace

import pytest

from media.encode.segmenter import DRIFT_PACKETS, SILENCE, _gapless
from media.plan import AudioRendition, StreamExtent


def placed(slots):
    """Which packet fills each slot, given where each one's timestamp puts it."""
    packets = [SimpleNamespace(time=(slot - 1) * 1024 / 48000, data=n) for n, slot in enumerate(slots)]
    steady = _gapless(AudioRendition("audio0", 0, "Audio", None, 48000), 0, StreamExtent(0), packets)
    return [None if data is SILENCE else data for data in islice(steady, round(max(slots)) + 1)]


@pytest.mark.parametrize("count", [1, DRIFT_PACKETS - 1, DRIFT_PACKETS, DRIFT_PACKETS + 1, 90])
def test_every_packet_of_steady_sound_is_kept(count):
    assert placed(range(count)) == list(range(count))


def test_jitter_neither_drops_nor_adds_a_packet():
    assert placed([n + (0, 1.2, 0, -1.2)[n % 4] for n in range(29)]) == list(range(29))


def test_a_gap_is_filled_where_it_lies():
    assert placed([*range(10), *range(13, 23)]) == [*range(10), None, None, None, *range(10, 20)]


def test_an_overlap_is_dropped():
    assert placed([*range(10), *range(8, 20)]) == [*range(10), *range(12, 22)]
