from contextlib import closing

import pytest

from storage.base import Missing, UploadCheckpoint
from storage.local import LocalStorage
from storage.local.upload_writer import LocalUploadWriter
from tests.support.stores import marked

KEY = "videos/a/original"


def test_one_who_waited_for_the_lock_does_not_replace_the_finished_file(tmp_path, monkeypatch):
    storage, lock = marked(LocalStorage, tmp_path), LocalUploadWriter._lock
    with closing(storage.open_upload(KEY, UploadCheckpoint(), 5)) as writer:
        writer.write([b"whole"])
        checkpoint = writer.flush()

    def overtaken(writer):
        monkeypatch.undo()
        storage.assemble(KEY, checkpoint)
        with pytest.raises(Missing):  # A third comes late, and leaves an empty file where the first was.
            storage.open_upload(KEY, checkpoint, 5)
        lock(writer)

    monkeypatch.setattr(LocalUploadWriter, "_lock", overtaken)
    storage.assemble(KEY, checkpoint)
    assert storage.path(KEY).read_bytes() == b"whole"
