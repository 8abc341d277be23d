import shutil
from types import SimpleNamespace

import pytest

from config import Settings
from runtime import disk

GB = 10**9


@pytest.fixture
def disks(monkeypatch, tmp_path):
    """Free bytes by folder, on disks of 25 GB."""
    free = {}
    monkeypatch.setattr(
        shutil, "disk_usage", lambda folder: SimpleNamespace(free=free[folder], total=25 * GB)
    )
    return free


@pytest.mark.parametrize(
    ("free", "is_held", "fits"), [(24, False, True), (19, False, False), (2, True, False)]
)
def test_an_original_too_large_for_a_roomy_disk_does_not_hold_the_queue(disks, tmp_path, free, is_held, fits):
    settings, disks[tmp_path] = Settings(data_dir=tmp_path, s3_bucket="videos"), free * GB
    assert bool(disk.shortage(settings, 20 * GB)) == is_held
    assert (disk.bytes_lacking(settings, 20 * GB) == 0) == fits


def test_a_data_folder_that_went_with_its_volume_is_left_for_storage_to_report(disks, tmp_path):
    disks[tmp_path] = 20 * GB
    assert disk.shortage(Settings(data_dir=tmp_path / "gone"), 0) is None


def test_a_full_storage_volume_holds_the_queue(disks, tmp_path):
    settings = Settings(data_dir=tmp_path)
    settings.storage_dir.mkdir()
    disks |= {tmp_path: 20 * GB, settings.storage_dir: 10**6}
    assert disk.shortage(settings, 0) == "The disk is nearly full: the next video needs 310 MB more."
