import pytest

from tests.support.clips import make_clip
from tests.support.rig import Rig


@pytest.fixture(scope="session")
def short(tmp_path_factory):
    return make_clip(tmp_path_factory.mktemp("clips") / "short.mp4", seconds=1, rate=10)


@pytest.fixture(scope="session")
def long(tmp_path_factory):
    """600 frames. It is silent, because sound is encoded in one piece and would stay slowed to its end."""
    return make_clip(tmp_path_factory.mktemp("clips") / "long.mp4", seconds=60, rate=10, audio=False)


@pytest.fixture
def rig(make_site):
    return Rig(make_site())
