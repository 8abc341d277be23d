import subprocess
import tracemalloc
from contextlib import suppress
from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cli.backup.archive import Damaged, Writer, read

MEMBERS = {"first": b"one" * 300, "a/" + "long é " * 30: b"", "last": bytes(range(256)) * 4}


def pack(members):
    writer = Writer(output := BytesIO())
    for name, content in members.items():
        writer.add(name, BytesIO(content), len(content))
    writer.seal()
    return output.getvalue()


PACKED = pack(MEMBERS)
LENGTH = len(PACKED.rstrip(b"\0"))


@pytest.fixture(scope="module")
def member(tmp_path_factory):
    return tmp_path_factory.mktemp("archive") / "member"


def test_tar_itself_can_unpack_it(tmp_path):
    done = subprocess.run(["tar", "-xf", "-"], input=PACKED, cwd=tmp_path, capture_output=True, check=True)
    assert not done.stderr
    assert {name: (tmp_path / name).read_bytes() for name in MEMBERS} == MEMBERS


@settings(derandomize=True, max_examples=400, deadline=None)
@given(at=st.integers(0, LENGTH), flip=st.integers(0, 255))
def test_a_changed_byte_never_gives_a_wrong_member(member, at, flip):
    changed, found = bytearray(PACKED), {}
    changed[at] ^= flip
    with suppress(Damaged):
        for name in read(BytesIO(changed), to=member):
            found[name] = member.read_bytes()
        assert found == MEMBERS
    assert found.items() <= MEMBERS.items()
    assert flip or found == MEMBERS


def test_it_is_refused_wherever_it_is_cut():
    for length in range(0, LENGTH, 128):
        with pytest.raises(Damaged):
            list(read(BytesIO(PACKED[:length])))


def test_memory_grows_with_neither_the_number_of_files_nor_their_size(tmp_path):
    tracemalloc.start()
    try:
        with (tmp_path / "tar").open("w+b") as file, open("/dev/zero", "rb") as zeros:  # noqa: PTH123
            writer = Writer(file)
            for number in range(1000):  # Names of letters: tarfile takes quadratic time over digits.
                writer.add(f"{number:x>5000}", zeros, 1 if number else 30_000_000)
            writer.seal()
            file.seek(0)
            assert sum(1 for _ in read(file)) == 1000
        assert tracemalloc.get_traced_memory()[1] < 4_000_000
    finally:
        tracemalloc.stop()
