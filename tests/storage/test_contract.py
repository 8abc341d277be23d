"""What every storage does alike."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from io import BytesIO

import pytest

from storage.base import Missing, StorageError, Unmarked, UploadCheckpoint
from tests.support.tus import MIB, noise

KEY = "videos/a/original"


def store(storage, key, data):
    storage.write(key, BytesIO(data), len(data))


def content(storage, key):
    return b"".join(storage.read(key))


def append(storage, checkpoint, data, size):
    with closing(storage.open_upload(KEY, checkpoint, size)) as writer:
        writer.write([data[:7], data[7:]])
        writer.kept(checkpoint := writer.flush())
    return checkpoint


def test_put_stores_every_file_and_consumes_it(storage, tmp_path):
    files = {f"videos/a/{n % 3}/{n}.m4s": tmp_path / f"{n}.m4s" for n in range(20)}
    for key, file in files.items():
        file.write_text(key)
    storage.put(files)
    assert not any(file.exists() for file in files.values())
    assert all(content(storage, key) == key.encode() for key in files)


def test_put_of_a_file_that_is_not_there_is_a_storage_error(storage, tmp_path):
    with pytest.raises(StorageError):
        storage.put({KEY: tmp_path / "absent"})


@pytest.mark.parametrize("size", [0, 1, 9 * MIB])
def test_what_is_written_is_read_and_fetched(storage, tmp_path, size):
    store(storage, KEY, b"what was there before")
    store(storage, KEY, data := noise(size))
    assert storage.size(KEY) == size
    assert content(storage, KEY) == data
    assert storage.fetch(KEY, tmp_path / "work" / "source").read_bytes() == data


@pytest.mark.parametrize("size", [10, 9 * MIB])
def test_a_source_that_ends_early_stores_nothing(storage, size):
    with pytest.raises(StorageError, match="ended 1 bytes early"):
        storage.write(KEY, BytesIO(bytes(size)), size + 1)
    assert list(storage.sizes("")) == []


def test_ranges_are_slices(storage):
    store(storage, KEY, data := b"0123456789")
    for start, stop in [(0, None), (3, None), (0, 1), (2, 5), (9, 99), (4, 4), (6, 2), (10, None), (99, 120)]:
        with storage.read(KEY, start, stop) as reading:
            assert (reading.size, reading.read(2) + reading.read()) == (10, data[start:stop])


def test_an_unknown_key_is_missing(storage, tmp_path):
    store(storage, KEY, b"x")
    for key in ("videos/b/original", "videos/a", f"{KEY}/more"):
        for call in (storage.size, storage.read, lambda key: storage.fetch(key, tmp_path / "source")):
            with pytest.raises(Missing):
                call(key)


def test_delete_takes_one_key_or_a_whole_prefix_and_no_neighbour(storage):
    for key in ("videos/a/x", "videos/a/x2", "videos/a/deep/y", "videos/ab/x"):
        store(storage, key, b"123")
    storage.delete("videos/a/x")
    assert dict(storage.sizes("videos/a/")) == {"videos/a/x2": 3, "videos/a/deep/y": 3}
    for prefix in ("videos/a/", "videos/a/", "videos/a/x"):
        storage.delete(prefix)
    assert dict(storage.sizes("")) == {"videos/ab/x": 3}


def test_check_leaves_nothing_behind(storage):
    storage.check()
    assert list(storage.sizes("")) == []


@pytest.mark.parametrize("recorded", [None, "another"])
def test_without_its_own_marker_nothing_is_changed_or_called_missing(storage, tmp_path, recorded):
    store(storage, KEY, b"kept")
    (segment := tmp_path / "segment").touch()
    place = (storage.root,) if hasattr(storage, "root") else (storage.bucket, tmp_path)
    other = type(storage)(*place, lambda: recorded)
    for call in (
        other.verify,
        other.check,
        lambda: other.put({"videos/b/1": segment}),
        lambda: store(other, "videos/b/1", b"new"),
        lambda: other.open_upload("videos/b/original", UploadCheckpoint(), 9),
        lambda: other.assemble("videos/b/original", UploadCheckpoint()),
        lambda: other.abandon(KEY),
        lambda: other.delete("videos/a/"),
        lambda: other.size("videos/b/original"),
        lambda: other.read("videos/b/original"),
        lambda: other.fetch("videos/b/original", tmp_path / "source"),
    ):
        with pytest.raises(Unmarked):
            call()
    assert dict(storage.sizes("")) == {KEY: 4}

    other.mark(recorded := "new")
    other.check()


@pytest.mark.parametrize(
    "cuts",
    [[], [1], [1, 0, 2], [8 * MIB], [8 * MIB - 1, 1, 1], [MIB, 16 * MIB], [5 * MIB, 5 * MIB, 6 * MIB]],
    ids=str,
)
@pytest.mark.parametrize("spare", [0, 99], ids=["known size", "deferred size"])
def test_a_file_arrives_in_any_pieces(storage, cuts, spare):
    data, checkpoint = noise(sum(cuts)), UploadCheckpoint()
    for count in cuts:
        end = checkpoint.offset + count
        checkpoint = append(storage, checkpoint, data[checkpoint.offset : end], len(data) + spare)
        assert checkpoint.offset == end
    with pytest.raises(Missing):
        storage.size(KEY)
    for _ in range(2):
        storage.assemble(KEY, checkpoint)
        storage.abandon(KEY)
    assert content(storage, KEY) == data
    assert dict(storage.sizes("")) == {KEY: len(data)}


def test_a_slow_client_may_deliver_thousands_of_scraps_at_once(storage):
    scraps = [str(n).encode() for n in range(3000)]
    with closing(storage.open_upload(KEY, UploadCheckpoint(), MIB)) as writer:
        writer.write([])
        writer.write([*scraps, b""])
        checkpoint = writer.flush()
    storage.assemble(KEY, checkpoint)
    assert content(storage, KEY) == b"".join(scraps)


def test_only_bytes_whose_checkpoint_was_kept_count(storage):
    chance, data, checkpoint = random.Random(1), noise(18 * MIB), UploadCheckpoint()
    while checkpoint.offset < len(data):
        with closing(storage.open_upload(KEY, checkpoint, 99 * MIB)) as writer:
            writer.write([bytes(chance.randrange(9 * MIB))])
            writer.flush()
        checkpoint = append(storage, checkpoint, data[checkpoint.offset :][: 7 * MIB], 99 * MIB)
    storage.assemble(KEY, checkpoint)
    assert content(storage, KEY) == data


def test_a_checkpoint_can_be_resumed_from(storage):
    data = noise(34 * MIB)
    with closing(storage.open_upload(KEY, UploadCheckpoint(), len(data))) as writer:
        writer.write([data[: 33 * MIB]])
        checkpoint = writer.checkpoint()
    assert checkpoint.offset >= 8 * MIB
    storage.assemble(KEY, append(storage, checkpoint, data[checkpoint.offset :], len(data)))
    assert content(storage, KEY) == data


def test_several_may_assemble_at_once(storage):
    checkpoint = append(storage, UploadCheckpoint(), data := noise(MIB), MIB)
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda _: storage.assemble(KEY, checkpoint), range(4)))
    assert content(storage, KEY) == data


def test_abandoned_pieces_are_gone_and_known_to_be(storage):
    checkpoint = append(storage, UploadCheckpoint(), bytes(9 * MIB), 10 * MIB)
    storage.abandon(KEY)
    assert list(storage.sizes("")) == []
    with pytest.raises(Missing):
        storage.open_upload(KEY, checkpoint, 10 * MIB)
    with pytest.raises(Missing):
        storage.assemble(KEY, checkpoint)
