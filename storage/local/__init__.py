"""Storage in a folder."""

import errno
import math
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from secrets import token_hex

from storage import marker
from storage.base import (
    Missing,
    Readable,
    Reading,
    Storage,
    StorageError,
    UploadCheckpoint,
    chunks_of,
    incoming_key,
)
from storage.disk import disk_errors, make_folder, sync
from storage.local.upload_writer import LocalUploadWriter

UNMARKED = "The storage folder lacks this install's marker. Is its volume mounted?"


class LocalStorage(Storage):
    check_interval = 0.5

    def __init__(self, root: Path, recorded_id: marker.RecordedId) -> None:
        self.root = root
        self.description = f"the folder {root}"
        self._marker = marker.Marker(recorded_id, lambda name: (root / name).exists(), UNMARKED)

    @disk_errors("write to")
    def mark(self, marker_id: str) -> None:
        self.root.mkdir(exist_ok=True)
        (path := self.root / (marker.PREFIX + marker_id)).touch()
        for written in (path, self.root, self.root.parent):
            sync(written)

    @disk_errors("read from")
    def verify(self) -> None:
        self._marker.verify()

    @disk_errors("write to")
    def check(self, size: int = 1) -> None:
        self.verify()
        with tempfile.TemporaryFile(dir=self.root) as probe:
            probe.write(bytes(size))

    @disk_errors("write to")
    def put(self, files: Mapping[str, Path]) -> None:
        for key, file in files.items():
            sync(file)
            self._path_to_write(key)
            try:
                file.replace(self.path(key))
            except OSError as error:
                if error.errno != errno.EXDEV:  # Storage may be a volume of its own.
                    raise
                with file.open("rb") as source:
                    self.write(key, source, file.stat().st_size)
                file.unlink()
        for folder in {self.path(key).parent for key in files}:
            sync(folder)
        self.verify()  # The volume may have gone in between.

    @disk_errors("write to")
    def write(self, key: str, source: Readable, size: int) -> None:
        # Beside the file, so that what a killed process leaves is seen by doctor and goes with its video.
        draft = self._path_to_write(f"{key}.{token_hex(8)}.partial")
        try:
            with draft.open("wb") as file:
                file.writelines(chunks_of(source, size))
            self.put({key: draft})
        finally:
            draft.unlink(missing_ok=True)

    def fetch(self, key: str, to: Path, deadline: float = math.inf) -> Path:
        self.size(key)
        return self.path(key)

    def read(self, key: str, start: int = 0, stop: int | None = None) -> Reading:
        with self._finding(key) as path:
            file = path.open("rb", buffering=0)  # A buffer would lose the bytes before a bad sector.
            size = os.fstat(file.fileno()).st_size
            file.seek(min(start, size))
        return Reading(size, len(range(size)[start:stop]), disk_errors("read from")(file.read), file.close)

    def size(self, key: str) -> int:
        with self._finding(key) as path, path.open("rb") as file:
            return file.seek(0, os.SEEK_END)

    def path(self, key: str) -> Path:
        if key.startswith("/") or "\0" in key or ".." in key.split("/"):
            raise Missing("That is not a key.")
        return self.root / key

    def locate(self, key: str) -> str:
        self.verify()
        return str(self.path(key))

    def delete(self, prefix: str) -> None:
        path = self.path(prefix)
        self.verify()
        with disk_errors("delete from"):
            if not prefix.endswith("/"):
                path.unlink(missing_ok=True)
            while path.is_dir():
                with suppress(FileNotFoundError):  # Another process may be removing the same files.
                    shutil.rmtree(path)
        self.verify()  # Files that went with their volume are not deleted.

    def sizes(self, prefix: str) -> Iterator[tuple[str, int]]:
        def refuse(error: OSError) -> None:
            if not isinstance(error, FileNotFoundError):  # A backup must not pass over what it cannot read.
                raise error

        with disk_errors("list"):
            for folder, _, names in os.walk(self.path(prefix), onerror=refuse):
                for path in (Path(folder, name) for name in names):
                    if not (key := path.relative_to(self.root).as_posix()).startswith(marker.PREFIX):
                        with suppress(FileNotFoundError):
                            yield key, path.stat().st_size

    @disk_errors("write to")
    def open_upload(self, key: str, checkpoint: UploadCheckpoint, size: int) -> LocalUploadWriter:
        return LocalUploadWriter(self._path_to_write(incoming_key(key)), checkpoint)

    @disk_errors("write to")
    def assemble(self, key: str, checkpoint: UploadCheckpoint) -> None:
        if self.holds(key, checkpoint.offset):
            return
        try:
            # The writer's lock keeps every other writer out until the file has its new name.
            with closing(self.open_upload(key, checkpoint, checkpoint.offset)) as writer:
                writer.file.truncate()
                self.put({key: self.path(incoming_key(key))})
        except StorageError:
            if not self.holds(key, checkpoint.offset):  # Another process may have been quicker.
                raise

    def abandon(self, key: str) -> None:
        self.delete(incoming_key(key))

    def _path_to_write(self, key: str) -> Path:
        """Every write begins here."""
        self.verify()
        make_folder(self.path(key).parent, within=self.root)
        return self.path(key)

    @contextmanager
    def _finding(self, key: str) -> Iterator[Path]:
        with disk_errors("read from"):
            try:
                yield self.path(key)
            except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
                self.verify()
                raise Missing(f"{key} is not in storage.") from None
