from datetime import date, timedelta

import pytest

from web.statistics.charts import plays_chart, retention_chart, watch_time
from web.statistics.summary import DayStatistics


@pytest.mark.parametrize(
    ("length", "unit", "first"),
    [
        (1, "day", "1 Jan 2027"),
        (90, "day", "1 Jan 2027"),
        (365, "week", "1 Jan – 3 Jan 2027"),
        (999, "month", "1 Jan – 31 Jan 2027"),
    ],
)
def test_bars_hold_every_play_and_fit_under_a_round_number(length, unit, first):
    days = [DayStatistics(date(2027, 1, 1) + timedelta(number), number, 0) for number in range(length)]
    chart = plays_chart(days)
    assert (chart.unit, chart.points[0].name) == (unit, first)
    assert sum(int(point.values[0].replace(",", "")) for point in chart.points) == sum(range(length))
    assert all(0 <= point.y <= 100 for point in chart.points)
    assert 2 <= len(chart.y_labels) <= 5 and 1 <= len(chart.x_labels) <= 5


def test_a_curve_is_labelled_in_time_for_one_video_and_in_percent_for_several():
    assert [label.text for label in retention_chart([1] * 100, 7200).x_labels[::2]] == [
        "0:00",
        "1:00:00",
        "2:00:00",
    ]
    assert retention_chart([0.5] * 100, None).points[25] == (50, "At 25%", ("50%",))


def test_watch_time_is_as_exact_as_is_useful():
    texts = ["0 s", "1 min", "3 min 20 s", "1 h", "1 h 1 min", "1,000 h"]
    assert [watch_time(seconds) for seconds in (0, 59.6, 200, 3600, 3690, 3_600_100)] == texts
