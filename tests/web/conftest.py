import pytest

from tests.support.tus import Tus


@pytest.fixture(scope="module")
def tus(make_module_site):
    """A running web process with the default database and storage, and slots to spare."""
    site = make_module_site("sqlite", ONEREEL_UPLOAD_SLOTS=999, ONEREEL_MAX_UPLOAD_BYTES=50_000_000)
    site.start("web")
    return Tus(site)
