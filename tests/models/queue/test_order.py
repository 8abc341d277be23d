from datetime import UTC, datetime, timedelta

import peewee
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from models.queue import commands, lifecycle
from models.queue.order import Backlog, backlogs, head
from models.queue.state import QueueState, release_lease, take_lease
from models.videos import Video
from tests.support.waiting import wait_for

pytestmark = pytest.mark.usefixtures("database")

NOON = datetime(2026, 1, 1, 12, tzinfo=UTC)


def aged(minutes, **columns):
    return Video.create(created_at=NOON - timedelta(minutes=minutes), **columns)


def test_the_oldest_waiting_video_is_the_head():
    aged(1)
    oldest = aged(2)
    aged(3, processing_status="completed")
    assert head() == oldest


def test_the_last_video_asked_for_goes_next_and_keeps_its_date():
    _, second, third = aged(3), aged(2), aged(1)
    commands.process_next(second.id)
    commands.process_next(third.id)
    assert (head(), head().created_at) == (third, third.created_at)


def test_a_suspended_video_goes_before_older_ones():
    running = aged(1)
    attempt = lifecycle.claim(running)
    commands.process_next(aged(9).id)
    lifecycle.suspend(attempt)
    assert head() == running


@pytest.mark.parametrize("typed", ["2000-01-01", "2000-01-01 10:00:00", "2000-01-01T10:00:00Z"])
def test_plain_sql_needs_only_the_public_columns(database, typed):
    aged(1)
    database.execute_sql(
        f"INSERT INTO videos (id, created_at) VALUES ('typed', '{typed}'), ('b', '2030-01-01')"
    )
    assert (head().id, head().created_at.tzinfo, head().warnings) == ("typed", UTC, [])
    assert {key: value.videos for key, value in backlogs(Video.select()).items()}["typed"] == 1


@pytest.mark.parametrize(
    "edit", ["created_at = 'soon'", "created_at = '2026-02-30'", "created_at = 17", "warnings = ''"]
)
def test_an_edit_that_would_leave_a_row_unreadable_is_refused(database, edit):
    aged(1)
    with pytest.raises(peewee.DatabaseError):
        database.execute_sql(f"UPDATE videos SET {edit}")


@settings(max_examples=20, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.tuples(st.integers(-1, 0), st.integers(0, 2), st.none() | st.integers(1, 9), st.booleans()))
)
def test_backlogs_agree_with_walking_the_queue(rows):
    Video.delete().execute()
    videos = {aged(age, queue_rank=rank, work=work, size=100): is_asked for rank, age, work, is_asked in rows}
    found = backlogs(video for video, is_asked in videos.items() if is_asked)

    expected, total = {}, Backlog()
    while video := head():
        unestimated = total.unestimated_bytes + (0 if video.work else 100)
        total = Backlog(total.videos + 1, total.work + (video.work or 0), unestimated)
        expected |= {video.id: total} if videos[video] else {}
        video.delete_instance()
    assert found == expected


def test_one_worker_holds_the_lease_until_it_lets_go_or_runs_out():
    assert not QueueState.read().worker_is_alive
    assert take_lease("first", 60)
    assert QueueState.read().worker_is_alive
    release_lease("second")
    assert not take_lease("second", 60)

    assert take_lease("first", 0.2)
    wait_for(lambda: take_lease("second", 60))
    assert not take_lease("first", 60)
    release_lease("second")
    assert take_lease("first", 60)
