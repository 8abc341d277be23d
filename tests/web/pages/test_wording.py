from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models.fields import now
from web.pages.queries import start_seconds
from web.pages.wording import ago, clock, roughly, size


@pytest.mark.parametrize(
    ("word", "value", "text"),
    [
        (clock, 0.1, "0:01"),
        (clock, 59.6, "1:00"),
        (clock, 3725, "1:02:05"),
        (size, 0, "0 B"),
        (size, 22_718_509, "22.7 MB"),
        (size, 2 * 10**15, "2000.0 TB"),
        (roughly, 59.7, "1 min"),
        (roughly, 3590, "1 h 0 min"),
        (ago, now() - timedelta(hours=25), "1 day ago"),
        (ago, now() + timedelta(hours=1), "just now"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_wording(word, value, text):
    assert word(value) == text


@settings(derandomize=True)
@given(st.integers(1, 12 * 3600))
def test_a_start_time_may_be_written_three_ways(seconds):
    units = f"{seconds // 3600}h{seconds // 60 % 60}m{seconds % 60}s"
    assert start_seconds(str(seconds)) == start_seconds(clock(seconds)) == start_seconds(units) == seconds


@settings(derandomize=True)
@given(st.text("0123456789.:hms-einfa٣"))
def test_any_start_time_is_a_place(text):
    assert 0 <= start_seconds(text) < 10**8
