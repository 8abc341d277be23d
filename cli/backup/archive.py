"""A backup's container: a plain tar file that can be checked even as it comes down a pipe.

The header of each member carries the SHA-256 of all the names and contents before it, and an empty member
closes the archive. So whatever is changed, lost or cut off shows before the member at fault is used.
"""

import hashlib
import os
import tarfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from storage.base import Source

SEAL = "end"
CHECKSUM = "comment"  # A standard pax field, which tar programs pass over in silence.
CHUNK = 256 * 1024


class Damaged(Exception):
    pass


class Writer:
    def __init__(self, output: IO[bytes]) -> None:
        self._tar = _open(output, "w|")
        self._digest = hashlib.sha256()

    def add(self, name: str, file: Source, size: int) -> None:
        member = self._member(name)
        member.size = size
        self._digest.update(_label(member))
        self._tar.addfile(member, _Digesting(file, self._digest))
        _forget_members(self._tar)

    def seal(self) -> None:
        self._tar.addfile(self._member(SEAL))
        self._tar.close()

    def _member(self, name: str) -> tarfile.TarInfo:
        member = tarfile.TarInfo(name)
        member.mode, member.mtime = 0o600, int(time.time())
        member.pax_headers = {CHECKSUM: self._digest.hexdigest()}
        return member


def read(source: IO[bytes], to: Path | None = None) -> Iterator[str]:
    """The name of each member, once it has proved whole. Its content is then in the file `to`."""
    digest, previous = hashlib.sha256(), None
    try:
        tar = _open(source, "r|")
        while member := tar.next():
            if member.pax_headers.get(CHECKSUM) != digest.hexdigest() or not member.isfile():
                raise Damaged(
                    f"The backup is damaged at {previous}." if previous else "This is not a backup."
                )
            if previous:
                yield previous
            if member.name == SEAL:
                return
            digest.update(_label(member))
            content = tar.extractfile(member)
            with (to or Path(os.devnull)).open("wb") as copy:
                while content and (chunk := content.read(CHUNK)):
                    digest.update(chunk)
                    copy.write(chunk)
            previous = member.name
            _forget_members(tar)
    except tarfile.TarError:
        pass
    raise Damaged(
        f"The backup is unfinished or damaged: it breaks off after {previous}."
        if previous
        else "This is not a backup, or only the very start of one."
    )


class _Digesting:
    def __init__(self, file: Source, digest: "hashlib._Hash") -> None:
        self._file, self._digest = file, digest

    def read(self, size: int = -1) -> bytes:
        self._digest.update(chunk := self._file.read(size))
        return chunk


def _open(file: IO[bytes], mode: Any) -> tarfile.TarFile:
    options: dict[str, Any] = {"bufsize": CHUNK, "copybufsize": CHUNK, "format": tarfile.PAX_FORMAT}
    return tarfile.open(fileobj=file, mode=mode, **options)


def _label(member: tarfile.TarInfo) -> bytes:
    return os.fsencode(f"{member.name}\0{member.size}\0")


def _forget_members(tar: tarfile.TarFile) -> None:
    """tarfile lists all that it has seen, and a library of videos has millions of segments."""
    vars(tar)["members"].clear()
