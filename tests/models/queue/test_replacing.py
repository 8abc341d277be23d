"""A video's sources, through every order of replacing, failing, cancelling, putting back and dropping."""

from contextlib import suppress
from datetime import timedelta
from random import Random

import pytest

from models.discards import Discard
from models.fields import now
from models.library import edits
from models.library.captions import Caption
from models.library.catalog import matching, stored_totals
from models.library.media_access import media_access
from models.queue import commands, lifecycle, replacing
from models.queue.attempts import Attempt, Stale
from models.queue.order import backlogs, head
from models.sources import Source
from models.streams import Stream
from models.uploads import Upload
from models.videos import Video

pytestmark = pytest.mark.usefixtures("database")


def upload(replaces=None, size=10, **details):
    arrived = Upload.create(length=size, received=size, expires_at=now(), replaces=replaces)
    arrived.finish(details)
    return arrived


def start():
    attempt = lifecycle.claim(head())
    source = Source.to_encode(attempt.video_id)
    return attempt, Stream.create(video_id=source.video_id, source_id=source.id, fingerprint="", plan="{}")


def encode():
    attempt, draft = start()
    lifecycle.complete(attempt, draft)
    lifecycle.close(attempt)
    return draft


def published(**details):
    first = upload(**details)
    return first, encode()


def video():
    return Video.get()


def discarded():
    return {discard.prefix for discard in Discard.select()}


def test_a_replacement_waits_by_its_arrival_and_a_retry_by_the_videos_age():
    old, _ = published()
    earlier, _, later = upload(), upload(old.id), upload()
    places = {video_id: backlog.videos for video_id, backlog in backlogs(Video.select()).items()}
    assert places == {earlier.id: 1, old.id: 2, later.id: 3}
    assert [encode().video_id, encode().video_id] == [earlier.id, old.id]
    commands.retry(old.id)
    assert head().id == old.id


def test_the_swap_closes_every_earlier_stream_and_takes_only_the_files_own_captions():
    first, superseded = published(title="Talk", filename="v1.mp4", visibility="private")
    commands.retry(first.id)
    old = encode()
    for language in ("de", "fr"):
        edits.offer_caption(Source.get(), language, language, "embedded")
    edits.set_caption(first.id, "fr", "fr", "corrected")
    second = upload(first.id, size=25, title="Other", filename="v2.mp4", visibility="public")
    assert (video().filename, video().stream_id, discarded()) == ("v1.mp4", old.id, set())

    new = encode()
    assert (video().title, video().visibility) == ("Talk", "private")
    assert (video().filename, video().size, video().stream_id) == ("v2.mp4", 25, new.id)
    assert (video().source_id, video().previous_source_id) == (second.id, first.id)
    assert discarded() == {superseded.prefix, old.prefix}
    assert not media_access(first.id, old.id).is_served
    assert [caption.vtt for caption in Caption.select()] == ["corrected"]
    assert stored_totals()[:3] == (1, 35, 10)


def test_a_later_replacement_stops_one_that_runs_and_takes_nothing_of_its_draft():
    first, _ = published()
    second = upload(first.id)
    attempt, draft = start()
    third = upload(first.id)
    with pytest.raises(Stale):
        lifecycle.complete(attempt, draft)
    assert (video().next_source_id, discarded()) == (third.id, {second.key, draft.prefix})
    assert Upload.take(second.id) is None  # So a client that remembers it sends the file again.


def test_a_failed_replacement_is_kept_for_a_retry_until_it_is_deleted():
    first, stream = published()
    second = upload(first.id, filename="v2.mp4")
    attempt, _ = start()
    lifecycle.fail(attempt, "It is not a video.")
    lifecycle.close(attempt)
    assert (video().stream_id, Source.to_encode(first.id).id) == (stream.id, second.id)
    assert not commands.cancel(first.id)
    assert not commands.delete_source(first.id, first.id)

    assert commands.delete_source(first.id, second.id)
    assert (video().processing_status, video().processing_error) == ("completed", None)
    assert video().notice == "The replacement with “v2.mp4” was cancelled."
    assert second.key in discarded()
    assert Source.to_encode(first.id).id == first.id


@pytest.mark.parametrize("has_failed", [False, True])
def test_cancelling_does_not_lose_a_source_that_was_being_put_back(has_failed):
    first, _ = published()
    second = upload(first.id)
    encode()
    assert not replacing.put_back(first.id, second.id)
    assert replacing.put_back(first.id, first.id)
    attempt, _ = start()
    assert replacing.put_back(first.id, first.id) and attempt.is_live()  # A second click.
    if has_failed:
        lifecycle.fail(attempt, "No.")
    assert commands.cancel(first.id)
    assert (video().processing_status, video().next_source_id) == ("completed", None)
    assert (video().previous_source_id, first.key in discarded()) == (first.id, False)


@pytest.mark.parametrize("is_put_back", [False, True])
def test_the_previous_source_goes_after_thirty_days(monkeypatch, is_put_back):
    first, _ = published()
    upload(first.id)
    encode()
    if is_put_back:
        replacing.put_back(first.id, first.id)
    for days, previous in ((29.9, first.id), (30.1, None)):
        monkeypatch.setattr(replacing, "now", lambda days=days: now() + timedelta(days=days))
        replacing.expire_previous()
        assert video().previous_source_id == previous
    assert (first.key in discarded()) != is_put_back


def test_a_video_is_found_by_the_import_key_of_any_of_its_files():
    first, _ = published(import_key="one")
    upload(first.id, import_key="two")
    assert [matching(import_key=key).count() for key in ("one", "two", "three")] == [1, 1, 0]


def test_a_file_that_arrives_for_a_deleted_video_is_discarded():
    first, _ = published()
    half, whole = (Upload.create(length=2, received=n, expires_at=now(), replaces=first.id) for n in (1, 2))
    commands.delete(first.id)
    Discard.delete().execute()  # As the sweep does.
    assert not half.record(60, received=2)
    whole.finish({})
    assert (whole.state, discarded()) == ("terminated", {whole.key})
    assert not (Video.select().exists() or Source.select().exists())


@pytest.mark.parametrize("seed", range(3))
def test_in_any_order_each_file_is_kept_or_discarded_and_the_stream_is_of_the_current_source(database, seed):
    random = Random(seed)
    first, _ = published()
    keys, running = {first.key}, []

    def work():
        if running:
            attempt, draft = running.pop()
            with suppress(Stale):
                ending = random.choice([lifecycle.complete, lifecycle.complete, lifecycle.fail])
                ending(attempt, draft if ending is lifecycle.complete else "No.")
            lifecycle.close(attempt)
        elif head():
            running.append(start())

    actions = [
        *[work] * 5,
        *[lambda: keys.add(upload(first.id).key)] * 2,
        lambda: commands.cancel(first.id),
        lambda: replacing.put_back(first.id, random.choice(list(Source.select())).id),
        lambda: commands.delete_source(first.id, random.choice(list(Source.select())).id),
        lambda: database.execute_sql("UPDATE videos SET processing_status = 'queued'"),
    ]
    for _ in range(80):
        random.choice(actions)()
        row, kept = video(), {source.id: source.key for source in Source.select()}
        assert kept.keys() == {row.source_id, row.next_source_id, row.previous_source_id} - {None}
        assert set(kept.values()) == keys - discarded()
        assert Stream.get_by_id(row.stream_id).source_id == row.source_id
    assert Attempt.select().where(Attempt.outcome == "completed").count() > 1
