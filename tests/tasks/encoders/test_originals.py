from config import Settings
from storage.s3 import S3Storage, bucket
from tasks.encoders.originals import Originals
from tests.support.stores import marked


def test_an_original_is_neither_replaced_nor_removed_while_a_span_reads_it(
    s3, tmp_path, monkeypatch, request
):
    for name, value in (env := s3.new_bucket()).items():
        monkeypatch.setenv(name, value)
    bucket._client.cache_clear()
    request.addfinalizer(bucket._client.cache_clear)
    for key in ("old", "new"):
        s3.client.put_object(Bucket=env["S3_BUCKET"], Key=key, Body=key.encode())
    settings = Settings(data_dir=tmp_path, s3_bucket=env["S3_BUCKET"])
    originals = Originals(settings, marked(S3Storage, settings.s3_bucket, tmp_path), tmp_path)

    with originals.open("new", lambda: True) as new:
        with originals.open("old", lambda: True) as old:
            originals.forget_unused(seconds=0)
            assert (old.read_text(), new.read_text()) == ("old", "new")
        originals.forget_unused()
        assert old.exists()
    with originals.open("new", lambda: True):
        assert (old.exists(), new.exists()) == (False, True)
    originals.forget_unused(seconds=0)
    assert not list(tmp_path.iterdir())
