from datetime import timedelta

import pytest

from models.discards import Discard
from models.fields import now
from models.library.catalog import find_videos
from models.queue import commands, lifecycle, trash
from models.queue.attempts import Stale
from models.queue.order import backlogs, head
from models.videos import Video


@pytest.fixture
def videos(database):
    return [Video.create(id=each, size=10, stream_size=1) for each in "abc"]


def test_the_queue_passes_over_the_trash_and_a_restored_video_has_its_old_turn(videos):
    attempt = lifecycle.claim(videos[0])
    assert trash.trash("a") and not trash.trash("a")
    with pytest.raises(Stale):
        lifecycle.advance(attempt)
    assert lifecycle.close(attempt) == "suspended"  # So its segments stay.
    commands.retry("a")
    assert not commands.process_next("a")
    assert head().id == "b"
    assert {each: backlog.videos for each, backlog in backlogs(Video.select()).items()} == {"b": 1, "c": 2}
    assert trash.restore("a") and not trash.restore("a")
    assert head().id == "a"


def test_it_keeps_a_video_for_30_days_and_says_how_much_it_holds(videos):
    for video_id, days in (("a", 30.01), ("b", 29.99)):
        Video.update(trashed_at=now() - timedelta(days=days)).where(Video.id == video_id).execute()
    assert trash.trash_totals() == (2, 22)
    assert [[video.id for video in find_videos(trashed=each)[0]] for each in (False, True)] == [
        ["c"],
        ["b", "a"],
    ]
    trash.expire_trash()
    assert [each.prefix for each in Discard.select()] == ["videos/a/"]
    trash.empty(now())
    assert ([video.id for video in Video.select()], trash.trash_totals()) == (["c"], (0, 0))
