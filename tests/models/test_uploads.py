from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from models import uploads
from models.fields import now
from models.queue import commands
from models.uploads import Upload
from models.videos import Video

pytestmark = pytest.mark.usefixtures("database")


def make(length=10, received=0, lifetime=60):
    return Upload.create(length=length, received=received, expires_at=now() + timedelta(seconds=lifetime))


def test_only_the_newest_holder_records_progress():
    older = make()
    newer = Upload.take(older.id)
    assert not older.record(60, received=5)
    assert newer.record(60, received=3)
    assert (older.is_held(), newer.is_held(), Upload.get().received) == (False, True, 3)


def test_of_many_that_finish_at_once_one_makes_the_video(database):
    upload_id = make(received=10).id

    def finish(_):
        with database.connection_context():
            return Upload.get_by_id(upload_id).finish({"title": "Once"})

    with ThreadPoolExecutor(6) as threads:
        assert sum(threads.map(finish, range(6))) == 1
    assert [(v.id, v.size, v.processing_status) for v in Video.select()] == [(upload_id, 10, "queued")]


def test_a_visibility_that_races_the_last_byte_is_never_lost(database):
    def connected(work, *arguments):
        with database.connection_context():
            return work(*arguments)

    with ThreadPoolExecutor(2) as threads:
        for upload in [make(received=10) for _ in range(10)]:
            finish = threads.submit(connected, upload.finish, {"visibility": "public"})
            change = threads.submit(connected, uploads.set_visibility, upload.id, "private")
            assert finish.result() and change.result()
    assert [video.visibility for video in Video.select()] == ["private"] * 10


def test_a_late_finish_does_not_bring_back_a_deleted_video():
    upload = make(received=10)
    late = Upload.get()
    upload.finish({})
    commands.delete(upload.id)
    assert not late.finish({})
    assert not Video.select().exists()
    assert Upload.take(upload.id) is None


def test_a_finished_upload_outlasts_its_row():
    upload = make(received=10, lifetime=-1)
    upload.finish({})
    for expired in uploads.expire():
        expired.delete_instance()
    assert not Upload.select().exists()
    assert Upload.take(upload.id).is_complete


def test_an_upload_with_all_its_bytes_neither_expires_nor_terminates():
    whole, partial, deferred = make(received=10, lifetime=-1), make(lifetime=-1), make(None, lifetime=-1)
    make()
    assert Upload.take(partial.id) is None
    assert {upload.id for upload in uploads.expire()} == {partial.id, deferred.id}
    assert not partial.record(60, received=1)
    assert not whole.terminate()
    assert uploads.unfinished() == [whole]
