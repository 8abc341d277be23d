from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from media.plan import SourceVideo
from media.plan.ladder import build_ladder

BOXES = (1440, 1080, 720, 480, 360, 240, 144)


def ladder(width, height, rate=30):
    return build_ladder(SourceVideo(0, width, height), BOXES, Fraction(rate))


@pytest.mark.parametrize(
    ("size", "top"),
    [
        ((3840, 2160), [("1440p", 2560, 1440), ("1080p", 1920, 1080)]),
        ((1080, 1920), [("1080p", 1080, 1920), ("720p", 720, 1280)]),
        ((1920, 800), [("1080p", 1920, 800), ("720p", 1280, 534)]),
        ((1768, 994), [("994p", 1768, 994), ("720p", 1280, 720)]),
        ((640, 480), [("480p", 640, 480), ("360p", 480, 360)]),
        ((854, 480), [("480p", 854, 480), ("360p", 640, 360)]),
        ((161, 121), [("120p", 160, 120)]),
    ],
)
def test_the_picture_is_fitted_into_each_box(size, top):
    assert [(rung.name, rung.width, rung.height) for rung in ladder(*size)[:2]] == top


def test_rungs_below_720p_halve_high_rates():
    assert [rung.step for rung in ladder(1920, 1080, 50)] == [1, 1, 2, 2, 2, 2]


@settings(derandomize=True, deadline=None)
@given(st.integers(2, 8192), st.integers(2, 8192))
def test_rungs_are_even_distinct_descending_and_never_enlarged(width, height):
    rungs = ladder(width, height)
    lines = [rung.lines for rung in rungs]
    assert lines == sorted(set(lines), reverse=True)
    for rung in rungs:
        assert rung.width % 2 == rung.height % 2 == 0
        assert 0 < rung.width <= width
        assert 0 < rung.height <= height
        assert abs(rung.width * height - rung.height * width) <= 2 * (width + height)
