"""`onereel restore`: a backup, into any database and storage.

Files go first and the database last, in one transaction. So an interrupted restore leaves an install that
is still empty, and running it again stores only the files that are not there yet.
"""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import IO

import click
import msgspec

from cli.backup import archive
from cli.backup.copying import DATABASE, FILES, HEADER, Header, copying
from cli.startup import open_for_command
from models.database import db
from models.schema import runner
from models.snapshot import InUse, load_snapshot, require_unused
from models.videos import Video, video_prefix
from runtime.store import set_up
from storage.base import Storage


@click.command()
@click.argument("file", type=click.File("rb"))
def restore(file: IO[bytes]) -> None:
    """Load the backup FILE (- for standard input) into an empty install."""
    site = open_for_command()
    with copying(site.settings) as scratch:
        try:
            with db.connection_context():
                require_unused()
            set_up()
            site.storage.check()
            if file.seekable():  # A pipe can be checked only as it goes by.
                for _ in archive.read(file):
                    pass
                file.seek(0)
            member = scratch / "member"
            names = archive.read(file, to=member)
            _check_header(next(names, ""), member)
            _store_files(names, member, site.storage)
            load_snapshot(member)
        except (InUse, archive.Damaged) as error:
            raise click.ClickException(str(error)) from error
    with db.connection_context():
        click.echo(f"Restored. Videos: {Video.select().count():,}. Now start the server.", err=True)


def _check_header(name: str, content: Path) -> None:
    if name != HEADER:
        raise archive.Damaged("This is not a backup.")
    known = {migration.name for migration in runner(db.obj).migrations()}
    if unknown := set(msgspec.json.decode(content.read_bytes(), type=Header).migrations) - known:
        raise click.ClickException(
            f"The backup is from a newer Onereel (it has migration {min(unknown)}). Upgrade Onereel."
        )


def _store_files(names: Iterator[str], content: Path, storage: Storage) -> None:
    """Up to the database. A key's content never changes, so one with the right size is the same file."""

    @lru_cache(maxsize=1)  # A video's files follow one another.
    def stored(video_id: str) -> dict[str, int]:
        return dict(storage.sizes(video_prefix(video_id)))

    while (name := next(names, "")) != DATABASE:
        key = name.removeprefix(FILES)
        parts = key.split("/")
        if (
            len(parts) < 3
            or not name.startswith(FILES + video_prefix(parts[1]))
            or {"", ".", ".."} & {*parts}
        ):
            raise archive.Damaged(f"The backup has {name!r} where a video's file or the database belongs.")
        size = stored(parts[1]).get(key)
        if size is None:
            storage.put({key: content})
        elif size != content.stat().st_size:
            raise click.ClickException(
                f"Storage already has a different {key}. Move it away, or restore into empty storage."
            )
