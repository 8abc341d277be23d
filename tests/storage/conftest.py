import pytest

from storage.local import LocalStorage
from storage.s3 import S3Storage, bucket
from tests.support.stores import marked


@pytest.fixture
def s3_storage(s3, tmp_path, monkeypatch):
    env = s3.new_bucket()
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    return marked(S3Storage, env["S3_BUCKET"], tmp_path)


@pytest.fixture
def reconnect(monkeypatch):
    """With other settings. The rest of the tests share one client, which is slow to make."""

    def reconnect(**env):
        for name, value in env.items():
            monkeypatch.setenv(name, str(value))
        bucket._client.cache_clear()

    yield reconnect
    bucket._client.cache_clear()


@pytest.fixture(params=["local", "s3"])
def storage(request, tmp_path):
    return (
        marked(LocalStorage, tmp_path / "storage")
        if request.param == "local"
        else request.getfixturevalue("s3_storage")
    )
