"""A backup's container: a plain tar file that can be checked even as it comes down a pipe.

The header of each member carries the SHA-256 of all the names and contents before it, and an empty member
closes the archive. So whatever is changed, lost or cut off shows before the member at fault is used.

A header gives the size before the content is read. So a source that ends early is filled up with zeros,
and the next member says how much of it counts.
"""

import hashlib
import os
import tarfile
import time
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import IO

from storage.base import Readable

SEAL = "end"
CUT = ".cut-short-at-"
CHECKSUM = "comment"  # A standard pax field, which tar programs pass over in silence.
CHUNK = 256 * 1024


class Damaged(Exception):
    pass


class Writer:
    """Not a TarFile, which remembers every member and writes to a broken pipe again as it is collected."""

    def __init__(self, output: IO[bytes]) -> None:
        self._output, self._digest = output, hashlib.sha256()

    def add(self, name: str, source: Readable, size: int) -> int:
        """Returns how many of the bytes the source gave."""
        member = tarfile.TarInfo(name)
        member.size, member.mode, member.mtime = size, 0o600, int(time.time())
        member.pax_headers = {CHECKSUM: self._digest.hexdigest()}
        self._output.write(member.tobuf(tarfile.PAX_FORMAT))
        self._digest.update(_label(member))
        given = 0
        while given < size and (chunk := source.read(min(size - given, CHUNK))):
            self._write(chunk)
            given += len(chunk)
        for offset in range(given, size, CHUNK):
            self._write(bytes(min(size - offset, CHUNK)))
        self._output.write(bytes(-size % tarfile.BLOCKSIZE))
        if given < size:
            self.add(f"{name}{CUT}{given}", BytesIO(), 0)
        return given

    def seal(self) -> None:
        self.add(SEAL, BytesIO(), 0)
        self._output.write(bytes(2 * tarfile.BLOCKSIZE))

    def _write(self, content: bytes) -> None:
        self._digest.update(content)
        self._output.write(content)


def read(source: IO[bytes], to: Path | None = None) -> Iterator[str]:
    """The name of each member, once it has proved whole. Its content is then in the file `to`."""
    digest, previous = hashlib.sha256(), None
    with suppress(tarfile.TarError), tarfile.open(fileobj=source, mode="r|", bufsize=CHUNK) as tar:
        while member := tar.next():
            if member.pax_headers.get(CHECKSUM) != digest.hexdigest() or not member.isfile():
                raise Damaged(
                    f"The backup is damaged at {previous}." if previous else "This is not a backup."
                )
            digest.update(_label(member))
            name, _, length = member.name.rpartition(CUT)
            if name == previous and length.isdecimal():
                if to:
                    os.truncate(to, int(length))
                continue
            if previous:
                yield previous
            if member.name == SEAL:
                return
            content = tar.extractfile(member)
            with (to or Path(os.devnull)).open("wb") as copy:
                while content and (chunk := content.read(CHUNK)):
                    digest.update(chunk)
                    copy.write(chunk)
            previous = member.name
            vars(tar)["members"].clear()  # It lists all that it has seen, and segments run to millions.
    raise Damaged(
        f"The backup is unfinished or damaged: it breaks off after {previous}."
        if previous
        else "This is not a backup, or only the very start of one."
    )


def _label(member: tarfile.TarInfo) -> bytes:
    return os.fsencode(f"{member.name}\0{member.size}\0")
