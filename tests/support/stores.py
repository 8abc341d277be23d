"""Reaching into a store, setting one up without a database, and a volume that comes and goes."""

from contextlib import contextmanager


def put(site, key, content):
    if bucket := site.env.get("S3_BUCKET"):
        site.s3.client.put_object(Bucket=bucket, Key=key, Body=content)
    else:
        path = site.data / "storage" / key
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def marked(kind, *arguments):
    storage = kind(*arguments, lambda: "test")
    storage.mark("test")
    return storage


@contextmanager
def unmounted(site):
    """An empty folder takes the store's place, as a mount point does. Nothing may be written into it."""
    storage, aside = site.data / "storage", site.folder / "volume"
    storage.rename(aside)
    storage.mkdir()
    yield
    assert list(storage.iterdir()) == []
    aside.rename(storage)
