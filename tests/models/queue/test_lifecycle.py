from datetime import timedelta

import peewee
import pytest

from models.discards import Discard
from models.fields import now
from models.library import edits
from models.library.captions import Caption
from models.library.media_access import media_access
from models.queue import commands, lifecycle
from models.queue.attempts import Attempt, Outcome, Stale
from models.sources import Source
from models.streams import Stream, discard_expired, still_missing
from models.videos import Status, Video, video_prefix

pytestmark = pytest.mark.usefixtures("database")


def start(video=None):
    """A claimed video's attempt and draft."""
    attempt = lifecycle.claim(video or Video.create())
    return attempt, Stream.create(video_id=attempt.video_id, fingerprint="f", plan="{}")


def video_of(attempt):
    return Video.get_by_id(attempt.video_id)


def discarded():
    return {discard.prefix for discard in Discard.select()}


def test_claiming_clears_the_old_error():
    attempt = lifecycle.claim(Video.create(processing_error="old"))
    assert (video_of(attempt).processing_status, video_of(attempt).processing_error) == ("preparing", None)


def test_a_video_that_left_the_queue_is_not_claimed():
    video = Video.create()
    commands.cancel(video.id)
    assert lifecycle.claim(video) is None


def test_the_database_admits_one_open_attempt():
    start()
    second = Video.create()
    with pytest.raises(peewee.IntegrityError):
        lifecycle.claim(second)
    assert Video.get_by_id(second.id).processing_status == "queued"


@pytest.mark.parametrize("stop", [commands.retry, commands.cancel, commands.delete])
@pytest.mark.parametrize(
    "write",
    [
        lambda attempt, _: lifecycle.advance(attempt),
        lambda attempt, _: lifecycle.warn(attempt, "late"),
        lambda attempt, _: lifecycle.fail(attempt, "late"),
        lambda attempt, _: lifecycle.suspend(attempt),
        lifecycle.complete,
    ],
)
def test_a_stale_attempt_changes_nothing(stop, write):
    attempt, draft = start()
    stop(attempt.video_id)
    before = [list(table.select().dicts()) for table in (Video, Attempt, Stream)]
    with pytest.raises(Stale):
        write(attempt, draft)
    assert [list(table.select().dicts()) for table in (Video, Attempt, Stream)] == before


def test_an_old_attempt_cannot_touch_its_videos_newer_one():
    old, _ = start()
    commands.retry(old.video_id)
    assert lifecycle.close(old) == Outcome.STOPPED
    new, draft = start(video_of(old))

    with pytest.raises(Stale):
        lifecycle.fail(old, "late")
    assert lifecycle.close(old) is None
    assert new.is_live()
    assert Stream.draft_of(new.video_id) == draft


def test_a_failure_never_overwrites_completed():
    attempt, draft = start()
    lifecycle.complete(attempt, draft)
    with pytest.raises(Stale):
        lifecycle.fail(attempt, "late")
    assert video_of(attempt).processing_status == "completed"


def test_a_completed_video_keeps_its_stream_until_the_next_is_final():
    first, old = start()
    lifecycle.complete(first, old)
    lifecycle.close(first)
    manifest_url = video_of(first).manifest_url
    commands.retry(first.video_id)

    second, new = start(video_of(first))
    assert (video_of(second).stream_id, discarded()) == (old.id, set())
    lifecycle.complete(second, new)
    assert (video_of(second).stream_id, video_of(second).manifest_url) == (new.id, manifest_url)


@pytest.mark.parametrize(("duration", "kept_for"), [(5, 3600), (9000, 9000)])
def test_a_superseded_stream_stays_for_its_length_and_at_least_an_hour(monkeypatch, duration, kept_for):
    first, old = start()
    lifecycle.complete(first, old, duration=duration)
    lifecycle.close(first)
    commands.retry(first.video_id)
    lifecycle.complete(*start(video_of(first)))

    for seconds, is_kept in ((kept_for - 60, True), (kept_for + 60, False)):
        later = now() + timedelta(seconds=seconds)
        for module in ("library.media_access", "streams"):
            monkeypatch.setattr(f"models.{module}.now", lambda later=later: later)
        assert media_access(first.video_id, old.id).is_served == is_kept
        discard_expired()
        assert discarded() == (set() if is_kept else {old.prefix})
        assert media_access(first.video_id, video_of(first).stream_id).is_served


@pytest.mark.parametrize("has_begun", [False, True])
def test_cancelling_a_second_encode_goes_back_to_the_first(has_begun):
    first, old = start()
    lifecycle.warn(first, "Cut short.")
    lifecycle.complete(first, old)
    lifecycle.close(first)
    before = Video.select().dicts().get()
    commands.retry(first.video_id)
    if has_begun:
        start(video_of(first))[0].update_video(warnings=["Of the second."])
    assert commands.cancel(first.video_id)
    assert Video.select().dicts().get() == before
    assert list(Stream.select()) == [old]


def test_captions_that_were_removed_do_not_come_back_from_the_file():
    video = Video.create()
    for language in ("en", "de"):
        edits.offer_caption(Source(id="s", video_id=video.id), language, "Embedded", "WEBVTT")
    assert edits.remove_caption(video.id, "en") and not edits.remove_caption(video.id, "fr")
    for language in ("en", "de", "fr"):
        edits.offer_caption(Source(id="s", video_id=video.id), language, "Again", "WEBVTT")
    assert {row.language: row.label for row in Caption.select()} == {"de": "Embedded", "fr": "Again"}
    edits.set_caption(video.id, "en", "Uploaded", "WEBVTT")
    assert Caption.get(language="en").label == "Uploaded"


@pytest.mark.parametrize(
    ("end", "is_kept"),
    [
        (lifecycle.suspend, True),
        (lambda attempt: lifecycle.fail(attempt, "killed", Outcome.LOST), True),
        (lambda attempt: lifecycle.fail(attempt, "broken"), False),
        (lambda attempt: commands.retry(attempt.video_id), False),
        (lambda attempt: commands.cancel(attempt.video_id), False),
        (lambda attempt: Video.delete().execute(), False),
    ],
)
def test_only_a_suspended_or_lost_attempt_leaves_its_draft(end, is_kept):
    attempt, draft = start()
    end(attempt)
    lifecycle.close(attempt)
    assert Stream.draft_of(attempt.video_id) == (draft if is_kept else None)
    assert discarded() == (set() if is_kept else {draft.prefix})


def test_deleting_discards_everything_and_leaves_no_row():
    attempt, _ = start()
    assert commands.delete(attempt.video_id)
    lifecycle.close(attempt)
    assert discarded() == {video_prefix(attempt.video_id)}
    assert [table.select().count() for table in (Video, Attempt, Stream)] == [0, 0, 0]


def test_only_videos_in_progress_are_failed_as_abandoned():
    videos = {status: Video.create(processing_status=status).id for status in Status}
    untouched = {videos[status] for status in ("queued", "completed", "failed")}
    assert set(lifecycle.fail_abandoned("gone")) == set(videos.values()) - untouched


def test_the_checkpoint_has_holes_and_loses_a_dropped_rendition():
    _, draft = start()
    stored = [*(("720p", number) for number in range(1500)), ("144p", 0), ("144p", 7)]
    segment = {"duration": 6, "size": 1, "codecs": "avc1"}
    draft.add_segments([{"rendition": name, "number": number, **segment} for name, number in stored])
    assert sorted(draft.stored()) == sorted(stored)
    places = [(draft.id, "144p", 7), (draft.id, "144p", 3), (draft.id, "720p", 3), ("gone", "144p", 3)]
    assert still_missing(places) == {places[1]}
    draft.revise("{}", dropped=["720p"])
    assert (sorted(draft.stored()), discarded()) == (stored[-2:], {draft.prefix + "720p/"})
