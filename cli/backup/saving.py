"""`onereel backup`: a consistent copy of a running server."""

import os
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from io import BytesIO
from pathlib import Path
from typing import IO

import click
import msgspec
from peewee import Database, fn
from rich.filesize import decimal

from cli.backup.archive import Writer
from cli.backup.copying import DATABASE, FILES, HEADER, Header, copying
from cli.best_effort import BestEffortReader
from cli.startup import open_existing
from cli.storage_audit import Damage, Inventory, find_damage
from config import Settings
from models.discards import Discard, discard
from models.fields import now
from models.referenced_keys import referenced_keys
from models.schema import applied_migrations
from models.snapshot import take_snapshot
from models.sources import Source
from models.videos import Video
from runtime.store import require_store
from storage.base import Storage, StorageError
from storage.disk import sync

ROUNDS = 20


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True))
def backup(file: str) -> None:
    """Copy the database and all files into the tar file FILE (- for standard output)."""
    site = open_existing()
    with copying(site.settings) as scratch, _output(file) as output:
        require_store()
        snapshot = take_snapshot(scratch)
        if file != "-":
            _require_room(site.settings, snapshot, Path(file).parent)
        archive = Writer(output)
        header = msgspec.json.encode(Header(now(), applied_migrations(snapshot)))
        archive.add(HEADER, BytesIO(header), len(header))
        snapshot, damage = _copy_files(site.storage, snapshot, archive, scratch)
        with closing(snapshot), (path := Path(snapshot.database)).open("rb") as database:
            videos = Video.select().count(snapshot)
            archive.add(DATABASE, database, path.stat().st_size)
        archive.seal()

    click.echo(f"Backed up to {'standard output' if file == '-' else file}. Videos: {videos:,}.", err=True)
    for part, lines in damage.items():
        click.echo("\n  ".join([part.complaint, *lines]) + f"\n{part.remedy}", err=True)
    if damage:
        raise click.ClickException(
            "The backup can be restored and has all that could be read, but these videos are damaged in it. "
            "Keep your earlier backups."
        )


def _copy_files(
    storage: Storage, snapshot: Database, archive: Writer, scratch: Path
) -> tuple[Database, Damage]:
    """Returns a snapshot whose files are all in the archive, and what storage had lost of them.

    Files are removed only once the database has let go of them, so those that it still holds after the
    copy were there throughout. If it let go of any, a newer snapshot takes over, with the files it adds.
    """
    copied: dict[str, str] = {}
    inventory = Inventory()
    for _ in range(ROUNDS):
        wanted = referenced_keys(snapshot)
        for held in sorted(wanted.keys() - copied.keys()):
            _copy(storage, held, archive, inventory)
        copied |= wanted
        later = take_snapshot(scratch)
        if wanted.keys() <= referenced_keys(later).keys():
            _remove(later)
            # What earlier rounds sent cannot be taken back, so the restored server is told to remove it.
            with Discard.bind_ctx(snapshot):  # An insert is built for the database that its model has.
                for held in copied.keys() - wanted.keys():
                    discard(copied[held], held)
            require_store()  # Or a volume that went meanwhile would pass for lost files.
            return snapshot, find_damage(snapshot, inventory, wanted)
        _remove(snapshot)
        snapshot = later
    raise click.ClickException("Videos kept being deleted or replaced. Pause the queue and try again.")


def _copy(storage: Storage, held: str, archive: Writer, inventory: Inventory) -> None:
    """What cannot be read of one video never keeps the rest from being copied."""
    keys = [] if held.endswith("/") else [held]
    if not keys:
        try:
            keys.extend(key for key, _ in storage.sizes(held))
        except StorageError:
            require_store()
            inventory.add_unreadable(held)
    for key in keys:
        with closing(BestEffortReader(storage, key)) as file:
            if file.size is not None:
                inventory.add(key, archive.add(FILES + key, file, file.size))
            if file.has_failed:
                inventory.add_unreadable(key)


def _remove(snapshot: Database) -> None:
    snapshot.close()
    Path(snapshot.database).unlink()


@contextmanager
def _output(file: str) -> Iterator[IO[bytes]]:
    """A file gets its name only once it is whole, and only its owner can read it."""
    if file == "-":
        if sys.stdout.isatty():
            raise click.ClickException("Standard output is a terminal. Redirect it, or name a file.")
        if stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode):
            with suppress(PermissionError):  # The shell that made the file may be another user's.
                os.fchmod(sys.stdout.fileno(), 0o600)
        with open(sys.stdout.fileno(), "wb", closefd=False) as output:
            yield output
        return
    path, partial = Path(file), Path(f"{file}.{os.getpid()}.partial")
    if path.exists():
        raise click.ClickException(f"{file} already exists. Choose another name.")
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as output:
            yield output
        sync(partial)
        partial.rename(path)
        sync(path.parent)
    finally:
        partial.unlink(missing_ok=True)


def _require_room(settings: Settings, snapshot: Database, folder: Path) -> None:
    """It may be the server's own disk, which a backup must not fill."""
    totals = Source.select(fn.SUM(Source.size)), Video.select(fn.SUM(Video.stream_size))
    size = sum(total.scalar(snapshot) or 0 for total in totals)
    if (needed := size + settings.disk_reserve) > (free := shutil.disk_usage(folder).free):
        raise click.ClickException(
            f"The backup needs {decimal(needed)}, and {folder.absolute()} has {decimal(free)} free. "
            "Name another disk, or - to send it down a pipe."
        )
