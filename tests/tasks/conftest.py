import signal
from pathlib import Path

import pytest

from tests.support.clips import make_clip
from tests.support.rig import Rig
from tests.support.waiting import wait_for


@pytest.fixture(scope="session")
def short(tmp_path_factory):
    return make_clip(tmp_path_factory.mktemp("clips") / "short.mp4", 1, "64x36", rate=10, audio=False)


@pytest.fixture(scope="session")
def long(tmp_path_factory):
    """300 frames. It is silent, because sound is encoded in one piece and would stay slowed to its end."""
    return make_clip(tmp_path_factory.mktemp("clips") / "long.mp4", 30, "64x36", rate=10, audio=False)


@pytest.fixture(scope="session")
def two_rungs(tmp_path_factory):
    """300 frames, for 180p and 144p."""
    return make_clip(tmp_path_factory.mktemp("clips") / "wide.mp4", 30, "320x32", rate=10, audio=False)


@pytest.fixture(scope="module")
def settings():
    """Of the module's site."""
    return {}


@pytest.fixture(scope="module")
def module_rig(make_module_site, settings):
    return Rig(make_module_site(PYTHONPATH=Path(__file__).with_name("injected"), **settings))


@pytest.fixture
def rig(module_rig):
    """The module's, with no videos and an empty log. Its `worker` runs on from one test to the next."""
    rig, site = module_rig, module_rig.site
    earlier, files = list(site.processes), set(rig.bin.iterdir())
    yield rig
    print(site.log)
    for process in site.processes:
        if process is not rig.worker and (process not in earlier or process.args[-1] == "worker"):
            process.send_signal(signal.SIGCONT)
            process.terminate()
            process.wait(30)
    site.sql("DELETE FROM videos")
    if rig.worker and rig.worker.poll() is None:
        wait_for(lambda: not site.sql("SELECT 1 FROM attempts WHERE is_open"), what="the attempt's end")
    for table in ("attempts", "streams", "sources", "discards"):
        site.sql(f"DELETE FROM {table}")
    for cue in set(rig.bin.iterdir()) - files:
        cue.unlink()
    (site.folder / "log").write_text("")
