import errno
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from storage.base import Missing, StorageError, Unmarked, UploadCheckpoint
from storage.local import LocalStorage, upload_writer
from tests.support.stores import marked


@pytest.fixture
def storage(tmp_path):
    return marked(LocalStorage, tmp_path / "storage")


@pytest.mark.parametrize("key", ["../onereel.db", "videos/../../onereel.db", "/onereel.db", "videos/\0"])
def test_no_key_leads_out_of_the_folder(storage, tmp_path, key):
    (tmp_path / "onereel.db").touch()
    storage.check()
    for call in (storage.path, storage.read, storage.delete):
        with pytest.raises(Missing):
            call(key)


def test_a_folder_that_cannot_be_written_is_reported_and_the_file_stays(storage, tmp_path):
    (storage.root / "videos").touch()
    (file := tmp_path / "segment").touch()
    with pytest.raises(StorageError, match="Could not write to the data folder"):
        storage.put({"videos/a/1": file})
    assert file.exists()


def test_a_folder_that_has_gone_is_never_made_again(storage):
    shutil.rmtree(storage.root)
    for call in (storage.check, lambda: storage.open_upload("videos/a/original", UploadCheckpoint(), 9)):
        with pytest.raises(Unmarked):
            call()
    assert not storage.root.exists()


def test_storage_may_be_on_another_volume(storage, tmp_path, monkeypatch):
    replace = Path.replace

    def within_one_volume(source, target):
        if not source.is_relative_to(storage.root):
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", within_one_volume)
    (file := tmp_path / "segment").write_text("frames")
    storage.put({"videos/a/1": file})
    assert dict(storage.sizes("")) == {"videos/a/1": 6}
    assert not file.exists()


def test_what_a_killed_writer_leaves_goes_with_its_video(storage):
    script = (
        "import os, pathlib, sys, types; from storage.local import LocalStorage; "
        "source = types.SimpleNamespace(read=os._exit); "
        "LocalStorage(pathlib.Path(sys.argv[1]), lambda: 'test').write('videos/a/1', source, 9)"
    )
    assert subprocess.run([sys.executable, "-c", script, storage.root]).returncode == 9
    (leftover,) = dict(storage.sizes(""))
    assert leftover != "videos/a/1"
    storage.delete("videos/a/")
    assert not list(storage.sizes(""))


def test_two_writers_never_have_one_file(storage, monkeypatch):
    monkeypatch.setattr(upload_writer, "LOCK_TIMEOUT", 0.1)
    with (
        closing(storage.open_upload("a", UploadCheckpoint(), 9)),
        pytest.raises(StorageError, match="still writing"),
    ):
        storage.open_upload("a", UploadCheckpoint(), 9)


def test_boto3_is_not_imported_without_a_bucket():
    script = (
        "import sys, config, storage; storage.open_storage(config.Settings(), str); "
        "print('boto3' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
