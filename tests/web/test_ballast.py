import shutil
from types import SimpleNamespace

from tests.support.waiting import wait_for
from web import ballast


def test_it_is_dropped_on_a_full_disk_and_taken_on_again_only_with_room_to_spare(tmp_path, monkeypatch):
    def is_carried_at(megabytes):
        monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=megabytes * 2**20))
        ballast.trim(tmp_path)
        return (tmp_path / "ballast").exists()

    assert [is_carried_at(free) for free in (500, 5, 0, 0, 9, 500)] == [True, True, False, False, False, True]


def test_the_web_process_carries_it(make_site):
    site = make_site("sqlite")
    site.start("web")
    path = site.data / "ballast"
    assert wait_for(lambda: path.exists() and path.stat().st_size == ballast.SIZE)
